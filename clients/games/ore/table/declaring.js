// Declarations that this tab holds until their fighter's turn comes, so that nobody learns of one early.

import { BridgeError } from "../../../js/index.js";
import { characterOf, isDown } from "../../../parts/characters.js";
import { roundsIn } from "../../../parts/rounds.js";
import { inPlainWords, notify } from "../../../table/notices.js";
import { secrecy } from "../../../table/rolling.js";
import { keepForTab, ofTab } from "../../../table/saved.js";
import { send } from "../../../table/sending.js";
import { toldOf } from "./round-log.js";

/** @import { Fields } from "../../../js/types.js" */
/** @import { Place } from "../../../parts/rounds.js" */
/** @import { Table } from "../../../table/table.js" */

/** By fighter. A phone may reload the page while its owner waits. @type {Map<string, { round: number, params: Fields, triedAt?: number }>} */
const held = new Map(ofTab("declarations"));
let sending = Promise.resolve();

/** The round with all that this seat knows of, even on a shared screen. @param {Table} table */
export function wholeRound(table) {
  return roundsIn(table.secrets).find(({ family }) => family === "combat");
}

/** Whether a player ahead of a fighter has yet to declare. The server holds only players to their turns. @param {Table} table @param {string} id */
function isPlayerAhead(table, id) {
  const order = wholeRound(table)?.order ?? [];
  const ahead = order.slice(
    0,
    order.findIndex((place) => place.id === id),
  );
  return ahead.some(({ note, character }) => !note && !isDown(character) && character.owner);
}

/** @param {string} id */
export function isHeld(id) {
  return held.has(id);
}

/** The params that are held for a fighter. @param {string} id */
export function heldFor(id) {
  return held.get(id)?.params;
}

/** @param {Table} table @param {string} id */
export function withdraw(table, id) {
  if (held.delete(id)) keep(table);
}

/** Declare for a fighter as soon as it is its turn. @param {Table} table @param {string} id @param {Fields} params */
export function declareInTurn(table, id, params) {
  held.set(id, { round: wholeRound(table)?.round ?? 0, params: { ...params, ...secrecy(params.visibility) } });
  keep(table);
}

/** Declare now, and return false if the server says that it is not yet this fighter's turn. @param {Table} table @param {string} id @param {Fields} params */
export async function declareNow(table, id, params) {
  try {
    await send(table, "combat.declare", { ...params, ...secrecy(params.visibility), character: id });
    return true;
  } catch (error) {
    if (error instanceof BridgeError && error.data.waiting_for) return false;
    throw error;
  }
}

/** @param {Table} table */
function keep(table) {
  keepForTab("declarations", [...held]);
  table.changed();
}

/** From now on, send each when its turn comes. @param {Table} table */
export function watchTurns(table) {
  table.watch(() => held.size && table.isReady && sendHeld(table, false));
}

/** Send those that are due, or all of them, in the order of declaring. @param {Table} table @param {boolean} isAll */
export function sendHeld(table, isAll) {
  return (sending = sending.then(async () => {
    const { round, phase, order = [] } = wholeRound(table) ?? {};
    const isOpen = (/** @type {string} */ id) =>
      phase === "declare" && order.some((place) => place.id === id && !place.note);
    for (const [id, each] of held) {
      if (each.round === round && isOpen(id)) continue;
      withdraw(table, id);
      if (!table.isGm) notify("The fight moved on before your turn came, so your declaration was not sent.", "fault");
    }
    for (const { id } of order) {
      const each = held.get(id);
      if (!each || each.triedAt === table.newest || (table.isGm && !isAll && isPlayerAhead(table, id))) continue;
      each.triedAt = table.newest;
      const isOver = await declareNow(table, id, each.params).catch((error) => {
        notify(inPlainWords(table, error), "fault");
        return true;
      });
      if (isOver) withdraw(table, id);
    }
  }));
}

/**
 * What each of these fighters declared last round, for those that can do it again: none of its targets is down or gone.
 * @param {Table} table @param {Place[]} places @returns {[string, Fields][]}
 */
export function repeatable(table, places) {
  const waiting = places.filter(({ id, note, character }) => !note && !isDown(character) && !held.has(id));
  const { round = 1, phase } = wholeRound(table) ?? {};
  if (round === 1 || phase !== "declare" || !waiting.length) return [];
  const before = toldOf(table.recentSecrets, 1);
  const isUp = (/** @type {string} */ id) => {
    const character = characterOf(table.secrets, id);
    return character && !isDown(character);
  };
  return waiting.flatMap(({ id }) => {
    const { params, actions = [], visibility } = before.get(id) ?? {};
    return params && actions.every(({ targets }) => targets.every(isUp)) ? [[id, { ...params, visibility }]] : [];
  });
}
