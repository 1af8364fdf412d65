// Small pieces that the tabs of the Rules screen have in common.

import { classes, h } from "../../parts/dom.js";
import { spaced } from "../../parts/words.js";

/** @import { Fields } from "../../js/types.js" */

/** Hints for a form that knows nothing beyond its schema. @type {import("../forms/fields.js").Hints} */
export const NO_HINTS = { special: () => undefined, suggester: () => undefined, lead: () => undefined };

/** @param {string} words @param {"changed" | "house" | ""} [kind] */
export function tag(words, kind = "") {
  return h("span", { class: classes("tag", kind), key: words }, words);
}

/** A tag for each pack, file or plugin that has set something. @param {Fields[]} setBy */
export function sourceTags(setBy) {
  const others = setBy.filter(({ kind }) => kind !== "campaign");
  return others.map(({ kind, name }) => tag(`from the ${kind} ${name}`));
}

/** @param {string} label @param {() => void} oninput */
export function searchBox(label, oninput) {
  const element = h("input", { type: "search", placeholder: label, "aria-label": label, oninput });
  /** Whether some text has every word that was typed. @param {string} text */
  const finds = (text) =>
    spaced(element.value.toLowerCase())
      .split(/\s+/)
      .every((word) => spaced(text.toLowerCase()).includes(word));
  return { element, finds };
}

/** Items under their headings, in the order first met. @template T @param {T[]} items @param {(item: T) => string} headingOf */
export function grouped(items, headingOf) {
  const headings = [...new Set(items.map(headingOf))];
  return headings.map((heading) => ({ heading, items: items.filter((item) => headingOf(item) === heading) }));
}

/** The params of `campaign.configure` that put a value at a path. @param {string[]} path @param {unknown} value @returns {Fields} */
export function nested(path, value) {
  return /** @type {Fields} */ (path.reduceRight((inner, key) => ({ [key]: inner }), value));
}

/** @param {unknown} one @param {unknown} other */
export function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** The game that a heading such as "Game: damage" is for. @param {Fields} described */
export function gameOf({ group }) {
  return group.split(":")[0];
}

/** What the server warns of, as a list. @param {import("./screen.js").Screen} screen @param {string[]} warnings */
export function warningsView(screen, warnings) {
  const items = warnings.map((each) => h("li", {}, screen.fault(new Error(each))));
  return items.length > 0 && h("ul", "rules-warnings", items);
}

/** The signs of a formula, and their words. The first that fits is used. @type {[RegExp, string][]} */
const SIGNS = [
  [/ != (null|'')/g, " is filled in"],
  [/ == (null|'')/g, " is blank"],
  [/ && /g, " and "],
  [/ \|\| /g, " or "],
  [/ == /g, " is "],
  [/ != /g, " is not "],
  [/ >= /g, " is at least "],
  [/ <= /g, " is at most "],
  [/ > /g, " is over "],
  [/ < /g, " is under "],
  [/ = /g, " to "],
  [/!(?=[a-z(])/g, "not "],
  [/(?<=[a-z])\.(?=[a-z])/g, "'s "],
  [/(?<=[a-z])_(?=[a-z])/g, " "],
];

/** A line with its formulas in words. What is in quotes is the author's own text, and stays. @param {string} line */
function spelledOut(line) {
  const inWords = (/** @type {string} */ part) =>
    SIGNS.reduce((text, [sign, words]) => text.replace(sign, words), part);
  return line
    .split(/((?<![\w'])'[^']+'|"[^"]*")/)
    .map((part, at) => (at % 2 ? part : inWords(part)))
    .join("");
}

/** All that a pack does, folded away. @param {import("./screen.js").Screen} screen @param {string[]} does */
export function doesView(screen, does) {
  const summary = h("summary", {}, `Exactly what it does (${does.length})`);
  const lines = does.map((line) => h("li", {}, spelledOut(screen.words(line))));
  // Not `folded`, which would close each time that the list is drawn.
  return lines.length > 0 && h("details", "rules-does", summary, h("ul", {}, lines));
}
