// The Tables tab: every table's rows, with those that differ from the built-in ones marked.

import { h, render } from "../../parts/dom.js";
import { inWords, ownValue, spaced, titled } from "../../parts/words.js";
import { button } from "../controls.js";
import { gameOf, grouped, isSame, nested, searchBox, sourceTags, tag } from "./parts.js";
import { isTelling, openNewRow, openRow } from "./row-form.js";
import { droppedRows, isAdded, isRecord, ownPart, resetting, setBy } from "./row-patches.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Screen } from "./screen.js" */

const MOST_ROWS = 200;

/** @param {Screen} screen */
export function tablesTab(screen) {
  return screen.loading("campaign.settings", (described) => {
    let tables = tablesIn(described);
    if (!tables.length) return h("p", "hint", "This campaign has no tables.");
    const shown = h("div", "rules-tables");
    const status = h("div", { class: "rules-status", role: "status" });

    /** @param {Fields} table @returns {import("./row-form.js").Save} */
    const saver = (table) => async (patch, news) => {
      await screen.call("campaign.configure", nested(table.path, patch));
      tables = tablesIn(await screen.call("campaign.settings"));
      draw();
      render(status, h("span", "saved", news));
      return tables.find(({ path }) => isSame(path, table.path)) ?? table;
    };
    /** @param {Fields} table @param {string} name */
    const rowView = (table, name) => {
      const row = ownValue(table.rows, name);
      const marks = [
        row === undefined && tag("dropped", "changed"),
        row !== undefined && ownPart(table, name) && tag(isAdded(table, name) ? "added" : "changed", "changed"),
        sourceTags(setBy(table, name)),
      ];
      const heading = h("span", "row wrap", h("b", {}, titled(screen.words(name))), " ", marks.flat());
      if (row !== undefined) {
        const summary = h("span", "hint", screen.words(summaryOf(table, row)));
        const open = () => openRow(screen, table, name, saver(table));
        return h("li", { key: name }, button([heading, " ", summary], open, { class: "rules-row" }));
      }
      const bringBack = () =>
        saver(table)(resetting(table, name), `${titled(name)} is back.`).catch((error) =>
          render(status, h("span", "form-fault", screen.fault(error))),
        );
      const props = { class: "small", "aria-label": `Bring back ${spaced(name)}` };
      const canReturn = ownPart(table, name) || ownValue(table.default, name) !== undefined;
      return h(
        "li",
        { class: "rules-dropped", key: name },
        heading,
        canReturn && button("Bring back", bringBack, props),
      );
    };
    /** @param {Fields} table @param {string[]} names */
    const tableView = (table, names) =>
      h(
        "section",
        { class: "rules-table", key: table.path.join(".") },
        h(
          "div",
          "row spread",
          h("h3", "row wrap", `${gameOf(table)}: ${table.title}`, table.house && tag("house guess", "house")),
          button("Add a row", () => openNewRow(screen, table, saver(table)), { class: "small" }),
        ),
        h("p", "hint", screen.words(table.about)),
        h("ul", "rules-rows", ...names.slice(0, MOST_ROWS).map((name) => rowView(table, name))),
        names.length > MOST_ROWS && h("p", { class: "hint", key: "more" }, "Search to find the other rows."),
      );
    // A search looks through every table.
    const draw = () => {
      const isSearching = search.element.value.trim() !== "";
      const views = tables.map((table) => {
        const names = [...Object.keys(table.rows), ...droppedRows(table)];
        if (!isSearching) return table.path.join(".") === which.value && tableView(table, names);
        const about = `${gameOf(table)} ${table.title}`;
        const found = names.filter((name) => search.finds(`${about} ${name} ${summaryOf(table, table.rows[name])}`));
        return found.length > 0 && tableView(table, found);
      });
      render(shown, views.some(Boolean) ? views : h("p", "hint", "No row matches."));
      render(status);
    };
    const search = searchBox("Search all tables", draw);
    const choose = () => {
      search.element.value = "";
      draw();
    };
    const which = tablePicker(screen, tables, choose);
    draw();
    return [h("div", "rules-bar", which, search.element), status, shown];
  });
}

/** The described tables, each with the full names of all of them in `beside`. @param {Fields} described @returns {Fields[]} */
function tablesIn({ tables }) {
  const beside = tables.map((/** @type {Fields} */ { path }) => path.slice(1).join("."));
  return tables.map((/** @type {Fields} */ table) => ({ ...table, beside }));
}

/** The menu of tables. It starts at the one with the richest rows, of a game that has a character here. @param {Screen} screen @param {Fields[]} tables @param {() => void} onchange */
function tablePicker(screen, tables, onchange) {
  const played = screen.table.characters().map(({ system }) => screen.game(system));
  const weight = (/** @type {Fields} */ table) =>
    JSON.stringify(table.type).length * (played.includes(gameOf(table)) ? 1000 : 1);
  const first = tables.reduce((best, table) => (weight(table) > weight(best) ? table : best));
  const byTitle = [...tables].sort((one, other) => one.title.localeCompare(other.title));
  const groups = grouped(byTitle, gameOf).map(({ heading, items }) =>
    h(
      "optgroup",
      { label: heading },
      items.map((table) => h("option", { value: table.path.join("."), selected: table === first }, table.title)),
    ),
  );
  return h("select", { "aria-label": "Table", onchange }, groups);
}

/** A row on one line, with only what differs from a blank one. @param {Fields} table @param {any} row */
function summaryOf(table, row) {
  if (!isRecord(row)) return inWords(row);
  const told = Object.entries(row).filter(([field, value]) => isTelling(value, ownValue(table.type.properties, field)));
  return told
    .map(([field, value]) => (value === true ? spaced(field) : `${spaced(field)}: ${inWords(value)}`))
    .join(" · ");
}
