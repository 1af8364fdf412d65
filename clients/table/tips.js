// A game's words, each explained wherever it appears until the reader says that they have got it.

import { h } from "../parts/dom.js";
import { button } from "./controls.js";
import { keepForDevice, ofDevice } from "./saved.js";

/**
 * The explanation of the first term in a text that is still new to this device. One at a time takes little room.
 * @param {import("./table.js").Table} table @param {string} text
 */
export function tipFor(table, text) {
  /** @type {string[]} */
  const known = ofDevice("known terms") ?? [];
  const terms = table.games.flatMap((game) => game.glossary);
  const term = terms.find(({ name, seenIn }) => !known.includes(name) && seenIn.test(text));
  if (!term) return undefined;
  const dismiss = () => {
    keepForDevice("known terms", [...known, term.name]);
    table.changed();
  };
  return h(
    "div",
    { class: "tip row", role: "note", key: "tip" },
    h("p", {}, h("b", {}, `${term.name}. `), term.meaning),
    button("Got it", dismiss, { class: "quiet small", "aria-label": `Got it: ${term.name}` }),
  );
}

/** Every term of these games, for looking one up again. @param {import("./game.js").Game[]} games */
export function glossaryView(games) {
  const terms = games.flatMap((game) => game.glossary);
  return terms.map(({ name, meaning }) => h("p", {}, h("b", {}, `${name}. `), meaning));
}
