// Cards that come one after another, stay for a while, and make way for newer ones.

/**
 * @typedef {object} Item
 * @property {() => HTMLElement} draw
 * @property {number[]} seqs The entries that it tells of. A sample has none.
 * @property {string} [about] The id of the character or seat that it is about.
 * @property {symbol} [key] A later item with this key takes its place.
 */
/** @typedef {Item & { element: HTMLElement, readBy: number, timer: number }} Shown `readBy` is when it may make way. */

const MOST_QUEUED = 40;
const MOST_SHOWN = 4;
// In milliseconds: between arrivals, the least that a card stays, and between the cards of a burst making way.
const GAP = 300;
const LEAST_STAY = 4000;
const READING = 1500;
const FADE = 400;

export class Stack {
  /** @type {Item[]} */
  #queue = [];
  /** @type {Shown[]} */
  #shown = [];
  #paused = false;
  #timer = 0;
  #region;
  #hold;

  /** @param {import("./region.js").Region} region @param {number} hold In milliseconds. */
  constructor(region, hold) {
    this.#region = region;
    this.#hold = hold;
  }

  /** @param {boolean} paused */
  set paused(paused) {
    if (paused === this.#paused) return;
    this.#paused = paused;
    this.#advance();
  }

  /** Queue an item, or put it in the place of one with its key that is still here. @param {Item} item */
  add(item) {
    const isSame = (/** @type {Item} */ { key }) => key !== undefined && key === item.key;
    const shown = this.#shown.find(isSame);
    const old = shown ?? this.#queue.find(isSame);
    if (!old) {
      if (this.#queue.push(item) > MOST_QUEUED) this.#queue.shift();
      if (!this.#timer) this.#advance();
      return;
    }
    Object.assign(old, item, { seqs: [...old.seqs, ...item.seqs] });
    if (!shown) return;
    const element = item.draw();
    element.classList.add("answered");
    shown.element.replaceWith(element);
    shown.element = element;
    this.#startStay(shown);
    this.refit();
  }

  /** @param {(item: Item) => boolean} unwanted */
  remove(unwanted) {
    this.#queue = this.#queue.filter((item) => !unwanted(item));
    for (const each of this.#shown.filter(unwanted)) this.#drop(each);
    this.#advance();
  }

  /** Drop the oldest cards that have been read until the rest fit. If they still do not, they are shrunk. */
  refit() {
    this.#makeRoom(this.#shown.slice(0, -1));
    this.#region.fit();
  }

  /** @param {Shown[]} older The cards that may go. */
  #makeRoom(older) {
    this.#region.unfit();
    for (const each of older) if (each.readBy <= performance.now() && this.#crowded) this.#drop(each);
  }

  get #crowded() {
    return this.#region.content.childElementCount > MOST_SHOWN || this.#region.overflows;
  }

  #advance() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const next = this.#queue.find((item) => !this.#paused || !item.seqs.length);
    if (!next) return;
    const wait = this.#show(next);
    this.#timer = window.setTimeout(() => this.#advance(), Math.ceil(wait));
  }

  /** Show a card if there is room for it. @param {Item} item @returns {number} How long to wait before the next try. */
  #show(item) {
    const places = this.#shown.map(({ element }) => ({ element, top: element.offsetTop }));
    const element = this.#region.content.appendChild(item.draw());
    this.#makeRoom(this.#shown);
    let wait = GAP;
    if (this.#shown.length && this.#crowded) {
      element.remove();
      wait = Math.min(...this.#shown.map(({ readBy }) => readBy)) - performance.now();
    } else {
      this.#queue.splice(this.#queue.indexOf(item), 1);
      const shown = { ...item, element, readBy: 0, timer: 0 };
      this.#startStay(shown);
      this.#shown.push(shown);
    }
    this.#region.fit();
    for (const place of places) glide(place.element, place.top);
    return wait;
  }

  /** Start a card's time. Cards are read one by one, so its turn comes after that of any other. @param {Shown} shown */
  #startStay(shown) {
    clearTimeout(shown.timer);
    const now = performance.now();
    const turns = this.#shown.filter((each) => each !== shown).map(({ readBy }) => readBy + READING);
    shown.readBy = Math.min(now + this.#hold, Math.max(now + LEAST_STAY, ...turns));
    shown.timer = window.setTimeout(() => {
      shown.element.classList.add("leaving");
      shown.timer = window.setTimeout(() => this.#drop(shown), FADE);
    }, this.#hold);
  }

  /** @param {Shown} shown */
  #drop(shown) {
    clearTimeout(shown.timer);
    shown.element.remove();
    this.#shown = this.#shown.filter((each) => each !== shown);
  }
}

/** @param {HTMLElement} element @param {number} from */
function glide(element, from) {
  if (!element.isConnected || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const transform = [`translateY(${from - element.offsetTop}px)`, "none"];
  element.animate({ transform }, { duration: 260, easing: "cubic-bezier(0.2, 0.9, 0.3, 1)" });
}
