// How the players' characters are doing, along with any others that the GM has shown.

import { charactersIn, conditionTags, isDown, otherFields, portrait } from "../parts/characters.js";
import { classes, h } from "../parts/dom.js";
import { meter } from "../parts/gauges.js";
import { madnessGauges } from "../games/percentile/madness.js";
import { titled } from "../parts/words.js";
import { silhouette } from "../games/ore/wounds.js";
import { markTags } from "./cards.js";

/** @typedef {import("../parts/characters.js").Character} Character */

/** @param {import("../js/index.js").Documents} documents */
export function partyIn(documents) {
  const characters = charactersIn(documents);
  return [...characters.filter((each) => each.owner), ...characters.filter((each) => !each.owner && each.shown)];
}

/** @param {Character} character @param {string[]} marks */
export function memberView(character, marks) {
  const { id, name, color, sheet } = character;
  const marked = Object.entries(sheet.madness ?? {}).filter(([, gauge]) => gauge.hardened || gauge.failed);
  return h(
    "article",
    { class: classes("member panel", isDown(character) && "down"), key: id, "data-id": id, style: { "--tint": color } },
    portrait(character),
    h(
      "div",
      "who",
      h("div", "title", h("h2", "name", name), markTags(marks)),
      h("div", "health", woundTotals(sheet.wounds), condition(sheet.condition), conditionTags(character)),
    ),
    sheet.wounds && silhouette(sheet.wounds),
    h(
      "div",
      "details",
      sheet.willpower !== undefined && meter("Will", sheet.willpower, sheet.base_will),
      sheet.wound_points && meter("Wounds", sheet.wound_points.current, sheet.wound_points.max),
      marked.length > 0 && madnessGauges(Object.fromEntries(marked)),
      otherFields(character),
    ),
  );
}

/** @param {import("../games/ore/wounds.js").Wounds | undefined} wounds */
function woundTotals(wounds) {
  if (!wounds) return [];
  const totals = /** @type {const} */ (["shock", "killing"]).flatMap((kind) => {
    const total = Object.values(wounds).reduce((sum, location) => sum + location[kind], 0);
    return total ? h("span", { class: `total ${kind}`, key: kind }, h("b", {}, total), ` ${titled(kind)}`) : [];
  });
  return totals.length ? totals : condition("unhurt");
}

/** @param {string | undefined} words */
function condition(words) {
  return words && h("span", classes("condition", words !== "unhurt" && "hurt"), titled(words));
}
