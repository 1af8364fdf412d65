// What has been announced of a combat round. Going by the log shows each seat just what it was told.

/** @import { Entry, Fields } from "../../../js/types.js" */
/** @import { Recent } from "../../../table/recent.js" */
/** @import { Table } from "../../../table/table.js" */
/** @import { DiceSet } from "../look.js" */
/**
 * @typedef {object} Told What a seat knows of one fighter's round.
 * @property {string} text The sentence of its declaration.
 * @property {number} seq That of its entry.
 * @property {string} seat
 * @property {Fields[]} actions
 * @property {Fields} [params] What would declare it again, for its owner and GMs.
 * @property {string} [visibility]
 * @property {{ sets: DiceSet[], set: DiceSet | null }} [roll]
 * @property {Fields[]} acted Its actions that have resolved.
 */

const ROLLING = ["combat.roll", "combat.next", "combat.declare"];

/** The phase of the round that a character is fighting in, if any. @param {Table} table @param {string} id @returns {string | undefined} */
export function phaseOf({ secrets }, id) {
  return secrets.get("combat.fighter", id) && secrets.get("combat.round", "current")?.phase;
}

/** @param {Recent} recent @param {0 | 1} [roundsAgo] @returns {Map<string, Told>} By fighter. */
export function toldOf(recent, roundsAgo = 0) {
  const begins = (/** @type {Entry} */ { changes }) =>
    changes.some(({ kind, value }) => kind === "combat.round" && value?.phase === "declare");
  /** @type {Map<string, Told>} */
  const told = new Map();
  for (const { seq, seat, events, visibility, method } of recent.stretches(begins, roundsAgo + 1)[roundsAgo] ?? []) {
    for (const { type, data, text } of events) {
      const known = told.get(data.character);
      if (type === "combat.declared" && method !== "combat.act") {
        told.set(data.character, {
          ...known,
          seq,
          seat,
          text,
          actions: data.actions,
          params: data.params,
          visibility,
          acted: [],
        });
      } else if (
        known &&
        type === "ore.rolled" &&
        ROLLING.includes(method ?? "") &&
        !known.acted.length &&
        data.action !== "nerve"
      ) {
        known.roll = { sets: data.sets, set: data.set };
      } else if (known && type === "combat.overridden") known.roll = { sets: data.sets, set: data.sets[0] ?? null };
      else if (known && type === "combat.acted") known.acted.push(data);
    }
  }
  return told;
}

/** What a fighter has declared this round, if it has and this seat may know. @param {Table} table @param {string} id */
export function declarationOf(table, id) {
  return table.secrets.get("combat.fighter", id)?.declared ? toldOf(table.recentSecrets).get(id) : undefined;
}

/** Whether to offer to change a declaration: to a player, only their own, and until another follows it. @param {Table} table @param {string} id */
export function mayChange(table, id) {
  const told = toldOf(table.recentSecrets);
  const own = told.get(id);
  return table.isGm || (own?.seat === table.welcome.seat && [...told.values()].every(({ seq }) => seq <= own.seq));
}
