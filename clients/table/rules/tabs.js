// A row of tabs over one pane.

import { h, render } from "../../parts/dom.js";
import { button, newId } from "../controls.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

/**
 * Tabs that the arrow keys move through. A pane is made anew each time that it is shown.
 * @param {string} label @param {Record<string, () => HTMLElement>} panes @param {string} first
 */
export function tabs(label, panes, first) {
  const [names, id] = [Object.keys(panes), newId()];
  const list = h("div", { class: "rules-tabs", role: "tablist", "aria-label": label });
  const panel = h("div", { class: "rules-panel", role: "tabpanel", id });
  const show = (/** @type {string} */ shown, takesFocus = true) => {
    const onkeydown = (/** @type {KeyboardEvent} */ { key }) =>
      key in STEPS && show(names[(names.indexOf(shown) + STEPS[key] + names.length) % names.length]);
    const tab = (/** @type {string} */ name) =>
      button(name, () => name === shown || show(name), {
        key: name,
        role: "tab",
        tabindex: name === shown ? 0 : -1,
        "aria-selected": name === shown,
        "aria-controls": id,
        onkeydown: (/** @type {KeyboardEvent} */ event) => void onkeydown(event),
      });
    render(list, names.map(tab));
    panel.setAttribute("aria-label", shown);
    panel.replaceChildren(panes[shown]());
    if (takesFocus) /** @type {HTMLElement} */ (list.children[names.indexOf(shown)]).focus();
  };
  show(first, false);
  return { element: h("div", "rules-tabbed", list, panel), show };
}
