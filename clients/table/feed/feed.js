// The log, newest first. Only a window of it is in the page, however long the evening.

import { h, render } from "../../parts/dom.js";
import { button } from "../controls.js";
import { takesBack, undoneAmong } from "../recent.js";
import { act } from "../sending.js";
import { tipFor } from "../tips.js";
import { entryView } from "./entry.js";
import { rewind, undo } from "./undoing.js";

/** @import { Entry } from "../../js/types.js" */
/** @import { Table } from "../table.js" */

const PAGE = 40;
const USUAL = 120;
/** While someone reads back, the window may grow to this. */
const MOST = 1000;
const NEWEST = Number.MAX_SAFE_INTEGER;

export class Feed {
  /** Oldest first. A card is made only when it is first drawn. @type {{ entry: Entry, card?: HTMLElement }[]} */
  #rows = [];
  #list = h("div", "entries");
  #older = button("Earlier entries", () => this.#load(this.#rows[0]?.entry.seq ?? NEWEST), { hidden: true });
  #empty = h("p", { class: "hint", hidden: true }, "Nothing has happened yet.");
  #tip = h("div", "stack");
  #isDue = false;
  #era = 0;
  #table;
  element = h(
    "section",
    { class: "feed", "aria-label": "Feed", tabindex: 0 },
    this.#tip,
    this.#list,
    this.#empty,
    this.#older,
  );

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    table.follow((entry) => (entry ? this.#add(entry) : this.#restart()));
    this.#restart();
    table.watch(() => this.#explain());
  }

  /** Explain any new word in the newest entry. */
  #explain() {
    const sentences = this.#rows.at(-1)?.entry.events.map(({ text }) => text) ?? [];
    render(this.#tip, tipFor(this.#table, sentences.join(" ")));
  }

  #restart() {
    this.#era++;
    this.#rows = [];
    this.#list.replaceChildren();
    this.#load(NEWEST);
  }

  /** @param {number} before @returns {Promise<void>} */
  async #load(before) {
    const era = this.#era;
    const page = await this.#table.read("log.read", { before, limit: PAGE }).catch(() => ({ entries: [], more: true }));
    if (era !== this.#era) return;
    const oldest = this.#rows[0]?.entry.seq ?? NEWEST;
    // The window has moved on meanwhile, and this page would leave a gap.
    if (oldest > before) return this.#load(oldest);
    /** @type {Entry[]} */
    const entries = page.entries;
    this.#rows.unshift(...entries.filter((entry) => entry.seq < oldest).map((entry) => ({ entry })));
    this.#older.hidden = !page.more;
    this.#draw();
  }

  /** @param {Entry} entry */
  #add(entry) {
    if (entry.seq <= (this.#rows.at(-1)?.entry.seq ?? 0)) return;
    this.#rows.push({ entry });
    if (this.#rows.length > MOST) this.#trim(MOST);
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      if (this.element.scrollTop < this.element.clientHeight || !this.element.clientHeight) this.#trim(USUAL);
      this.#draw();
    });
  }

  /** @param {number} kept */
  #trim(kept) {
    for (const { card } of this.#rows.splice(0, Math.max(this.#rows.length - kept, 0))) {
      card?.remove();
      this.#older.hidden = false;
    }
  }

  #draw() {
    const undone = undoneAmong(this.#entries());
    /** @type {HTMLElement | undefined} */
    let newer;
    for (const row of [...this.#rows].reverse()) {
      const { seq, events } = row.entry;
      if (!events.length && !row.entry.method) continue;
      if (!row.card) {
        row.card = entryView(this.#table, told(row.entry), this.#controls(row.entry));
        if (newer) newer.after(row.card);
        else this.#list.prepend(row.card);
      }
      row.card.classList.toggle("undone", undone.has(seq));
      newer = row.card;
    }
    this.#empty.hidden = Boolean(newer);
    this.#explain();
  }

  #entries = () => this.#rows.map(({ entry }) => entry);

  /** @param {Entry} entry */
  #controls(entry) {
    const [table, { seq, seat, revealable }] = [this.#table, entry];
    const small = (/** @type {string} */ words, /** @type {() => unknown} */ run) =>
      button(words, run, { class: "quiet small", "aria-label": `${words}, entry ${seq}` });
    const mayTakeBack = (/** @type {string} */ method) => seat !== "kernel" && table.catalog.has(method);
    return h(
      "div",
      "entry-controls",
      table.games.flatMap((game) => game.entryControls?.(table, entry) ?? []).map(([words, run]) => small(words, run)),
      revealable && table.catalog.has("log.reveal") && small("Reveal", () => act(table, "log.reveal", { seq })),
      mayTakeBack("log.undo") && small(takesBack(entry) ? "Redo" : "Undo", () => undo(table, entry, this.#entries)),
      mayTakeBack("log.rewind") && small("Rewind to here", () => rewind(table, seq, this.#entries)),
    );
  }
}

/** A GM also gets entries that have no events, and may want to undo them. @param {Entry} entry @returns {Entry} */
function told(entry) {
  return entry.events.length ? entry : { ...entry, events: [{ type: entry.method ?? "", data: {}, text: "" }] };
}
