// Holds entries back until they are due, and leaves out whatever is undone in the meantime. It has no clock or DOM.

/** @typedef {import("../js/types.js").Entry} Entry */
/** @typedef {import("../js/types.js").Change} Change */
/**
 * @typedef {object} Held
 * @property {number} seq
 * @property {number} due
 * @property {Entry | null} entry Null once there is nothing to play.
 * @property {boolean} silent It came with changes and no events, as a blind command and its undo do.
 * @property {Map<string, { change: Change, before: unknown }>} changes
 * @property {boolean} [snapshot]
 * @property {Change} [reading] What the bridge answered, after the entry `seq`, about the documents with one id.
 * @property {Undo} [undo]
 */
/** @typedef {{ entries: number[], keys: Set<string> }} Undo */

const MOST_OVERDUE = 500;

export class Timeline {
  /** @type {Held[]} */
  #held = [];
  /** Each document as the server has it now. @type {Map<string, Change>} */
  #latest = new Map();
  /** Changes that are due, and wait only for an undo that will overwrite them. @type {Map<string, Change>} */
  #owed = new Map();
  /** The held undos that have not been undone themselves. @type {(Undo & { from: number, seq: number })[]} */
  #standing = [];
  /** @type {Set<number>} */
  #undone = new Set();
  #delay;

  /** @param {number} delay In the same unit as every `now`. */
  constructor(delay) {
    this.#delay = delay;
  }

  /** When `release` will next have something. @returns {number | undefined} */
  get nextDue() {
    return this.#held[0]?.due;
  }

  /** @param {number} seq @param {Change[]} documents @param {number} now */
  addSnapshot(seq, documents, now) {
    const gone = [...this.#latest.values()].map((each) => ({ ...each, value: null }));
    const changes = this.#record([...gone, ...documents]);
    this.#held.push({ seq, due: now + this.#delay, entry: null, silent: false, snapshot: true, changes });
  }

  /** @param {Entry} entry @param {boolean} live Whether its events are to be played. @param {number} now */
  addEntry(entry, live, now) {
    const silent = entry.events.length === 0;
    const changes = this.#record(entry.changes);
    const undo = silent ? this.#inferredUndo(changes) : this.#announcedUndo(entry);
    this.#held.push({ seq: entry.seq, due: now + this.#delay, entry: live ? entry : null, silent, changes, undo });
    if (undo) this.#settleUndos();
    // Only a pause lets so many fall overdue. The oldest lose their events, and keep their effect.
    while (this.#held.length > MOST_OVERDUE && this.#held[MOST_OVERDUE].due <= now) this.#takeFirst();
  }

  /**
   * Hold an answer that the bridge worked out from documents. It is left out if those turn out to be a slip.
   * @param {number} seq The last entry that it reflects. @param {Change} reading @param {number} now
   */
  addReading(seq, reading, now) {
    this.#held.push({ seq, due: now + this.#delay, entry: null, silent: false, changes: new Map(), reading });
  }

  /** Nothing held so far will be played. Its changes still come. */
  forgetEvents() {
    for (const each of this.#held) each.entry = null;
  }

  /** Everything that is due, one entry or snapshot at a time. @param {number} now */
  *release(now) {
    while (this.#held.length && this.#held[0].due <= now) {
      const { seq, entry } = this.#takeFirst();
      const covering = this.#covering(seq);
      const free = [...this.#owed].filter(([key]) => !covering.some((undo) => undo.keys.has(key)));
      for (const [key] of free) this.#owed.delete(key);
      yield { entry: this.#undone.has(seq) ? null : entry, changes: free.map(([, change]) => change) };
    }
  }

  /** The held undos that reach back to this entry or beyond. @param {number} seq */
  #covering(seq) {
    return this.#standing.filter((undo) => undo.from <= seq && seq < undo.seq);
  }

  #takeFirst() {
    const first = /** @type {Held} */ (this.#held.shift());
    for (const [key, { change }] of first.changes) this.#owed.set(key, change);
    const { reading } = first;
    const touches = (/** @type {Undo} */ { keys }) => [...keys].some((key) => key.endsWith(` ${reading?.id}`));
    if (reading && !this.#covering(first.seq).some(touches)) this.#owed.set(keyOf(reading), reading);
    if (first.undo) this.#settleUndos();
    return first;
  }

  /** @param {Change[]} changes @returns {Held["changes"]} */
  #record(changes) {
    const recorded = new Map();
    for (const change of changes) {
      const key = keyOf(change);
      recorded.set(key, { change, before: this.#latest.get(key)?.value ?? null });
      if (change.value === null) this.#latest.delete(key);
      else this.#latest.set(key, change);
    }
    return recorded;
  }

  /** @param {Entry} entry @returns {Undo | undefined} */
  #announcedUndo(entry) {
    const entries = undoneBy(entry);
    if (!entries.length) return undefined;
    // A document that a command changed and its answer changed back is not among the undo's own changes.
    const theirs = this.#held
      .filter((each) => !each.snapshot && entries.includes(each.seq))
      .flatMap((each) => [...each.changes.keys()]);
    return { entries, keys: new Set([...entry.changes.map(keyOf), ...theirs]) };
  }

  /**
   * Look back for a point, with only silent changes to these documents since, at which they all had these values.
   * @param {Held["changes"]} changes @returns {Undo | undefined}
   */
  #inferredUndo(changes) {
    const keys = new Set(changes.keys());
    const unmatched = new Set(keys);
    const entries = [];
    const involves = (/** @type {Entry["events"][0]} */ { data }) =>
      [data.character, data.target].some((id) => changes.get(`character ${id}`)?.change.value === null);
    for (const earlier of [...this.#held].reverse()) {
      // A character who has been seen to act was no slip, and hiding it is a step of its own.
      if (earlier.entry?.events.some(involves) && !this.#undone.has(earlier.seq)) break;
      const shared = [...earlier.changes].filter(([key]) => keys.has(key));
      if (!shared.length) continue;
      if (!earlier.silent && !earlier.undo && !this.#undone.has(earlier.seq)) break;
      if (!earlier.silent) continue;
      entries.push(earlier.seq);
      for (const [key, { before }] of shared) {
        if (same(before, changes.get(key)?.change.value)) unmatched.delete(key);
        else unmatched.add(key);
      }
      if (!unmatched.size) return { entries, keys };
    }
    return undefined;
  }

  /** From the newest back, since a redo is an undo of an undo. */
  #settleUndos() {
    this.#standing = [];
    this.#undone = new Set();
    for (const { seq, undo } of [...this.#held].reverse()) {
      if (!undo || this.#undone.has(seq)) continue;
      this.#standing.push({ ...undo, from: Math.min(...undo.entries), seq });
      for (const each of undo.entries) this.#undone.add(each);
    }
  }
}

/** How far back a rewind is followed. Older entries have long left the screen. */
const MOST_REWOUND = 5000;

/** The entries that this one reverses. @param {Entry} entry @returns {number[]} */
export function undoneBy(entry) {
  return entry.events.flatMap(({ type, data }) => {
    if (type !== "log.rewound") return type === "log.undone" ? data.entries : [];
    const count = Math.min(entry.seq - data.seq, MOST_REWOUND);
    return Array.from({ length: count }, (_, at) => entry.seq - count + at);
  });
}

/** @param {Change} change */
function keyOf({ kind, id }) {
  return `${kind} ${id}`;
}

/** Keys can come in another order from the store than from memory. @param {any} one @param {any} other @returns {boolean} */
function same(one, other) {
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return one === other;
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((key) => same(one[key], other[key]));
}
