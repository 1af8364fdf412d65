// The texts of packs that have been changed and not saved. They outlast closing the screen, and reloading the page.

import { ownValue } from "../../parts/words.js";
import { draftOf } from "../forms/drafts.js";

export class Drafts {
  #store;
  /** @type {Record<string, string>} */
  #texts;
  /** @type {string | undefined} */
  #open;

  /** @param {import("../table.js").Table} table */
  constructor(table) {
    this.#store = draftOf(table, "packs");
    this.#texts = this.#store.saved?.texts ?? {};
    this.#open = this.#store.saved?.open;
  }

  get names() {
    return Object.keys(this.#texts);
  }

  /** The pack that is in the editor. */
  get open() {
    return this.#open;
  }

  set open(name) {
    this.#open = name;
    this.#store.save({ texts: this.#texts, open: name });
  }

  /** @param {string} name @returns {string | undefined} */
  text(name) {
    return ownValue(this.#texts, name);
  }

  /** Keep a pack's text or, given none, forget it. @param {string} name @param {string} [text] */
  keep(name, text) {
    const others = Object.entries(this.#texts).filter(([each]) => each !== name);
    this.#texts = Object.fromEntries(text === undefined ? others : [...others, [name, text]]);
    this.#store.save({ texts: this.#texts, open: this.#open });
  }
}
