// Whatever is affecting a character, each with what can be done about it.

import { h } from "../../parts/dom.js";
import { titled } from "../../parts/words.js";
import { button } from "../controls.js";
import { act } from "../sending.js";

/** @import { Character } from "../../parts/characters.js" */
/** @import { Table } from "../table.js" */

/** @param {Table} table @param {Character} character */
export function effectsView(table, character) {
  /** @type {string[]} */
  const conditions = character.sheet.conditions ?? [];
  const known = table.games.flatMap((game) => game.effects(table, character));
  const others = conditions.filter((name) => !known.some(({ condition }) => condition === name));
  /** @type {import("../game.js").Effect[]} */
  const effects = [...known, ...others.map((condition) => ({ condition, words: titled(condition) }))];
  const mayClear = table.catalog.isOpen("character.update") && table.plays(character);
  const rows = effects
    .filter(({ words }) => words)
    .map(({ words, condition, remedies }) => {
      const clear = () =>
        act(table, "character.update", {
          character: character.id,
          conditions: conditions.filter((each) => each !== condition),
        });
      const clearer =
        condition &&
        mayClear &&
        button("Clear", clear, { class: "quiet small", "aria-label": `Clear: ${titled(condition)}` });
      return h(
        "li",
        { class: "effect row spread wrap", key: condition ?? words },
        h("span", {}, words),
        h("span", "row wrap", remedies, clearer),
      );
    });
  return rows.length > 0 && h("ul", { class: "effects", "aria-label": `Affecting ${character.name}` }, rows);
}

/**
 * The button for a remedy, if this seat may send its method.
 * @param {Table} table @param {string} method @param {string} words @param {() => unknown} press
 */
export function remedy(table, method, words, press) {
  return table.catalog.has(method) && button(words, press, { class: "small", key: words });
}
