// What the games that come with the bridge add to the stream overlay. Any other game is drawn from its descriptions.

import { ORE_OVERLAY } from "./ore/overlay.js";
import { PERCENTILE_OVERLAY } from "./percentile/overlay.js";

/** @import { Documents } from "../js/index.js" */
/** @import { Entry, Fields, GameEvent } from "../js/types.js" */
/** @import { Child } from "../parts/dom.js" */
/**
 * @typedef {object} GameOverlay
 * @property {string[]} bookkeeping The types of event that a stream is not told of.
 * @property {string[]} turnTaking The types of event that say only what the round widget shows.
 * @property {(event: GameEvent, entry: Entry, documents: Documents) => Telling | undefined} tell
 *   How to tell an event. Nothing, if it is not this game's.
 * @property {(sheet: Fields) => Child} health A few words under a party member's name.
 * @property {(sheet: Fields) => Child} gauges The rows under those.
 * @property {Samples} samples
 */
/**
 * What a game says about one of its events. Whatever it leaves out is as for any plugin's event.
 * @typedef {object} Telling
 * @property {boolean} [isDeed] Its data has the `character`, `action` and `target` that head its card.
 * @property {(string | false | undefined)[]} [details] What follows those, such as the weapon.
 * @property {boolean} [isDrawn] Its sentence says nothing that its card does not draw.
 * @property {boolean} [isLater] It resolves an earlier roll, so it takes nothing from the card or command before it.
 * @property {Fields} [dice] What to draw, in place of the event's data.
 * @property {string} [caption] A word over the result.
 * @property {string} [flair] A class for the card.
 */
/**
 * Canned play, for placing and styling the overlay before a game.
 * @typedef {object} Samples
 * @property {Record<string, Record<string, Fields>>} documents By id, and then by kind.
 * @property {(Omit<GameEvent, "text"> & { text?: string })[][]} entries The events of each.
 */

/** @type {GameOverlay[]} */
export const GAMES = [ORE_OVERLAY, PERCENTILE_OVERLAY];
