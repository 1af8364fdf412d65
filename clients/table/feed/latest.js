// The newest entry. A screen reader speaks it, and a phone shows it over whichever tab is open.

import { h } from "../../parts/dom.js";
import { entryView } from "./entry.js";

const SHOWN_MS = 5000;
const READING_MS_A_LETTER = 40;
const MOST_SPOKEN = 5;

/** @param {import("../table.js").Table} table */
export function latest(table) {
  const spoken = h("div", { class: "unseen", role: "log", "aria-label": "Latest entries" });
  // The feed has the same for a keyboard and a screen reader.
  const shown = h("div", {
    class: "latest",
    "aria-hidden": true,
    tabindex: -1,
    onclick: () => shown.replaceChildren(),
    // Whoever scrolls it is reading it.
    onscroll: () => shown.scrollTop && clearTimeout(timer),
  });
  /** @type {import("../../js/types.js").Entry[]} */
  let waiting = [];
  let timer = 0;
  const draw = () => {
    const entry = waiting.at(-1);
    if (!entry) return;
    spoken.append(...waiting.map(({ events }) => h("p", {}, events.map((event) => event.text).join(" "))));
    while (spoken.children.length > MOST_SPOKEN) spoken.firstChild?.remove();
    shown.replaceChildren(entryView(table, { ...entry, trace: [] }));
    shown.scrollTo(0, 0);
    waiting = [];
    clearTimeout(timer);
    timer = setTimeout(
      () => shown.replaceChildren(),
      SHOWN_MS + READING_MS_A_LETTER * (shown.textContent ?? "").length,
    );
  };
  table.follow((entry, isLive) => {
    if (!entry) {
      waiting = [];
      spoken.replaceChildren();
      shown.replaceChildren();
    } else if (isLive && entry.events.length) {
      if (!waiting.length) requestAnimationFrame(draw);
      waiting = [...waiting, entry].slice(-MOST_SPOKEN);
    }
  });
  return [spoken, shown];
}
