// Asks the bridge for what no document holds: how sheets describe themselves, and packs' fields as worked out.
// An answer is about the present, so it becomes a document of the overlay's own and waits out the delay like any other.

import { isOfPack } from "../parts/characters.js";

/** @import { Client, Documents } from "../js/index.js" */
/** @import { Change, Fields } from "../js/types.js" */

// The bridge sends no kind that starts with an underscore.
const SYSTEMS = "_systems";
const PACK_FIELDS = "_pack_fields";

/** The answer of `character.systems`. @param {Documents} documents @returns {Fields} */
export function systemsIn(documents) {
  return documents.get(SYSTEMS, "") ?? {};
}

/** A character's public fields from `pack.sheet`, once it has answered. @param {Documents} documents @param {string} id @returns {Fields[] | undefined} */
export function packFieldsIn(documents, id) {
  return documents.get(PACK_FIELDS, id)?.fields;
}

/** Keeps the readings up to date, with one request at a time. */
export class Readings {
  /** The characters to ask about. @type {Set<string>} */
  #stale = new Set();
  #areRulesStale = false;
  #hasPacks = false;
  #isAsking = false;
  #client;
  #party;
  #deliver;

  /**
   * @param {Pick<Client, "call">} client
   * @param {() => string[]} party The ids of those whose fields are wanted now.
   * @param {(reading: Change) => void} deliver
   */
  constructor(client, party, deliver) {
    this.#client = client;
    this.#party = party;
    this.#deliver = deliver;
  }

  /** Ask for everything again, as when the rules may have changed. */
  refresh() {
    this.#areRulesStale = true;
    this.#ask();
  }

  /** Ask again about the characters that these changes touch. @param {Change[]} changes */
  notice(changes) {
    if (!this.#hasPacks || !changes.length) return;
    for (const id of this.#party()) if (changes.some((change) => change.id === id)) this.#stale.add(id);
    this.#ask();
  }

  async #ask() {
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (this.#areRulesStale || this.#stale.size) {
      // A character may have been hidden since, which its own entry will show. After an outage comes a refresh.
      await (this.#areRulesStale ? this.#readRules() : this.#readFields()).catch(() => {});
    }
    this.#isAsking = false;
  }

  async #readRules() {
    this.#areRulesStale = false;
    const value = await this.#client.call("character.systems");
    this.#deliver({ kind: SYSTEMS, id: "", value });
    this.#hasPacks = Object.keys(value.parts).some(isOfPack);
    this.#stale = new Set(this.#hasPacks ? this.#party() : []);
  }

  async #readFields() {
    const [id] = this.#stale;
    this.#stale.delete(id);
    const { sections } = await this.#client.call("pack.sheet", { character: id });
    // If the sheet changed meanwhile, there is no telling which entry the answer belongs after.
    if (this.#areRulesStale || this.#stale.has(id)) return;
    const fields = sections.flatMap((/** @type {Fields} */ section) => section.fields);
    this.#deliver({ kind: PACK_FIELDS, id, value: { fields } });
  }
}
