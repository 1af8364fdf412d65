// A number as a bar, or as a row of notches.

import { h } from "./dom.js";

/** @param {string} name @param {number} value @param {number} of The value at which the bar is full. */
export function meter(name, value, of) {
  return h(
    "div",
    { class: "meter", key: name, style: { "--share": Math.min(value / (of || 1), 1) } },
    h("span", "meter-name", name),
    h("span", "meter-bar"),
    h("span", "meter-value", h("b", {}, value), ` / ${of}`),
  );
}

/** @param {string} kind @param {number} marked @param {number} length */
export function notches(kind, marked, length) {
  const marks = Array.from({ length: Math.max(length, marked) }, (_, at) =>
    h("span", at < marked ? "notch on" : "notch"),
  );
  return h("span", `notches ${kind}`, marks);
}
