// A box of text with numbered lines, which can show a mistake at its line.

import { h } from "../../parts/dom.js";
import { AS_TYPED } from "../controls.js";

/**
 * The textarea lies over an unseen copy of its lines, which wraps alike and carries the numbers and the mistake.
 * @param {string} label @param {string} text @param {() => void} onchange
 */
export function textBox(label, text, onchange) {
  const lines = h("div", { class: "rules-lines", "aria-hidden": true });
  const area = h("textarea", { "aria-label": label, ...AS_TYPED });
  const copy = () => {
    const wanted = area.value.split("\n");
    while (lines.children.length > wanted.length) lines.lastElementChild?.remove();
    for (const [at, line] of wanted.entries()) {
      const element = lines.children[at] ?? lines.appendChild(h("div"));
      if (element.textContent !== line) element.textContent = line;
    }
  };
  /** Mark one line, counted from 1, or none. @param {number | null} [line] @param {string} [words] */
  const mark = (line, words = "") => {
    lines.querySelector("[data-mistake]")?.removeAttribute("data-mistake");
    if (line) (lines.children[line - 1] ?? lines.lastElementChild).setAttribute("data-mistake", words);
    area.setAttribute("aria-invalid", String(Boolean(line)));
  };
  area.oninput = () => {
    copy();
    mark();
    onchange();
  };
  area.value = text;
  copy();
  const element = h("div", "rules-text", h("div", {}, lines, area));
  /** Scroll the box, and nothing around it, to a line. @param {number} line */
  const reveal = (line) => {
    const found = /** @type {HTMLElement} */ (lines.children[line - 1] ?? lines.lastElementChild);
    element.scrollTop = found.offsetTop - element.clientHeight / 3;
  };
  return {
    element,
    mark,
    reveal,
    read: () => area.value,
    /** @param {string} changed */
    write(changed) {
      area.value = changed;
      area.dispatchEvent(new Event("input"));
    },
    /** Put the caret at the end of a line. @param {number} line */
    goTo(line) {
      const at = area.value.split("\n", line).join("\n").length;
      area.setSelectionRange(at, at);
      area.focus({ preventScroll: true });
      reveal(line);
      element.scrollIntoView({ block: "nearest" });
    },
  };
}
