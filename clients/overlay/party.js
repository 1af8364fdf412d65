// How the players' characters are doing, along with any others that the GM has shown.

import { LOOKS } from "../games/index.js";
import { GAMES } from "../games/overlay.js";
import { charactersIn, conditionTags, isDown, portrait } from "../parts/characters.js";
import { classes, h } from "../parts/dom.js";
import { markTags, nameView } from "./cards.js";
import { fieldsOf, fieldsView } from "./fields.js";

/** @import { Documents } from "../js/index.js" */
/** @import { Character } from "../parts/characters.js" */

/** @param {Documents} documents */
export function partyIn(documents) {
  const characters = charactersIn(documents);
  return [...characters.filter((each) => each.owner), ...characters.filter((each) => !each.owner && each.shown)];
}

/** @param {Character} character @param {Documents} documents @param {string[]} marks */
export function memberView(character, documents, marks) {
  const { id, color, sheet } = character;
  return h(
    "article",
    { class: classes("member panel", isDown(character) && "down"), key: id, "data-id": id, style: { "--tint": color } },
    portrait(character),
    h(
      "div",
      "who",
      h("div", "title", nameView("h2", character), markTags(marks)),
      h("div", "health", ...GAMES.map((game) => game.health(sheet)), conditionTags(character)),
    ),
    ...LOOKS.map((look) => look.badge(sheet)),
    h("div", "details", ...GAMES.map((game) => game.gauges(sheet)), fieldsView(fieldsOf(character, documents))),
  );
}
