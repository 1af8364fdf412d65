// Stats and skills, each a button that starts its roll.

import { h } from "../../parts/dom.js";
import { titled } from "../../parts/words.js";
import { button, section } from "../controls.js";
import { tipFor } from "../tips.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Table } from "../table.js" */

/** @param {string} kind Such as "stat". @param {string} words @param {string} rating @param {() => unknown} press */
export function traitButton(kind, words, rating, press) {
  const props = { class: `trait ${kind}`, key: `${kind} ${words}`, "aria-label": `${words}, ${rating}` };
  return button([h("span", {}, words), " ", h("b", {}, rating)], press, props);
}

/**
 * Each stat, with its skills under it.
 * @param {Table} table @param {{ stats: Fields, skills: Fields }} abilities
 * @param {{ stat: (rating: any) => string, skill: (skill: Fields) => string }} worded
 * @param {(params: Fields) => unknown} press Given the `stat` or the `skill`.
 */
export function traitsSection(table, { stats, skills }, worded, press) {
  const skillsOf = (/** @type {string | null} */ stat) =>
    Object.entries(skills)
      .filter(([, skill]) => (skill.stat ?? null) === stat)
      .map(([name, skill]) => traitButton("skill", titled(name), worded.skill(skill), () => press({ skill: name })));
  const groups = Object.entries(stats).map(([stat, rating]) => {
    const button = traitButton("stat", statTitle(table, stat, stats), worded.stat(rating), () => press({ stat }));
    return h("div", { class: "stat-group", key: stat }, button, skillsOf(stat));
  });
  const unsorted = skillsOf(null);
  const all = h("div", "traits", groups, unsorted.length > 0 && h("div", "stat-group", unsorted));
  return section("Stats and skills", tipFor(table, all.textContent ?? ""), all);
}

/** What the campaign calls a stat. @param {Table} table @param {string} stat @param {Fields} stats The game's, by name. */
export function statTitle(table, stat, stats) {
  return table.catalog.statName(stat, Object.keys(stats)) ?? titled(stat);
}
