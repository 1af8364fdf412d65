// The games that come with the bridge, as every page draws them. Any other game is drawn from its descriptions.

import { ORE } from "./ore/look.js";
import { PERCENTILE } from "./percentile/look.js";

/** @import { Documents } from "../js/index.js" */
/** @import { Child } from "../parts/dom.js" */
/** @typedef {{ words: string, tone: "good" | "bad" | "plain", special: boolean }} Verdict */
/** @typedef {{ id: string, state: "waiting" | "acting" | "done", note: string }} Standing */
/**
 * @typedef {object} Look
 * @property {string[]} systems Those that play by its rules. The first names the game.
 * @property {string[]} parts The kinds of sheet part that it draws itself.
 * @property {(data: any) => boolean} isRoll Whether an event's data is a roll of this game's.
 * @property {(data: any, die: (face: string | number) => HTMLElement) => Child} dice
 * @property {(data: any) => Verdict | undefined} verdict Nothing, if plain success or failure says it all.
 * @property {(sheet: Record<string, any>) => Child} badge A small picture of how hurt a character is.
 * @property {(sheet: Record<string, any>) => string | false} state The same in a few words.
 * @property {(documents: Documents, isDown: (id: string) => boolean) => Fight | undefined} fight
 */
/**
 * @typedef {object} Fight
 * @property {string} family The prefix of its methods.
 * @property {number} round
 * @property {string[]} phases Empty in a fight that goes by turns.
 * @property {string} phase
 * @property {Standing[]} order
 */

/** @type {Look[]} */
export const LOOKS = [ORE, PERCENTILE];
