// The dialog that changes one row of a table, or adds one.

import { h } from "../../parts/dom.js";
import { ownValue, spaced, titled } from "../../parts/words.js";
import { button } from "../controls.js";
import { inputFor, labelled } from "../forms/fields.js";
import { requestForm } from "../forms/form.js";
import { listInput, textInput } from "../forms/inputs.js";
import { resolved } from "../forms/schema.js";
import { NO_HINTS, isSame } from "./parts.js";
import { changing, dropping, isAdded, isRecord, ownPart, resetting, setBy } from "./row-patches.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Screen } from "./screen.js" */
/** @typedef {(patch: Fields, news: string) => Promise<Fields>} Save Gives the table as it then is. */

const FEW_FIELDS = 6;

/** @param {Screen} screen @param {Fields} table @param {string} name @param {Save} save */
export function openRow(screen, table, name, save) {
  const { input, element } = rowFields(screen, table, table.rows[name]);
  const [before, title] = [input.read(), titled(name)];
  /** @type {[Fields, string] | undefined} */
  let instead;
  const submit = async () => {
    const [other, after] = [instead, input.read()];
    instead = undefined;
    if (other) await save(...other).catch(worded(screen));
    else if (after === undefined) throw new Error("fill it in, or drop the row");
    else if (!isSame(before, after)) {
      const saved = await save(changing(table, name, before, after), `Saved ${title}.`).catch(worded(screen));
      checkEmptied(before, after, saved.rows[name], table.rows[name]);
    }
    dialog.close();
  };
  /** A button that sends another patch through the form, which shows any refusal. @param {string} verb @param {Fields} patch @param {string} news */
  const action = (verb, patch, news, kind = "") => {
    const send = () => {
      instead = [patch, news];
      form.dispatchEvent(new Event("submit", { cancelable: true }));
    };
    return button(verb, send, { class: `small ${kind}` });
  };
  const copy = () => {
    dialog.close();
    openNewRow(screen, table, save, name);
  };
  const isOwn = isAdded(table, name);
  const actions = [
    table.names.length === 0 && button("Make a copy", copy, { class: "small" }),
    ownPart(table, name) && !isOwn && action("Undo my changes", resetting(table, name), `${title} is as it was.`),
    (isOwn || table.false_removes) && action("Drop this row", dropping(table, name), `Dropped ${title}.`, "danger"),
  ];
  const sources = setBy(table, name).filter(({ kind }) => kind !== "campaign");
  const origin = sources.map((each) => `The ${each.kind} ${each.name} sets this row. `).join("");
  const form = requestForm(screen.table, "Save", submit, h("div", "row wrap", actions), element);
  const dialog = screen.openDialog(title, origin && h("p", "hint", `${origin}What you change here wins.`), form);
  dialog.classList.toggle("wide", isLarge(table));
  // The focus would otherwise start on the first of those buttons.
  if (matchMedia("(pointer: fine)").matches) element.querySelector("input")?.focus();
}

/** @param {Screen} screen @param {Fields} table @param {Save} save @param {string} [model] The row to start from. */
export function openNewRow(screen, table, save, model) {
  const source = model === undefined ? undefined : table.rows[model];
  // Two rows cannot share another name.
  const { input, element } = rowFields(screen, table, source?.aliases ? { ...source, aliases: [] } : source);
  /** @type {string[]} */
  const free = table.names.filter((/** @type {string} */ each) => ownValue(table.rows, each) === undefined);
  const name = table.names.length
    ? listInput(
        free.map((each) => [each, titled(each)]),
        undefined,
        "",
      )
    : textInput([{ type: "string" }], "", "", undefined);
  const submit = async () => {
    const key = keyOf(name.read() ?? "");
    const namesOf = (/** @type {[string, any]} */ [each, row]) => [each, ...(row?.aliases ?? [])].map(keyOf);
    const taken = Object.entries(table.rows).find((row) => namesOf(row).includes(key));
    if (taken) throw new Error(`that is already a name of ${spaced(taken[0])}; choose another`);
    const value = input.read() ?? (table.type.type === "object" ? {} : undefined);
    if (!key || value === undefined) throw new Error("give it a name and a value");
    await save(changing(table, key, undefined, value), `Added ${titled(key)}.`).catch(worded(screen));
    dialog.close();
  };
  const form = requestForm(screen.table, "Add", submit, labelled("name", {}, name, true), element);
  const dialog = screen.openDialog(model === undefined ? `Add to ${table.title}` : `Copy of ${titled(model)}`, form);
  dialog.classList.toggle("wide", isLarge(table));
}

/** @param {Fields} table */
function isLarge({ type }) {
  return Object.keys(type.properties ?? {}).length > FEW_FIELDS || typeof type.additionalProperties === "object";
}

/** @param {Screen} screen @param {Fields} table @param {unknown} row */
function rowFields(screen, table, row) {
  const schema = resolved(table.type, table.type.$defs);
  /** @type {Fields} */
  const properties = schema.properties ?? {};
  for (const each of Object.values(properties)) each.description &&= screen.words(each.description);
  // Nothing is folded away, and the fields that most rows use come first, but for lists.
  const uses = (/** @type {string} */ field) =>
    properties[field].type === "array"
      ? -1
      : Object.values(table.rows).filter((each) => isTelling(ownValue(each, field), properties[field])).length;
  const order = Object.keys(properties).sort((one, other) => uses(other) - uses(one));
  const lead = (/** @type {string} */ name) => (name === "row" ? order : undefined);
  /** A field that is named after a table beside this one, as `skill` is, suggests its rows. @param {string} field */
  const suggester = (field) => {
    const name = `${table.path[1]}.${field}s`;
    if (!table.beside.includes(name)) return undefined;
    return async () => Object.keys(await screen.table.catalog.rows(name)).map(spaced);
  };
  const input = inputFor(schema.properties ? "row" : table.title, schema, row, { ...NO_HINTS, lead, suggester });
  return { input, element: input.layout === "group" ? input.element : labelled("value", {}, input, false) };
}

/** Whether a field's value says more than its default does. @param {unknown} value @param {Fields} [schema] */
export function isTelling(value, schema) {
  if (value === undefined || value === null || isSame(value, [])) return false;
  return !isSame(value, schema?.default) || (typeof value === "string" && value !== "");
}

/** A file of rules has no way to write "nothing" over a built-in value. @param {any} before @param {any} after @param {any} saved @param {any} old */
function checkEmptied(before, after, saved, old) {
  const emptied = isRecord(before) ? Object.keys(before).filter((field) => after[field] === undefined) : [];
  const kept = emptied.find((field) => typeof old[field] === "string" && old[field] && saved?.[field] === old[field]);
  if (kept) throw new Error(`saved, but this row cannot do without its ${spaced(kept)}; make a copy that has none`);
}

/** @param {string} name */
function keyOf(name) {
  return name
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, "_");
}

/** @param {Screen} screen @returns {(error: unknown) => never} */
function worded(screen) {
  return (error) => {
    throw screen.reworded(error);
  };
}
