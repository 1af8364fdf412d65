// One character's sheet, as far as this seat may see it.

import { conditionTags, isOfPack, otherFields, portrait } from "../../parts/characters.js";
import { h } from "../../parts/dom.js";
import { meter } from "../../parts/gauges.js";
import { madnessGauges } from "../../games/percentile/madness.js";
import { spaced, titled } from "../../parts/words.js";
import { silhouette, woundChart } from "../../games/ore/wounds.js";
import { actionsFor } from "../actions.js";
import { button, section } from "../controls.js";
import { confirmed } from "../dialog.js";
import { openMethod } from "../forms/method.js";
import { openEditor } from "../gm/editor.js";
import { act } from "../sending.js";
import { abilities, gear } from "./abilities.js";
import { packSections } from "./packs.js";

/** @import { Character } from "../../parts/characters.js" */
/** @import { Table } from "../table.js" */

/** @param {Table} table @param {Character} character */
export function sheetView(table, character) {
  const others = otherFields({ others: character.others.filter(([, , kind]) => !isOfPack(kind)) });
  return h(
    "article",
    {
      class: "sheet",
      key: character.id,
      style: { "--tint": character.color },
      "aria-label": `Sheet of ${character.name}`,
    },
    heading(table, character),
    actions(table, character),
    h(
      "div",
      "sheet-columns",
      h("div", "column rolls", abilities(table, character)),
      h("div", "column state", health(table, character), others && section("More", others), gear(table, character)),
    ),
    h("div", "state pack-sections", packSections(table, character.id)),
  );
}

/** @param {Table} table @param {Character} character */
function heading(table, character) {
  const { id, name, system, owner, hidden } = character;
  /** @type {string[]} */
  const hazards = table.documents.get("environment.hazards", id)?.names ?? [];
  const tags = [hidden && "hidden", ...hazards].map(
    (each) => each && h("span", { class: "tag", key: each }, spaced(each)),
  );
  const about = `${titled(system)}${owner ? ` · played by ${owner}` : ""}`;
  return h(
    "header",
    {},
    portrait(character),
    h(
      "div",
      "who",
      h("h2", { tabindex: -1 }, name),
      h("div", "row wrap", h("span", "hint", about), tags, conditionTags(character)),
    ),
    vitals(character),
    upkeep(table, character),
  );
}

/** For a narrow screen, where the wounds are far down the page. @param {Character} character */
function vitals({ sheet }) {
  const will = sheet.willpower !== undefined && `Will ${sheet.willpower}`;
  const props = { class: "vitals row", "aria-hidden": true };
  return h("div", props, h("b", {}, will || sheet.condition), sheet.wounds && silhouette(sheet.wounds));
}

/** @param {Table} table @param {Character} character */
function upkeep(table, { id, name, hidden }) {
  if (!table.catalog.isOpen("character.update")) return undefined;
  const remove = async () => {
    const isSure = await confirmed(`Delete ${name}?`, "You can undo this from the feed.", "Delete");
    if (isSure) await act(table, "character.delete", { character: id });
  };
  const small = { class: "small" };
  return h(
    "div",
    "row wrap",
    !table.isSharing && button("Edit", () => openEditor(table, id), { ...small, key: "edit" }),
    button(
      hidden ? "Reveal" : "Hide",
      () => act(table, hidden ? "character.reveal" : "character.hide", { character: id }),
      small,
    ),
    button("Copy", () => openMethod(table, "character.copy", { character: id }), small),
    button("Delete", remove, small),
  );
}

/** @param {Table} table @param {Character} character */
function actions(table, character) {
  const { id, system, sheet } = character;
  const buttons = actionsFor(table.catalog, system)
    .filter(({ on }) => on === "target" || table.plays(character))
    .map(({ name, title, on }) => {
      const initial = /^(ore|percentile)\.attack$|^combat\.act$/.test(name) ? { weapon: sheet.weapons?.[0] } : {};
      const open = () => openMethod(table, name, { [String(on)]: id }, initial);
      return button(title, open, { key: name, class: name.endsWith(".attack") ? "primary small" : "small" });
    });
  return buttons.length > 0 && h("div", { class: "actions row wrap", role: "group", "aria-label": "Actions" }, buttons);
}

/** @param {Table} table @param {Character} character */
function health(table, character) {
  const { id, sheet } = character;
  const { wounds, madness, condition, wound_points: points, count } = sheet;
  const harm = (/** @type {string} */ location) =>
    openMethod(table, "ore.damage", { target: id }, { location: spaced(location) });
  const check = (/** @type {string} */ gauge) => openMethod(table, "madness.check", { character: id }, { gauge });
  const will = sheet.willpower !== undefined && meter("Now / Base Will", sheet.willpower, sheet.base_will);
  const isUnknown = !wounds && !condition && count === undefined && !character.others.length;
  return [
    wounds && section("Wounds", woundChart(wounds, table.catalog.has("ore.damage") ? harm : undefined), legend()),
    will && section("Willpower", will),
    condition &&
      section(
        "Condition",
        h("p", "condition", titled(condition)),
        points && meter("Wound points", points.current, points.max),
      ),
    madness &&
      section(
        "Madness",
        madnessGauges(madness, table.plays(character) && table.catalog.has("madness.check") ? check : undefined),
        h("p", "hint", "Hardened notches, then failed ones.", sheet.sociopath && h("span", "tag harm", "sociopath")),
      ),
    count !== undefined && section("Minions", h("p", "condition", `${count} still in the fight`)),
    isUnknown && h("p", "hint", "The GM has not shown this sheet."),
  ];
}

function legend() {
  return h(
    "p",
    { class: "legend hint", "aria-hidden": true },
    h("span", "box shock"),
    "Shock",
    h("span", "box killing"),
    "Killing",
  );
}
