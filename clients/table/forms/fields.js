// A control for any JSON schema, so that a plugin's methods and sheet fields need no JavaScript.

import { classes, h } from "../../parts/dom.js";
import { inWords, isBlank, ownValue, titled } from "../../parts/words.js";
import { button, newId } from "../controls.js";
import { jsonInput, listInput, longTextInput, textInput, tickInput, ticksInput, worded } from "./inputs.js";
import { formsOf, isListOfNumbers, listedValues, valuesOf } from "./schema.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Input } from "./inputs.js" */
/** @import { Schema } from "./schema.js" */
/**
 * What a form knows beyond its schema.
 * @typedef {object} Hints
 * @property {(name: string, schema: Schema, value: any) => Input | undefined} special A better control for a name.
 * @property {(name: string) => (() => Promise<string[]>) | undefined} suggester
 * @property {(name: string, values: Fields) => string[] | undefined} lead The fields of an object to show first.
 * @property {(name: string, value: any, isFree: boolean) => Input | undefined} [namer] A control for a row's name.
 * @property {(key: any, among: unknown[]) => string | undefined} [renamed] The campaign's name for a field or an option.
 */

const MOST_UNFOLDED = 7;
const LONG_TEXT = 5000;
const LABELS = /** @type {Fields} */ ({
  lar: "LAR",
  har: "HAR",
  id: "Id",
  color: "Colour",
  armor: "Armour",
  also: "More actions",
  dice: "Dice",
  owner: "Played by",
  visibility: "Who sees it",
});

/** @param {string} name @param {Schema} schema @param {any} value @param {Hints} hints @returns {Input} */
export function inputFor(name, schema, value, hints) {
  const special = hints.special(name, schema, value);
  if (special) return special;
  const forms = formsOf(schema);
  const values = listedValues(forms);
  if (values && forms[0].type === "boolean" && forms.length === 1 && schema.default !== null)
    return tickInput(value, schema.default);
  if (values) {
    // The default is the blank, unless it has to be told from a value that was given.
    const others = values.filter((each) => each !== schema.default || each === value);
    return listInput(
      others.map((each) => [each, hints.renamed?.(each, values) ?? inWords(each)]),
      value,
      isBlank(schema.default) || value === schema.default ? "" : inWords(schema.default),
    );
  }
  const list = forms.find((form) => form.type === "array" && !isListOfNumbers(form));
  if (list?.items) {
    const options = listedValues(formsOf(list.items));
    return options ? ticksInput(worded(options), value ?? schema.default) : rowsInput(name, list.items, value, hints);
  }
  if (forms.length === 1 && forms[0].maxLength >= LONG_TEXT) return longTextInput(value);
  const suggest = hints.suggester(name);
  const object = forms.find((form) => form.type === "object");
  // A row's name is enough, unless the value already says more.
  const isNamed = suggest && forms.some((form) => form.type === "string") && !object?.properties?.name;
  if (object?.properties && !isNamed) return objectInput(name, object, value, hints);
  if (typeof object?.additionalProperties === "object")
    return rowsInput(name, object.additionalProperties, value, hints, true);
  if (list || (object && !isNamed) || forms.some((form) => !form.type)) return jsonInput(value);
  const words = forms.flatMap(valuesOf).map(String);
  return textInput(
    forms,
    suggest && typeof value === "string" ? inWords(value) : value,
    schema.default,
    suggest ?? (words.length ? async () => words : undefined),
  );
}

/** @param {string} name @param {Schema} schema @param {any} value @param {Hints} hints @returns {Input} */
export function objectInput(name, schema, value, hints) {
  const given = value && typeof value === "object" ? value : {};
  const required = schema.required ?? [];
  const fields = Object.entries(schema.properties).map(([field, each]) => {
    const input = inputFor(field, each, ownValue(given, field) ?? undefined, hints);
    const named = { "x-label": hints.renamed?.(field, Object.keys(schema.properties)), ...each };
    // An inner object may be optional or folded away, and a browser would then refuse the form without a word.
    return { field, input, element: labelled(field, named, input, !name && required.includes(field)) };
  });
  const values = () =>
    Object.fromEntries(fields.map(({ field, input }) => [field, input.read()]).filter(([, it]) => it !== undefined));
  const first = h("div", "form-grid");
  const rest = h("div", "form-grid");
  const more = h("details", "more", h("summary", {}, "More"), rest);
  const arrange = () => {
    const usual = fields.slice(0, fields.length > MOST_UNFOLDED ? 4 : undefined).map(({ field }) => field);
    const lead = [...(hints.lead(name, values()) ?? usual), ...required];
    const place = (/** @type {string} */ field) => (lead.includes(field) ? lead.indexOf(field) : lead.length);
    for (const { field, element } of [...fields].sort((one, other) => place(one.field) - place(other.field))) {
      const box = lead.includes(field) ? first : rest;
      if (element.parentNode !== box) box.append(element);
    }
    more.hidden = !rest.children.length;
  };
  arrange();
  const blanks = fields.filter(({ field, input }) => required.includes(field) && "blank" in input);
  const blank = Object.fromEntries(blanks.map(({ field, input }) => [field, input.blank]));
  const read = () => (name && isBlank(values()) ? undefined : { ...blank, ...values() });
  return { element: h("div", { class: "object", onchange: arrange }, first, more), read, blank, layout: "group" };
}

