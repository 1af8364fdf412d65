// Small controls that many panels use.

import { h } from "../parts/dom.js";

/** @import { Child, Props } from "../parts/dom.js" */

/** For a field whose text must stay as it is typed. An iPhone would correct "6d+1hd", and curl its quotation marks. */
export const AS_TYPED = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };

let count = 0;

export function newId() {
  return `id-${++count}`;
}

/** @param {Child} words @param {(event: MouseEvent) => unknown} onclick @param {Props} [props] */
export function button(words, onclick, props = {}) {
  return h("button", { type: "button", onclick, ...props }, words);
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field Has the text to copy. */
export function copyButton(field) {
  const copy = async () => {
    field.select();
    // Over plain http on a local network, a page has only the older way.
    const isCopied = await navigator.clipboard?.writeText(field.value).then(
      () => true,
      () => false,
    );
    copier.textContent = isCopied || document.execCommand("copy") ? "Copied" : "Copy it by hand";
  };
  const copier = button("Copy", copy, { class: "primary", "aria-live": "polite" });
  return copier;
}

/** @param {string} title @param {Child[]} children */
export function section(title, ...children) {
  return h("section", { class: "block", key: title }, h("h3", {}, title), ...children);
}

/** @param {string} words @param {boolean} isOn @param {(isOn: boolean) => unknown} change */
export function toggle(words, isOn, change) {
  const props = { class: "switch", role: "switch", "aria-checked": isOn, key: words };
  return button([h("span", "track"), words], () => change(!isOn), props);
}

/** A button that shows whether it is chosen. @param {Child} words @param {boolean} isOn @param {() => unknown} press @param {Props} [props] */
export function chip(words, isOn, press, props = {}) {
  return button(words, press, { class: "chip", "aria-pressed": isOn, key: String(words), ...props });
}

/** A row of chips under a label. @param {string} label @param {Child[]} children */
export function chips(label, ...children) {
  const props = { class: "chips", role: "group", "aria-label": label, key: label };
  return h("div", props, h("span", { class: "chips-label", "aria-hidden": true }, label), ...children);
}

/** A disclosure whose content is not even made until it is opened. @param {Child} summary @param {() => Child} content */
export function folded(summary, content) {
  const details = h("details", { keep: true, key: newId() }, h("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(h("div", {}, content())), { once: true });
  return details;
}

/** @param {[string, string][]} options Each value, and its words. @param {unknown} chosen @param {Props} [props] */
export function select(options, chosen, props = {}) {
  const listed = options.map(([value, words]) => h("option", { value, selected: value === chosen }, words));
  return h("select", props, listed);
}
