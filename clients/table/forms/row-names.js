// A field for the name of a table's row. A name that matches none gets the nearest one offered, or a new row.

import { h, render } from "../../parts/dom.js";
import { inWords, titled } from "../../parts/words.js";
import { button, select } from "../controls.js";
import { inPlainWords } from "../notices.js";
import { textInput } from "./inputs.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Table } from "../table.js" */

/** The least share of their pairs of letters that two names have in common, for one to be offered as the other. */
const ALIKE = 0.5;

/** A name as the server matches it. @param {string} name */
function keyOf(name) {
  return name
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, "_");
}

/** The row that a name, or one of its other names, stands for. @param {Fields} rows @param {string} name */
export function rowNamed(rows, name) {
  const isNamed = (/** @type {string} */ row) => [row, ...(rows[row]?.aliases ?? [])].map(keyOf).includes(keyOf(name));
  return Object.keys(rows).find(isNamed);
}

/** @param {Fields} rows @param {string} name @param {Record<string, string>} synonyms @returns {string | undefined} */
function nearestRow(rows, name, synonyms) {
  const words = [keyOf(name), ...keyOf(name).split("_")];
  const rowCalled = (/** @type {string} */ word) =>
    Object.keys(synonyms).find((row) => synonyms[row].split(" ").includes(word));
  const meant = words.map(rowCalled).find((row) => row && Object.hasOwn(rows, row));
  const pairsIn = (/** @type {string} */ text) => new Set([...`_${text}`].map((letter, at) => letter + `${text}_`[at]));
  const typed = pairsIn(keyOf(name));
  const likeness = (/** @type {string} */ row) => {
    const pairs = pairsIn(row);
    return (2 * [...pairs].filter((pair) => typed.has(pair)).length) / (pairs.size + typed.size);
  };
  const [closest] = Object.keys(rows).sort((one, other) => likeness(other) - likeness(one));
  const begun = Object.keys(rows).find((row) => row.startsWith(`${keyOf(name)}_`));
  return meant ?? begun ?? (closest && likeness(closest) >= ALIKE ? closest : undefined);
}

/**
 * @param {Table} table @param {string} source The table's name. @param {string | undefined} value
 * @param {{ synonyms: Record<string, string>, isFree: boolean }} options A free name needs no row, as a skill's does not.
 * @returns {import("./inputs.js").Input}
 */
export function rowNameInput(table, source, value, { synonyms, isFree }) {
  const suggest = async () => Object.keys(await table.catalog.rows(source)).map(inWords);
  const { element, read } = textInput([{ type: "string" }], value && inWords(value), "Name", suggest);
  const field = /** @type {HTMLInputElement} */ (element.querySelector("input"));
  const advice = h("div", { class: "advice row wrap", role: "status" });
  const use = (/** @type {string} */ name) => {
    field.value = inWords(name);
    field.dispatchEvent(new Event("input", { bubbles: true }));
    field.dispatchEvent(new Event("change", { bubbles: true }));
    field.focus();
  };
  const advise = async () => {
    const rows = await table.catalog.rows(source);
    const name = field.value.trim();
    const isKnown = name.length < 3 || !Object.keys(rows).length || rowNamed(rows, name) || keyOf(name) === value;
    const nearest = isKnown ? undefined : nearestRow(rows, name, synonyms);
    // The browser then brings the field into view if the form is sent as it is.
    field.setCustomValidity(isKnown || isFree ? "" : "Pick one that this campaign has, or add it.");
    if (isKnown || (isFree && !nearest)) return render(advice);
    const words = isFree
      ? `The rules know no “${name}”, though you can keep it.`
      : `There is no “${name}” in this campaign.`;
    advice.replaceChildren(
      h("p", "warning", words),
      nearest ? button(`Use ${titled(nearest)}`, () => use(nearest), { class: "small" }) : "",
      isFree ? "" : newRow(table, source, rows, name, nearest, advise),
    );
  };
  field.addEventListener("input", advise);
  return { element: h("div", "rows-tight", element, advice), read };
}

/** The controls that add a row, as a copy of another. @param {Table} table @param {string} source @param {Fields} rows @param {string} name @param {string | undefined} nearest @param {() => unknown} done */
function newRow(table, source, rows, name, nearest, done) {
  if (!table.catalog.has("campaign.configure")) return h("p", "hint", "Your GM can add it.");
  const names = Object.keys(rows).map((row) => /** @type {[string, string]} */ ([row, titled(row)]));
  const like = select(names, nearest, { "aria-label": "The row to start from" });
  const add = async () => {
    const columns = Object.entries(rows[like.value]).filter(([column, cell]) => column !== "aliases" && cell !== null);
    const [group, key] = source.split(".");
    try {
      await table.call("campaign.configure", {
        settings: { [group]: { [key]: { [keyOf(name)]: Object.fromEntries(columns) } } },
      });
      await table.catalog.load();
      done();
    } catch (error) {
      controls.append(h("p", "form-fault", inPlainWords(table, error)));
    }
  };
  const controls = h(
    "div",
    "row wrap",
    button(`Add ${name}`, add, { class: "small" }),
    h("span", "hint", "as a copy of"),
    like,
  );
  return controls;
}
