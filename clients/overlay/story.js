// Sorts an entry's events into rolls, each with what came of it, and sentences that stand alone.

import { characterOf, colorFor } from "../parts/characters.js";
import { hasDice } from "../parts/dice.js";
import { spaced, titled } from "../parts/words.js";

/** @typedef {import("../js/index.js").Documents} Documents */
/** @typedef {import("../js/types.js").Entry} Entry */
/** @typedef {import("../js/types.js").GameEvent} GameEvent */
/** @typedef {import("../parts/characters.js").Character} Character */
/**
 * @typedef {object} Roll
 * @property {Character} roller
 * @property {string} purpose
 * @property {string} label
 * @property {string[]} marks
 * @property {any} dice The event's data.
 * @property {boolean} waiting
 * @property {boolean} pending It is a combat round's, and can still be stopped before it resolves.
 * @property {string[]} outcome
 */
/** @typedef {{ text: string, color: string | undefined, marks: string[] }} Remark */

// `wounds.marked` only restates the hit before it, as totals.
const BOOKKEEPING =
  /^(log|choice|campaign|overlay)\.|^character\.(created|updated|deleted)$|^(combat|turns)\.(joined|left)$|^wounds\.marked$/;
const TURN_TAKING = /^combat\.phase_began$|^turns\.(round|turn)_began$/;
const ROUND_ROLLS = ["combat.roll", "combat.next"];
// The sentences of these say nothing that the card does not draw.
const DRAWN = ["ore.rolled", "ore.rolling", "percentile.rolled", "percentile.rolling", "plain.rolled"];

/** @param {Entry} entry @param {Documents} documents @param {string[]} widgets @param {string[]} [marks] */
export function storyOf(entry, documents, widgets, marks = []) {
  /** @type {Roll[]} */
  const rolls = [];
  /** @type {Remark[]} */
  const remarks = [];
  if (entry.events.some(({ type }) => type === "log.revealed")) marks = [...marks, "revealed"];
  /** The card that the next sentence belongs to. @type {Roll | undefined} */
  let last;
  for (const event of entry.events) {
    const { type, data, text } = event;
    const turnTaking = TURN_TAKING.test(type);
    if (BOOKKEEPING.test(type) || (turnTaking && widgets.includes("round"))) continue;
    // In a round, the card of the roll is long gone when its action resolves.
    const resolves = type === "combat.acted" && entry.method !== "combat.act";
    if (resolves) last = undefined;
    if (resolves && data.set && widgets.includes("rolls")) {
      rolls.push((last = actionOf(event, entry, documents, marks)));
    } else if (hasDice(data) && data.faces?.length !== 0) {
      if (widgets.includes("rolls")) rolls.push((last = rollOf(event, entry, documents, marks)));
    } else if (text && last && !turnTaking) last.outcome.push(text);
    else if (text && widgets.includes("events")) {
      remarks.push({ text, color: characterOf(documents, data.character ?? data.target)?.color, marks });
    }
  }
  return { rolls, remarks };
}

/** @param {GameEvent} event @param {Entry} entry @param {Documents} documents @param {string[]} marks @returns {Roll} */
function rollOf({ type, data, text }, entry, documents, marks) {
  const drawn = DRAWN.includes(type);
  const character = characterOf(documents, drawn ? data.character : (data.character ?? data.target));
  return {
    roller: character ?? seated(entry.seat, documents),
    purpose: drawn ? purposeOf(data, documents) : titled(type.split(".")[0]),
    label: entry.label ?? "",
    marks: entry.by_hand ? [...marks, "typed in"] : marks,
    dice: data,
    waiting: type.endsWith(".rolling"),
    pending:
      ROUND_ROLLS.includes(entry.method ?? "") &&
      documents.get("combat.round", "current")?.phase !== "declare" &&
      !entry.events.some((each) => each.type === "combat.acted"),
    outcome: drawn || type === "area.rolled" || !text ? [] : [text],
  };
}

/** @param {GameEvent} event @param {Entry} entry @param {Documents} documents @param {string[]} marks @returns {Roll} */
function actionOf({ data, text }, entry, documents, marks) {
  const { set, outcome } = data;
  const success = outcome === "succeeded";
  return {
    roller: characterOf(documents, data.character) ?? seated(entry.seat, documents),
    purpose: purposeOf(data, documents),
    label: "",
    marks,
    dice: { faces: Array(set.width).fill(set.height), sets: [set], loose: [], set: success ? set : null, success },
    waiting: false,
    pending: false,
    outcome: [text],
  };
}

/** @param {any} data @param {Documents} documents */
function purposeOf({ action, target, weapon, power, pool, expression, difficulty }, documents) {
  const victim = characterOf(documents, target)?.name;
  const deed = action && action !== "roll" ? titled(action) : "";
  const aimed = victim && (action === "attack" ? `Attacks ${victim}` : `${deed || "Rolls"} on ${victim}`);
  const means = power ?? weapon;
  const details = [
    aimed || deed,
    means && spaced(means),
    pool ?? expression,
    difficulty > 1 && `difficulty ${difficulty}`,
  ];
  return details.filter(Boolean).join(" · ");
}

/** Bare dice belong to a seat, which borrows its character's colour. @param {string | null} seat @param {Documents} documents */
function seated(seat, documents) {
  const id = seat ?? "table";
  const owned = [...documents.all("subject")].find(([, subject]) => subject.owner === id);
  const color = characterOf(documents, owned?.[0])?.color ?? colorFor(id);
  const name = id === "gm" ? "GM" : id;
  return { id, name, color, system: "", owner: null, hidden: false, shown: false, sheet: {}, parts: {}, others: [] };
}
