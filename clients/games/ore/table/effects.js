// What can be affecting a Wild Talents character, and what can be done about each.

import { titled } from "../../../parts/words.js";
import { openMethod } from "../../../table/forms/method.js";
import { roll } from "../../../table/rolling.js";
import { act } from "../../../table/sending.js";
import { remedy } from "../../../table/sheet/effects.js";
import { press } from "./pressing.js";
import { helperOf, treat } from "./treating.js";

/** @import { Character } from "../../../parts/characters.js" */
/** @import { Effect } from "../../../table/game.js" */
/** @import { Table } from "../../../table/table.js" */

/** @param {Table} table @param {Character} character @returns {Effect[]} */
export function effects(table, character) {
  if (!table.catalog.hasParts(character.system, "sheet.gear")) return [];
  const { id, sheet } = character;
  const find = (/** @type {string} */ kind) => table.documents.get(kind, id);
  const award = () => openMethod(table, "willpower.gain", { character: id });
  const drained = sheet.base_will === 0 ? "No Base Will" : sheet.willpower === 0 && "No Willpower";
  const weakened = !character.parts["sheet.powers"] || Object.keys(sheet.powers).length > 0;
  const inspired = find("willpower.inspiration")?.dice;
  const { aimed, aiming_at } = find("combat.edge") ?? {};
  /** @type {string[]} */
  const hazards = find("environment.hazards")?.names ?? [];
  /** @type {(Effect | false)[]} */
  const all = [
    ...conditions(table, character),
    ...injuries(table, character),
    drained && {
      words: `${drained}${weakened ? ": any powers are weakened" : ""}`,
      remedies: remedy(table, "willpower.gain", "Award some", award),
    },
    inspired > 0 && { words: `Inspired: +${inspired}d on the next roll` },
    aimed > 0 && { words: `Aiming at ${table.character(aiming_at)?.name ?? "someone"}: +${aimed}d` },
    ...hazards.map((name) => ({
      words: `Exposed to ${name.replaceAll("_", " ")}`,
      remedies: remedy(table, "environment.end", "End it", () =>
        act(table, "environment.end", { targets: [id], name }),
      ),
    })),
  ];
  return all.flatMap((effect) => effect || []);
}

/** The conditions that have a remedy, or more to say than their name. @param {Table} table @param {Character} character @returns {Effect[]} */
function conditions(table, character) {
  const { id, sheet } = character;
  const plays = table.plays(character);
  /** @param {string} words @param {string} action */
  const deed = (words, action) =>
    plays && remedy(table, "combat.act", words, () => press(table, character, { action }));
  /** @param {string} method @param {string} words @param {typeof roll} send */
  const spend = (method, words, send) =>
    plays && sheet.willpower > 0 && remedy(table, method, words, () => send(table, method, { character: id }));
  const stayAlive = spend("willpower.stay_alive", "Stay alive (1 Will)", act);
  const isDying = ["dead", "clinging_to_life"].some((name) => sheet.conditions?.includes(name));
  // Only GMs are sent who holds whom, so any other player is offered this, and the server knows.
  const letGo =
    (table.isGm || !plays) &&
    remedy(table, "combat.release", "Let go", () => act(table, "combat.release", { target: id }));
  const penalties = Object.values(table.documents.get("daze", id)?.penalties ?? {}).map(Number);
  /** @type {Record<string, Partial<Effect>>} */
  const known = {
    burning: { words: "On fire", remedies: extinguisher(table, character) },
    dead: { remedies: stayAlive },
    clinging_to_life: { words: "Dying, and holding on for this round", remedies: stayAlive },
    unconscious: { remedies: !isDying && spend("willpower.wake_up", "Try to wake up", roll) },
    pinned: { remedies: [deed("Break free", "escape"), letGo] },
    choking: { remedies: [deed("Break free", "escape"), letGo] },
    prone: { remedies: deed("Get up", "stand") },
    disarmed: { remedies: deed("Pick it up", "pick_up") },
    dazed: { words: penalties.length ? `Dazed: −${Math.max(...penalties)}d` : "Dazed: rolls have fewer dice" },
  };
  return Object.entries(known)
    .filter(([condition]) => sheet.conditions?.includes(condition))
    .map(([condition, effect]) => ({ condition, words: titled(condition), ...effect }));
}

/** The conditions that wounds bring, which go when those heal. @param {Table} table @param {Character} character @returns {Effect[]} */
function injuries(table, character) {
  const helper = helperOf(table, character);
  /** @type {string[]} */
  const all = character.sheet.conditions ?? [];
  return all.flatMap((condition) => {
    const [, location, state] = /^(.+)_(useless|ruined|filled)$/.exec(condition) ?? [];
    if (!state) return [];
    // A ruined limb is useless too, and one line says so.
    if (state === "useless" && all.includes(`${location}_ruined`)) return { condition, words: "" };
    const open = () =>
      helper &&
      treat(table, helper, { skill: state === "ruined" ? "medicine" : "first_aid", target: character.id, location });
    const words = `${titled(condition)}, until it heals`;
    return { condition, words, remedies: helper && remedy(table, "healing.first_aid", "Treat", open) };
  });
}

/** The burning character may try, or else another of this player's may. @param {Table} table @param {Character} character */
function extinguisher(table, character) {
  const helper = helperOf(table, character);
  const swat = () => roll(table, "burn.extinguish", { target: character.id, character: helper?.id });
  return helper && remedy(table, "burn.extinguish", "Put it out", swat);
}
