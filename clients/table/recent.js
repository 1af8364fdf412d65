// The latest entries of the log, for views that go by what has been announced, such as that of a fight.

/** @import { Client, Mirror } from "../js/index.js" */
/** @import { Entry } from "../js/types.js" */

const PAGE = 100;
const MOST = 1000;
const NEWEST = Number.MAX_SAFE_INTEGER;

/** The numbers of those entries that have been undone or rewound. @param {Entry[]} entries Oldest first. */
export function undoneAmong(entries) {
  /** @type {Set<number>} */
  const undone = new Set();
  let rewoundFrom = NEWEST;
  for (const { seq, events } of [...entries].reverse()) {
    if (seq >= rewoundFrom) undone.add(seq);
    // An undo or a rewind that was itself taken back no longer counts.
    for (const { type, data } of undone.has(seq) ? [] : events) {
      if (type === "log.undone") for (const each of data.entries) undone.add(each);
      if (type === "log.rewound") rewoundFrom = data.seq;
    }
  }
  return undone;
}

/** Whether an entry only takes others back. @param {Entry} entry */
export function takesBack({ events }) {
  return events.some(({ type }) => type === "log.undone" || type === "log.rewound");
}

/** Whether an entry's events are old ones, which were secret at the time. @param {Entry} entry */
function retells({ events }) {
  return events.some(({ type }) => type === "log.revealed");
}

export class Recent {
  /** Oldest first. @type {Entry[]} */
  #entries = [];
  /** @type {Entry[] | undefined} */
  #standing;
  #hasEarlier = true;
  #isLoading = false;
  #client;
  #changed;

  /** @param {Client} client @param {Mirror} mirror @param {() => void} changed Called once earlier entries have come. */
  constructor(client, mirror, changed) {
    this.#client = client;
    this.#changed = changed;
    mirror.on("change", (entry) => {
      this.#standing = undefined;
      if (!entry) [this.#entries, this.#hasEarlier] = [[], true];
      else if (entry.seq > (this.#entries.at(-1)?.seq ?? 0)) this.#entries.push(entry);
      if (this.#entries.length > MOST) this.#entries.shift();
    });
  }

  /**
   * The entries that still stand, in stretches that each begin with one that `begins` picks: the latest stretch first.
   * Earlier entries are fetched until there are `count` whole stretches.
   * @param {(entry: Entry) => boolean} begins @param {number} count @returns {Entry[][]}
   */
  stretches(begins, count) {
    if (!this.#standing) {
      const undone = undoneAmong(this.#entries);
      this.#standing = this.#entries.filter((entry) => !undone.has(entry.seq) && !takesBack(entry) && !retells(entry));
    }
    const found = [];
    let end = this.#standing.length;
    for (let at = end - 1; at >= 0 && found.length < count; at--) {
      if (!begins(this.#standing[at])) continue;
      found.push(this.#standing.slice(at, end));
      end = at;
    }
    if (found.length === count) return found;
    this.#loadEarlier();
    return [...found, this.#standing.slice(0, end)];
  }

  async #loadEarlier() {
    if (this.#isLoading || !this.#hasEarlier || this.#entries.length + PAGE > MOST) return;
    this.#isLoading = true;
    const entries = this.#entries;
    const before = entries[0]?.seq ?? NEWEST;
    const page = await this.#client.call("log.read", { before, limit: PAGE }).catch(() => undefined);
    this.#isLoading = false;
    if (!page) return;
    if (entries === this.#entries) {
      const oldest = entries[0]?.seq ?? NEWEST;
      entries.unshift(...page.entries.filter((/** @type {Entry} */ entry) => entry.seq < oldest));
      [this.#hasEarlier, this.#standing] = [page.more, undefined];
    }
    this.#changed();
  }
}
