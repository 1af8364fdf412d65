// Everyone whom this seat knows of.

import { LOOKS } from "../games/index.js";
import { conditionTags, portrait } from "../parts/characters.js";
import { h } from "../parts/dom.js";
import { button } from "./controls.js";

/** @import { Character } from "../parts/characters.js" */

const MOST_LISTED = 60;

/**
 * @param {Character[]} characters
 * @param {string} sought Part of a name.
 * @param {string | undefined} chosen
 * @param {(id: string) => void} choose
 */
export function roster(characters, sought, chosen, choose) {
  const found = characters.filter((each) => each.name.toLowerCase().includes(sought.trim().toLowerCase()));
  /** @type {[string, Character[]][]} */
  const groups = [
    ["Party", found.filter((each) => each.owner)],
    ["Others", found.filter((each) => !each.owner)],
  ];
  return groups
    .filter(([, members]) => members.length)
    .map(([title, members]) => {
      const rows = members
        .slice(0, MOST_LISTED)
        .map((each) => h("li", { key: each.id }, member(each, each.id === chosen, choose)));
      const rest =
        members.length > MOST_LISTED && h("p", "hint", `Search to find the other ${members.length - MOST_LISTED}.`);
      return h("section", { class: "block", key: title }, h("h2", {}, title), h("ul", "cast", rows), rest);
    });
}

/** @param {Character} character @param {boolean} isChosen @param {(id: string) => void} choose */
function member(character, isChosen, choose) {
  const { id, name, owner, hidden, sheet } = character;
  const state = [owner, ...LOOKS.map((look) => look.state(sheet))].filter(Boolean).join(" · ");
  const tags = [hidden && h("span", "tag", "hidden"), ...conditionTags(character)];
  return button(
    [
      portrait(character),
      h("span", "name", name, h("small", "hint row wrap", state, tags)),
      h("span", { "aria-hidden": true }, ...LOOKS.map((look) => look.badge(sheet))),
    ],
    () => choose(id),
    { class: "member", "aria-current": isChosen ? "true" : null },
  );
}