/**
 * A list or, if `isKeyed`, an object whose keys are the user's own.
 * @param {string} name @param {Schema} item @param {any} value @param {Hints} hints @returns {Input}
 */
function rowsInput(name, item, value, hints, isKeyed = false) {
  /** @type {Set<{ key: Input | false, input: Input }>} */
  const rows = new Set();
  const list = h("div", "rows");
  const edited = () => list.dispatchEvent(new Event("input", { bubbles: true }));
  const add = (/** @type {string} */ text, /** @type {any} */ each) => {
    const key =
      isKeyed &&
      (hints.namer?.(name, text, true) ??
        textInput(
          [{ type: "string" }],
          hints.suggester(name) && text ? inWords(text) : text,
          "Name",
          hints.suggester(name),
        ));
    // Suggestions go to a row's own name, and not to every text in it.
    const suggester = (/** @type {string} */ field) => hints.suggester(field === "name" ? name : field);
    const inner = isKeyed ? `${name} row` : name;
    const row = { key, input: inputFor(inner, item, each, { ...hints, suggester }) };
    const remove = () => {
      rows.delete(row);
      element.remove();
      adder.focus();
      edited();
    };
    if (key) controlOf(key).setAttribute("aria-label", `Name, in ${name}`);
    if (row.input.layout !== "group") controlOf(row.input).setAttribute("aria-label", `Value, in ${name}`);
    const remover = button("×", remove, { class: "quiet close", "aria-label": `Remove from ${name}` });
    const element = h("div", classes("list-row", isKeyed && "keyed"), key && key.element, row.input.element, remover);
    rows.add(row);
    list.append(element);
    return element;
  };
  const more = () => /** @type {HTMLElement | null} */ (add("", undefined).querySelector("input, select"))?.focus();
  const adder = button("+ Add", more, { class: "small", "aria-label": `Add to ${name}` });
  if (value && typeof value === "object") for (const [key, each] of Object.entries(value)) add(key, each);
  const read = () => {
    const pairs = [...rows].map(({ key, input }) => [key ? key.read() : undefined, input.read()]);
    const filled = pairs.filter((pair) => pair.some((each) => each !== undefined));
    if (!filled.length && isBlank(value)) return undefined;
    return isKeyed
      ? Object.fromEntries(filled.map(([key, each]) => [key ?? "", each ?? {}]))
      : filled.map(([, each]) => each);
  };
  return { element: h("div", {}, list, adder), read, blank: isKeyed ? {} : [], layout: "group" };
}

/** @param {string} name @param {Schema} schema @param {Input} input @param {boolean} isRequired */
export function labelled(name, schema, input, isRequired) {
  const words = schema["x-label"] ?? ownValue(LABELS, name) ?? titled(name);
  const hint = schema.description && h("small", { class: "hint", id: newId() }, firstSentence(schema.description));
  if (input.layout === "group") return h("fieldset", "field", h("legend", {}, words), input.element, hint);
  const control = controlOf(input);
  control.id = newId();
  if (hint) control.setAttribute("aria-describedby", hint.id);
  if (isRequired && !input.layout) control.setAttribute("required", "");
  return h("div", classes("field", input.layout), h("label", { for: control.id }, words), input.element, hint);
}

/** What a description says for people. Any more is for programmers. @param {string} description */
export function firstSentence(description) {
  return description.replaceAll("`", "").split(/(?<=\.)\s+(?=[A-Z])/)[0];
}

/** @param {Input} input */
function controlOf({ element }) {
  return element.querySelector("input, select") ?? element;
}
