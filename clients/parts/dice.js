// Dice, drawn from an event's data. Any plugin's event gets them by having `faces`.

import { LOOKS } from "../games/index.js";
import { classes, h } from "./dom.js";

/** @typedef {import("../games/index.js").Verdict} Verdict */

const FUDGE = ["−", "0", "+"];

/** Whether `diceView` has anything to draw. @param {any} data */
export function hasDice(data) {
  return Array.isArray(data.faces) ? data.faces.every(Number.isFinite) : !("sets" in data) && Boolean(lookOf(data));
}

/** Plain dice have a total, and neither succeed nor fail. @param {any} data */
export function isSum(data) {
  return Number.isInteger(data.total) && Array.isArray(data.sides) && Array.isArray(data.dropped);
}

/** @param {any} data */
function lookOf(data) {
  return LOOKS.find((look) => look.isRoll(data));
}

/**
 * Each die has `--nth`, its place in the roll, for staggering an animation.
 * The event's sentence says the same in words, so screen readers skip this.
 * @param {any} data
 */
export function diceView(data) {
  let nth = 0;
  /** @param {string | number} face */
  const die = (face) => h("span", { class: "die", style: { "--nth": nth++ } }, face);
  /** @param {number} face @param {number} at */
  const plainDie = (face, at) => {
    const view = die(isSum(data) && data.sides[at] === "F" ? FUDGE[face + 1] : face);
    view.classList.toggle("dropped", isSum(data) && data.dropped.includes(at));
    return view;
  };
  const groups =
    lookOf(data)?.dice(data, die) ?? (data.faces.length > 0 && h("span", "group plain", data.faces.map(plainDie)));
  return h("div", { class: "dice", "aria-hidden": true }, groups);
}

/** The outcome that the server gave, in a word or two. @param {any} data @returns {Verdict | undefined} */
export function verdictOf(data) {
  if (isSum(data) && !("success" in data)) return { words: String(data.total), tone: "plain", special: false };
  if (typeof data.success !== "boolean") return undefined;
  const [words, tone] = data.success
    ? /** @type {const} */ (["Success", "good"])
    : /** @type {const} */ (["Failure", "bad"]);
  return lookOf(data)?.verdict(data) ?? { words, tone, special: false };
}

/** @param {any} data */
export function verdictView(data) {
  const verdict = verdictOf(data);
  const look = classes("verdict", verdict?.tone, verdict?.special && "special", isSum(data) && "total");
  return verdict && h("span", look, verdict.words);
}
