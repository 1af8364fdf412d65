// Controls for single values. None of them judges a value: what cannot be read goes as typed, and the server says why.

import { h, render } from "../../parts/dom.js";
import { inWords } from "../../parts/words.js";
import { AS_TYPED, newId, select } from "../controls.js";
import { isListOfNumbers, isNumeric } from "./schema.js";

/** @import { Schema } from "./schema.js" */
/**
 * @typedef {object} Input
 * @property {HTMLElement} element
 * @property {() => any} read Gives undefined while it is blank.
 * @property {any} [blank] What a blank means where a value is required, such as an empty list.
 * @property {"tick" | "group"} [layout] A group has several controls.
 */

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)$/;

/** @param {string} text */
export function numbersIn(text) {
  const words = text.split(/[\s,;]+/).filter(Boolean);
  return words.map((word) => (NUMBER.test(word) ? Number(word) : word));
}

/**
 * @param {Schema[]} forms @param {any} value @param {any} fallback What the server takes a blank for.
 * @param {(() => Promise<string[]>) | undefined} suggest
 * @returns {Input}
 */
export function textInput(forms, value, fallback, suggest) {
  const shown = (/** @type {any} */ it) => (Array.isArray(it) ? it.join(" ") : String(it ?? ""));
  const isCount = forms.every((form) => isNumeric(form) && form.minimum >= 0);
  const { minimum, maximum } = forms.length === 1 ? forms[0] : {};
  const range = maximum <= 100 && minimum !== undefined ? `${minimum} to ${maximum}` : "";
  const list = suggest && h("datalist", { id: newId() });
  const input = h("input", {
    value: shown(value),
    placeholder: shown(fallback) || range,
    inputmode: isCount ? "decimal" : null,
    list: list?.id,
    ...AS_TYPED,
  });
  // On focus, since they can depend on other fields.
  if (list)
    input.onfocus = async () =>
      render(
        list,
        (await suggest()).map((name) => h("option", { value: name })),
      );
  const read = () => {
    const text = input.value.trim();
    if (!text) return undefined;
    if (forms.some(isListOfNumbers) && /^[\d+.-]/.test(text)) return numbersIn(text);
    const number = forms.every(isNumeric) ? text.replace(/\s*%$/, "") : text;
    return forms.some(isNumeric) && NUMBER.test(number) ? Number(number) : text;
  };
  return { element: h("span", "text-input", input, list), read };
}

/** @param {[any, string][]} options @param {any} value @param {string} blank The words for no choice. @returns {Input} */
export function listInput(options, value, blank) {
  const words = options.map(([, text], at) => /** @type {[string, string]} */ ([String(at), text]));
  const element = select([["", blank], ...words], String(options.findIndex(([each]) => each === value)));
  return { element, read: () => (element.value ? options[Number(element.value)][0] : undefined) };
}

/** @param {any} value @param {boolean | undefined} fallback @returns {Input} */
export function tickInput(value, fallback) {
  const element = h("input", { type: "checkbox", checked: value ?? fallback });
  const read = () => (value === undefined && element.checked === Boolean(fallback) ? undefined : element.checked);
  return { element, read, blank: false, layout: "tick" };
}

/** Any number of some options. @param {[any, string][]} options @param {any} value @returns {Input} */
export function ticksInput(options, value) {
  const ticks = options.map(([each]) =>
    h("input", { type: "checkbox", checked: Array.isArray(value) && value.includes(each) }),
  );
  const read = () => {
    const chosen = options.filter((_, at) => ticks[at].checked).map(([each]) => each);
    return chosen.length || value?.length ? chosen : undefined;
  };
  const labels = ticks.map((tick, at) => h("label", "chip", tick, options[at][1]));
  return { element: h("div", "row wrap", labels), read, blank: [], layout: "group" };
}

/** One of a few options, each a tap away. @param {[any, string][]} options @param {any} value @returns {Input} */
export function pickInput(options, value) {
  const name = newId();
  const radios = options.map(([each]) => h("input", { type: "radio", name, checked: each === value }));
  const labels = radios.map((radio, at) => h("label", "chip", radio, options[at][1]));
  const read = () => options[radios.findIndex((radio) => radio.checked)]?.[0];
  return { element: h("div", "row wrap", labels), read, layout: "group" };
}

/** For text of several lines. @param {string | undefined} value @returns {Input} */
export function longTextInput(value) {
  const element = h("textarea", { rows: 10 });
  element.value = value ?? "";
  return { element, read: () => (element.value.trim() ? element.value : undefined) };
}

/** For a value of no stated shape. @param {any} value @returns {Input} */
export function jsonInput(value) {
  const element = h("textarea", { rows: 2, placeholder: "Text, a number or JSON", ...AS_TYPED });
  element.value = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  const read = () => {
    try {
      return JSON.parse(element.value);
    } catch {
      return element.value.trim() || undefined;
    }
  };
  return { element, read };
}

/** @param {any[]} values @returns {[any, string][]} */
export function worded(values) {
  return values.map((value) => [value, inWords(value)]);
}
