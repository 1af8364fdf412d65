// Editing one field of a pack or of a plugin's sheet part.

import { isBlank } from "../../parts/words.js";
import { openDialog } from "../dialog.js";
import { draftOf } from "../forms/drafts.js";
import { objectInput } from "../forms/fields.js";
import { requestForm } from "../forms/form.js";
import { difference } from "../gm/patches.js";
import { send } from "../sending.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Schema } from "../forms/schema.js" */
/** @import { Table } from "../table.js" */

/** @type {Record<string, Schema>} */
const SCHEMAS = {
  counter: { type: "integer" },
  track: { type: "integer" },
  number: { type: "number" },
  text: { type: "string" },
  check: { type: "boolean", default: false },
  names: { type: "array", items: { type: "string" } },
};

/** @param {Table} table @param {string} id @param {Fields} field As `pack.sheet` gives it, or with a `schema` of its own. */
export function openFieldEditor(table, id, field) {
  /** @type {Fields[]} */
  const columns = field.columns?.filter((/** @type {Fields} */ { type }) => type !== "derived") ?? [];
  const choices = (/** @type {string} */ name) => columns.find((each) => each.name === name)?.choices ?? [];
  const inputOf = (/** @type {Fields} */ given) =>
    objectInput(
      "",
      { properties: { [field.name]: { ...(field.schema ?? schemaOf(field, columns)), "x-label": field.title } } },
      given,
      {
        special: () => undefined,
        suggester: (name) => (choices(name).length ? async () => choices(name) : undefined),
        lead: () => [field.name, ...columns.map((each) => each.name), ...Object.keys(field.value ?? {})],
      },
    );
  const current = inputOf({ [field.name]: field.value });
  const before = current.read();
  // A draft is only taken up if nobody has changed the field since, so it cannot write over them.
  const draft = draftOf(table, "field", id, field.name);
  const isFresh = draft.saved && JSON.stringify(draft.saved.before) === JSON.stringify(before);
  const input = isFresh ? inputOf(draft.saved?.typed) : current;
  const submit = async () => {
    const blank = field.type === "text" ? { [field.name]: "" } : {};
    const changes = difference({ ...blank, ...before }, { ...blank, ...input.read() });
    if (!isBlank(Object.keys(changes))) await send(table, "character.update", { ...changes, character: id });
    draft.discard();
    dialog.close();
  };
  const form = requestForm(table, "Save", submit, input.element);
  form.addEventListener("input", () => draft.save({ before, typed: input.read() }));
  const dialog = openDialog(`${table.character(id)?.name}: ${field.title}`, form);
}

/** @param {Fields} field @param {Fields[]} columns @returns {Schema} */
function schemaOf({ type, of, value }, columns) {
  if (type !== "list") return SCHEMAS[type];
  const cells = columns.map(({ name, title, type }) => [name, { ...SCHEMAS[type], "x-label": title }]);
  const entry = cells.length ? { type: "object", properties: Object.fromEntries(cells) } : SCHEMAS.counter;
  // The entries of such a list come and go with the powers, or whatever it is of.
  if (of) return { type: "object", properties: Object.fromEntries(Object.keys(value).map((name) => [name, entry])) };
  return { type: "object", additionalProperties: entry };
}
