// Answers that only the server can work out, kept so that a view can be drawn without waiting for them.

/** @import { Fields } from "../js/types.js" */
/** @typedef {{ value?: Fields, error?: unknown }} Answer Empty until the first one comes. */

const MOST_KEPT = 500;

export class Lookups {
  /** @type {Map<string, { answer: Answer, stamp?: string, isAsking?: boolean }>} */
  #known = new Map();
  #client;
  #changed;

  /** @param {import("../js/index.js").Client} client @param {() => void} changed Called when an answer has come. */
  constructor(client, changed) {
    this.#client = client;
    this.#changed = changed;
  }

  /**
   * The last answer to a read. It is asked for again if `stamp` differs from the one that it was asked under.
   * @param {string} method @param {Fields} params @param {string} stamp
   */
  get(method, params, stamp) {
    const key = JSON.stringify([method, params]);
    const known = this.#known.get(key) ?? { answer: {} };
    // The map is in order of use, so the first is the one that has gone unused for longest.
    this.#known.delete(key);
    this.#known.set(key, known);
    if (this.#known.size > MOST_KEPT) this.#known.delete([...this.#known.keys()][0]);
    if (!known.isAsking && known.stamp !== stamp) {
      Object.assign(known, { stamp, isAsking: true });
      const settle = (/** @type {Answer} */ answer) => {
        Object.assign(known, { answer, isAsking: false });
        this.#changed();
      };
      this.#client.call(method, params).then(
        (value) => settle({ value }),
        (error) => settle({ error }),
      );
    }
    return known.answer;
  }
}
