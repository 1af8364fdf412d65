// Wild Talents on the stream overlay: its rolls and resolved actions, its wound totals and Willpower, and its samples.

import { h } from "../../parts/dom.js";
import { meter } from "../../parts/gauges.js";
import { spaced, titled } from "../../parts/words.js";
import { facesOf, ORE } from "./look.js";

/** @import { Documents } from "../../js/index.js" */
/** @import { Entry, Fields, GameEvent } from "../../js/types.js" */
/** @import { GameOverlay, Samples, Telling } from "../overlay.js" */
/** @import { Wounds } from "./wounds.js" */

const ROLLS = ["ore.rolled", "ore.rolling"];
const ROUND_ROLLS = ["combat.roll", "combat.next"];

/** @type {GameOverlay} */
export const ORE_OVERLAY = {
  // `wounds.marked` only restates the hit before it, as totals.
  bookkeeping: ["combat.joined", "combat.left", "wounds.marked"],
  turnTaking: ["combat.phase_began"],
  tell,
  health: ({ wounds }) => wounds && woundTotals(wounds),
  gauges: ({ willpower, base_will }) => willpower !== undefined && meter("Will", willpower, base_will),
  samples: samples(),
};

/** @param {GameEvent} event @param {Entry} entry @param {Documents} documents @returns {Telling | undefined} */
function tell({ type, data }, entry, documents) {
  if (type === "area.rolled") return { isDrawn: true };
  if (type === "combat.acted" && entry.method !== "combat.act") return resolved(data);
  if (!ORE.isRoll(data)) return undefined;
  const caption = data.set?.width && data.success ? (canBeStopped(entry, documents) ? "Ready" : "Success") : undefined;
  return ROLLS.includes(type) ? { isDeed: true, isDrawn: true, details: detailsOf(data), caption } : { caption };
}

/**
 * An action that resolves in a round. The card of its roll is long gone, so its set gets a new one.
 * @param {Fields} data @returns {Telling}
 */
function resolved(data) {
  const { set, outcome } = data;
  if (!set) return { isLater: true };
  const success = outcome === "succeeded";
  const dice = { faces: facesOf(set), sets: [set], loose: [], set: success ? set : null, success };
  return { isLater: true, isDeed: true, details: detailsOf(data), dice, caption: success ? "Success" : undefined };
}

/** Whether an entry's rolls are a combat round's, and have yet to resolve. @param {Entry} entry @param {Documents} documents */
function canBeStopped({ method = "", events }, documents) {
  return (
    ROUND_ROLLS.includes(method) &&
    documents.get("combat.round", "current")?.phase !== "declare" &&
    !events.some(({ type }) => type === "combat.acted")
  );
}

/** @param {Fields} data */
function detailsOf({ weapon, power, pool, difficulty }) {
  return [spaced(power ?? weapon ?? ""), pool, difficulty > 1 && `difficulty ${difficulty}`];
}

/** @param {Wounds} wounds */
function woundTotals(wounds) {
  const totals = /** @type {const} */ (["shock", "killing"]).flatMap((kind) => {
    const total = Object.values(wounds).reduce((sum, location) => sum + location[kind], 0);
    return total ? h("span", { class: `total ${kind}`, key: kind }, h("b", {}, total), ` ${titled(kind)}`) : [];
  });
  return totals.length ? totals : h("span", "condition", "Unhurt");
}

/** @returns {Samples} */
function samples() {
  const set = { width: 3, height: 8 };
  const hit = { faces: [8, 8, 8, 4, 4, 9, 2], sets: [set, { width: 2, height: 4 }], loose: [9, 2], set, success: true };
  const miss = { faces: [10, 7, 3, 1], sets: [], loose: [10, 7, 3, 1], success: false };
  const attack = { character: "vesper", action: "attack", target: "anvil", weapon: "staff" };
  return {
    documents: {
      current: { "combat.round": { round: 2, phase: "declare" } },
      vesper: {
        character: { name: "Vesper" },
        "sheet.look": { color: "#6cb8f0" },
        "sheet.wounds": sampleWounds({ left_arm: [2, 0] }),
        "sheet.willpower": { willpower: 7, base_will: 8 },
        "combat.fighter": { place: 1, declared: true },
      },
      anvil: {
        character: { name: "Anvil" },
        "sheet.look": { color: "#f2a65a" },
        "sheet.wounds": sampleWounds({ torso: [3, 3], right_leg: [1, 0] }),
        "sheet.willpower": { willpower: 3, base_will: 6 },
        "combat.fighter": { place: 2 },
      },
    },
    entries: [
      [
        { type: "ore.rolled", data: { ...hit, ...attack } },
        { type: "ore.damaged", data: {}, text: "Anvil is hit in the torso." },
      ],
      [{ type: "willpower.changed", data: { character: "anvil" }, text: "Anvil spends 1 Willpower." }],
      [{ type: "ore.rolled", data: { ...miss, character: "anvil", action: "dodge" } }],
    ],
  };
}

/** @param {Record<string, number[]>} marked Shock and Killing, by location. */
function sampleWounds(marked) {
  const sizes = { head: 4, torso: 10, left_arm: 5, right_arm: 5, left_leg: 5, right_leg: 5 };
  const locations = Object.entries(sizes).map(([name, boxes]) => {
    const [shock, killing] = marked[name] ?? [0, 0];
    return [name, { boxes, shock, killing }];
  });
  return { wounds: Object.fromEntries(locations) };
}
