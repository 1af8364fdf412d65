// One field of a pack or of a plugin's sheet part, drawn as a counter, a track, a list or text.

import { h } from "../../parts/dom.js";
import { notches } from "../../parts/gauges.js";
import { inWords, isBlank, titled } from "../../parts/words.js";
import { button, toggle } from "../controls.js";
import { act } from "../sending.js";
import { openFieldEditor } from "./field-editor.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Table } from "../table.js" */

const MOST_BOXES = 20;

/** @param {Table} table @param {string} id @param {Fields} field In the shape that `pack.sheet` gives. */
export function fieldView(table, id, field) {
  const { name, title, type, value, editable, isAlone } = field;
  const set = (/** @type {unknown} */ to) => act(table, "character.update", { character: id, [name]: to });
  if (type === "check" && editable) return toggle(title, value, set);
  const edit = () => openFieldEditor(table, id, field);
  const editor = editable && button("Edit", edit, { class: "small", "aria-label": `Edit ${title}` });
  const line = (/** @type {import("../../parts/dom.js").Child[]} */ ...controls) =>
    h("div", { class: "row spread", key: name }, h("span", "field-title", title), h("span", "row", ...controls));
  if ((type === "counter" || type === "track") && typeof value === "number") return line(numberView(field, set, edit));
  if (type === "check") return line(h("b", {}, value ? "Yes" : "No"));
  if (type !== "list" && type !== "text") return line(h("b", {}, plainly(value)), editor);
  const body = !isBlank(value) && (type === "list" ? listView(field) : h("p", "field-text", plainly(value)));
  const none = !body && h("span", "hint", "None");
  if (isAlone) return h("div", { class: "row spread alone", key: name }, body || none, editor);
  return h("div", { key: name }, line(editor || none), body);
}

/** @param {Fields} field @param {(to: number) => unknown} set @param {() => unknown} edit */
function numberView({ title, type, value, min, max, editable }, set, edit) {
  const words = max === null ? String(value) : `${value} / ${max}`;
  const boxes =
    type === "track" &&
    max > 0 &&
    max <= MOST_BOXES &&
    h("span", { "aria-hidden": true }, notches("failed", value, max));
  if (!editable) return [boxes, h("b", {}, words)];
  /** @param {string} sign @param {string} verb @param {number} to */
  const step = (sign, verb, to) => {
    const isPast = to < min || (max !== null && to > max);
    const props = { class: "small", key: verb, "aria-label": `${verb} ${title}`, "aria-disabled": isPast };
    return button(sign, () => isPast || set(to), props);
  };
  const number = button(h("b", {}, words), edit, { class: "small quiet", "aria-label": `${title}: ${words}. Edit` });
  return [boxes, step("−", "Lower", value - 1), number, step("+", "Raise", value + 1)];
}

/** @param {Fields} field */
function listView({ value, columns }) {
  if (Array.isArray(value) || typeof value !== "object") return h("p", "field-text", plainly(value));
  const cells = (/** @type {Fields} */ entry) =>
    columns
      .filter((/** @type {Fields} */ { name }) => !isBlank(entry[name]))
      .map((/** @type {Fields} */ { name, title }) => (columns.length > 1 ? `${title}: ` : "") + plainly(entry[name]))
      .join(" · ");
  const rows = Object.entries(value).map(([name, entry]) =>
    h("div", {}, h("dt", {}, titled(name)), h("dd", {}, columns.length ? cells(entry) : plainly(entry))),
  );
  return rows.length > 0 && h("dl", columns.length ? "field-list wide" : "field-list", rows);
}

/** Text is somebody's own words, and stays as it is. @param {unknown} value */
function plainly(value) {
  return typeof value === "string" ? value : value === null ? "–" : inWords(value);
}
