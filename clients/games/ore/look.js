// How Wild Talents looks on any page: its sets of dice, its figure, and its round.

import { classes, h } from "../../parts/dom.js";
import { silhouette } from "./wounds.js";

/** @import { Documents } from "../../js/index.js" */
/** @import { Fight, Look, Standing } from "../index.js" */
/** @typedef {{ width: number, height: number }} DiceSet */

const PARTS = [
  "ammunition",
  "build",
  "frame",
  "gear",
  "headcount",
  "ore",
  "powers",
  "training",
  "untreated",
  "willpower",
  "wounds",
];

/** @type {Look} */
export const ORE = {
  systems: ["ore", "minions", "object"],
  parts: PARTS.map((name) => `sheet.${name}`),
  isRoll: (data) => Array.isArray(data.sets) && Array.isArray(data.loose),
  dice: ({ sets, set, loose, gobbled }, die) => [
    ...sets.map((/** @type {DiceSet} */ each) =>
      h("span", classes("group set", set?.height === each.height && "used"), facesOf(each).map(die)),
    ),
    loose.length > 0 && h("span", "group loose", loose.map(die)),
    gobbled?.length > 0 && h("span", "group gobbled", gobbled.map(die)),
  ],
  verdict(data) {
    if (data.set?.width) return { words: setName(data.set), tone: data.success ? "good" : "bad", special: false };
    if (data.botch) return { words: "Botch", tone: "bad", special: true };
    return data.near_miss ? { words: "Near miss", tone: "plain", special: false } : undefined;
  },
  badge: ({ wounds }) => wounds && silhouette(wounds),
  state: ({ count }) => count !== undefined && `${count} left`,
  fight,
};

/** @param {DiceSet} set */
export function setName({ width, height }) {
  return `${width}×${height}`;
}

/** @param {DiceSet} set */
export function facesOf({ width, height }) {
  return Array.from({ length: width }, () => height);
}

/** @param {Documents} documents @param {(id: string) => boolean} isDown @returns {Fight | undefined} */
function fight(documents, isDown) {
  const { round, phase } = documents.get("combat.round", "current") ?? {};
  if (!round) return undefined;
  /** @type {Standing[]} */
  const order = [...documents.all("combat.fighter")]
    .sort(([, one], [, other]) => one.place - other.place)
    .map(([id, { declared, rolled }]) => ({
      id,
      note: rolled ? "rolled" : declared ? "declared" : "",
      state: (phase === "declare" ? declared : rolled) ? "done" : "waiting",
    }));
  const next = order.find(({ id, state }) => state === "waiting" && !isDown(id));
  if (next && phase === "declare") next.state = "acting";
  return { family: "combat", round, phases: ["declare", "roll", "resolve"], phase, order };
}
