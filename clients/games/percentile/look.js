// How Unknown Armies looks on any page: its two dice, and its turns.

import { classes, h } from "../../parts/dom.js";

/** @import { Documents } from "../../js/index.js" */
/** @import { Fight, Look, Standing } from "../index.js" */

/** @type {Look} */
export const PERCENTILE = {
  systems: ["percentile"],
  parts: ["sheet.condition", "sheet.madness", "sheet.percentile", "sheet.wound_points"],
  isRoll: (data) => Number.isInteger(data.roll) && "match" in data,
  dice: ({ roll, success, match, critical }, die) =>
    h(
      "span",
      classes("group percentile", success ? "good" : "bad", match && "match", critical && "critical"),
      [...String(roll % 100).padStart(2, "0")].map(die),
    ),
  verdict({ success, match, critical }) {
    if (!critical && !match) return undefined;
    const words = `${critical ? "Critical" : "Matched"} ${success ? "success" : "failure"}`;
    return { words, tone: success ? "good" : "bad", special: true };
  },
  badge: () => undefined,
  state: ({ condition }) => condition,
  fight,
};

/** @param {Documents} documents @returns {Fight | undefined} */
function fight(documents) {
  const round = documents.get("turns.fight", "current")?.round;
  if (!round) return undefined;
  const fighters = [...documents.all("turns.fighter")].sort(([, one], [, other]) => one.place - other.place);
  /** @type {Standing[]} */
  const order = fighters.map(([id, { last_turn }]) => ({
    id,
    note: "",
    state: last_turn === round ? "done" : "waiting",
  }));
  const at = order.map(({ state }) => state).lastIndexOf("done");
  const hasEnded = at >= 0 && documents.get("turns.ended_turn", order[at].id)?.round === round;
  if (at >= 0 && !fighters[at][1].is_over && !hasEnded) order[at].state = "acting";
  return { family: "turns", round, phases: [], phase: "", order };
}
