// The widgets together: what the stream sees, which may be well behind the table.

import { Documents } from "../js/index.js";
import { h, render } from "../parts/dom.js";
import { roundsIn } from "../parts/rounds.js";
import { remarkSlip, rollCard } from "./cards.js";
import { memberView, partyIn } from "./party.js";
import { packFieldsIn, systemsIn } from "./readings.js";
import { Region } from "./region.js";
import { roundView } from "./round.js";
import { sampleDocuments, sampleEntries } from "./samples.js";
import { Stack } from "./stack.js";
import { Narrator } from "./story.js";

/** @typedef {import("../js/types.js").Entry} Entry */

const SAMPLE = ["sample"];
const SAMPLE_STAY = 20_000;

export class Scene {
  #documents = new Documents();
  #regions = {
    rolls: new Region("rolls"),
    round: new Region("round", ["compact", "nameless"]),
    party: new Region("party", ["compact", "columns"]),
    events: new Region("events"),
  };
  /** @type {Documents | null} */
  #samples = null;
  #sampleTimer = 0;
  /** Each member as last drawn, to tell whose sheet has changed. @type {Map<string, string>} */
  #drawn = new Map();
  #widgets;
  #narrator;
  #rolls;
  #remarks;

  /** @param {import("../parts/overlay-options.js").Options} options */
  constructor({ widgets, hold }) {
    this.#widgets = widgets;
    this.#narrator = new Narrator(this.#documents, widgets);
    this.#rolls = new Stack(this.#regions.rolls, hold * 1000);
    this.#remarks = new Stack(this.#regions.events, hold * 1000);
    const regions = Object.entries(this.#regions).filter(([name]) => widgets.includes(name));
    this.element = h("main", {}, ...regions.map(([, region]) => region.element));
  }

  /** @param {boolean} paused */
  set paused(paused) {
    this.#rolls.paused = this.#remarks.paused = paused;
  }

  /**
   * Take in changes, for the next `draw`. A character who is hidden or removed takes its cards with it.
   * @param {import("../js/types.js").Change[]} changes
   */
  apply(changes) {
    this.#documents.apply(changes);
    const gone = changes.filter(({ kind, value }) => kind === "character" && !value).map(({ id }) => id);
    if (gone.length) this.#remove(({ about }) => about !== undefined && gone.includes(about));
  }

  /** @param {Entry} entry */
  play(entry) {
    this.#tell(this.#narrator.tell(entry), [entry.seq]);
  }

  /** @param {number[]} undone */
  retract(undone) {
    this.#narrator.forget(undone);
    this.#remove(({ seqs }) => seqs.some((seq) => undone.includes(seq)));
  }

  clear() {
    this.#remove(() => true);
    this.#showSamples(null);
  }

  sample() {
    const documents = sampleDocuments();
    this.#showSamples(documents);
    this.#remove(({ seqs }) => !seqs.length);
    const narrator = new Narrator(documents, this.#widgets, SAMPLE);
    for (const entry of sampleEntries()) this.#tell(narrator.tell(entry), []);
  }

  /** Bring the party and the round up to date. */
  draw() {
    if (this.#widgets.includes("party")) this.#drawParty();
    if (!this.#widgets.includes("round")) return;
    const { found, marks } = this.#realOrSample(roundsIn);
    render(this.#regions.round.content, ...found.map((fight) => roundView(fight, marks)));
    this.#regions.round.fit();
  }

  refit() {
    this.draw();
    this.#rolls.refit();
    this.#remarks.refit();
  }

  /** @param {(item: import("./stack.js").Item) => boolean} unwanted */
  #remove(unwanted) {
    for (const stack of [this.#rolls, this.#remarks]) stack.remove(unwanted);
  }

  #drawParty() {
    const { found, documents, marks } = this.#realOrSample(partyIn);
    const region = this.#regions.party;
    const views = found.map((member) => memberView(member, documents, marks));
    const before = this.#drawn;
    // The labels of the figure and the gauges say what their text does not.
    const summary = (/** @type {Element} */ view) =>
      [
        view.textContent,
        ...[...view.querySelectorAll("[aria-label]")].map((each) => each.getAttribute("aria-label")),
      ].join();
    // A member's first readings come a moment after it does, and are no change to its sheet.
    const keys = found.map(({ id }) => [id, !systemsIn(documents).parts, !packFieldsIn(documents, id)].join());
    this.#drawn = new Map(keys.map((key, at) => [key, summary(views[at])]));
    render(region.content, views);
    region.fit();
    keys.forEach((key, at) => {
      if (before.has(key) && before.get(key) !== this.#drawn.get(key)) flash(region.content.children[at]);
    });
  }

  /** @template T @param {(documents: Documents) => T[]} find */
  #realOrSample(find) {
    const found = find(this.#documents);
    if (found.length || !this.#samples) return { found, documents: this.#documents, marks: [] };
    return { found: find(this.#samples), documents: this.#samples, marks: SAMPLE };
  }

  /** @param {Documents | null} samples */
  #showSamples(samples) {
    clearTimeout(this.#sampleTimer);
    if (samples) this.#sampleTimer = window.setTimeout(() => this.#showSamples(null), SAMPLE_STAY);
    this.#samples = samples;
    this.draw();
  }

  /** @param {ReturnType<Narrator["tell"]>} story @param {number[]} seqs */
  #tell({ rolls, remarks }, seqs) {
    for (const roll of rolls)
      this.#rolls.add({ seqs, draw: () => rollCard(roll), about: roll.roller.id, key: roll.key });
    for (const remark of remarks) this.#remarks.add({ seqs, draw: () => remarkSlip(remark), about: remark.about?.id });
  }
}

/** @param {Element} member */
function flash(member) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  member.animate({ opacity: [1, 0] }, { duration: 1400, easing: "ease-in", pseudoElement: "::after" });
}
