// Controls for the things in the server's vocabulary of rules, and for their values.

import { h } from "../../parts/dom.js";
import { titled } from "../../parts/words.js";
import { AS_TYPED, newId } from "../controls.js";
import { grouped } from "./parts.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Screen } from "./screen.js" */

/**
 * A menu of any items, under their headings if they have some.
 * @template T
 * @param {string} label @param {T[]} items @param {(item: T) => string} wordsOf
 * @param {{ headingOf?: (item: T) => string, blank?: string, chosen?: T }} [options] `blank` is the words for no choice.
 */
export function menu(label, items, wordsOf, { headingOf = () => "", blank, chosen } = {}) {
  const option = (/** @type {T} */ item) =>
    h("option", { value: items.indexOf(item), selected: item === chosen }, wordsOf(item));
  const groups = grouped(items, headingOf).map(({ heading, items: under }) =>
    heading ? h("optgroup", { label: heading }, under.map(option)) : under.map(option),
  );
  const element = h(
    "select",
    { "aria-label": label },
    blank !== undefined && h("option", { value: "" }, blank),
    groups,
  );
  /** Undefined while it is blank. */
  const read = () => /** @type {T} */ (element.value ? items[Number(element.value)] : undefined);
  return { element, read };
}

/**
 * A control for a thing's value: a number, one of its known values, or typed text. A blank one reads as undefined.
 * @param {Screen} screen @param {string} label @param {Fields} thing
 * @returns {{ element: HTMLElement, read: () => any }}
 */
export function valueInput(screen, label, { type, choices, is_open: isOpen }) {
  if (type === "truth") return menu(label, [true, false], (each) => (each ? "Yes" : "No"), { blank: "" });
  const isNumber = type === "number";
  const typed = h("input", {
    "aria-label": label,
    type: isNumber ? "number" : "text",
    step: isNumber && "any",
    ...AS_TYPED,
  });
  const readTyped = () => (typed.value.trim() === "" ? undefined : isNumber ? Number(typed.value) : typed.value.trim());
  if (isNumber || !choices.length) return { element: typed, read: readTyped };
  const other = Symbol();
  const wordsOf = (/** @type {any} */ each) =>
    each === other ? "Something else…" : titled(screen.words(String(each)));
  const known = menu(label, isOpen ? [...choices, other] : choices, wordsOf, { blank: "" });
  typed.hidden = true;
  typed.setAttribute("aria-label", `${label}, typed`);
  known.element.onchange = () => void (typed.hidden = known.read() !== other);
  return {
    element: h("div", "rules-value", known.element, typed),
    read: () => (known.read() === other ? readTyped() : known.read()),
  };
}

/** A control under its visible label. @param {string} label @param {HTMLElement} element */
export function field(label, element) {
  const control = element.querySelector("select, input") ?? element;
  control.id = newId();
  control.removeAttribute("aria-label");
  return h("div", "field", h("label", { for: control.id }, label), element);
}
