// Sorts an entry's events into rolls, each with what came of it, and sentences that stand alone. It has no DOM.

import { GAMES } from "../games/overlay.js";
import { characterOf, colorFor } from "../parts/characters.js";
import { hasDice, isSum } from "../parts/dice.js";
import { ownValue, titled } from "../parts/words.js";
import { systemsIn } from "./readings.js";

/** @import { Telling } from "../games/overlay.js" */
/** @import { Documents } from "../js/index.js" */
/** @import { Entry, Fields, GameEvent } from "../js/types.js" */
/** @import { Character } from "../parts/characters.js" */
/**
 * @typedef {object} Roll
 * @property {symbol} key The same for every telling of one roll, from its first question to its result.
 * @property {Character} roller
 * @property {string} purpose
 * @property {string} label
 * @property {string[]} marks
 * @property {Fields[]} throws The dice. Only repeats of plain dice have more than one.
 * @property {Offer[]} offers Those that the roller took.
 * @property {boolean} waiting The roller has a choice to make before it counts.
 * @property {string} [caption]
 * @property {string} [flair]
 * @property {string[]} outcome
 */
/** @typedef {{ name: string, was?: Fields }} Offer `was` is the dice as they lay when it was taken. */
/** @typedef {{ text: string, about: Character | undefined, marks: string[] }} Remark */
/** @typedef {{ seqs: number[], method?: string, roll: Roll }} Open A roll that waits, and the entries that have told of it. */

const BOOKKEEPING = /^(log|choice|campaign|overlay)\.|^character\.(created|updated|deleted)$/;
const MOST_THROWS = 6;
const MOST_OPEN = 200;

/** Tells entries in order. It remembers the rolls that wait, since an offer and its dice can come entries apart. */
export class Narrator {
  /** @type {Open[]} */
  #open = [];
  #documents;
  #widgets;
  #marks;

  /** @param {Documents} documents @param {string[]} widgets @param {string[]} [marks] Tags for all that it tells. */
  constructor(documents, widgets, marks = []) {
    this.#documents = documents;
    this.#widgets = widgets;
    this.#marks = marks;
  }

  /** @param {Entry} entry @returns {{ rolls: Roll[], remarks: Remark[] }} */
  tell(entry) {
    const [documents, widgets] = [this.#documents, this.#widgets];
    const isRevealed = entry.events.some(({ type }) => type === "log.revealed");
    const marks = isRevealed ? [...this.#marks, "revealed"] : this.#marks;
    /** @type {Roll[]} */
    const rolls = [];
    /** @type {Remark[]} */
    const remarks = [];
    /** The card that the next sentence belongs to. @type {Roll | undefined} */
    let last;
    /** By roller, the offers whose dice have yet to come. @type {Map<string, Offer[]>} */
    const taken = new Map();
    for (const event of entry.events) {
      const { type, data, text } = event;
      const isTurn = GAMES.some((game) => game.turnTaking.includes(type));
      if (isBookkeeping(type) || (isTurn && widgets.includes("round"))) continue;
      const telling = tellingOf(event, entry, documents);
      if (telling.isLater) last = undefined;
      const dice = telling.dice ?? data;
      if (type === "offer.taken" && widgets.includes("rolls")) {
        const { id } = rollerOf(data.character, entry, documents);
        taken.set(id, [...(taken.get(id) ?? []), { name: data.name, was: this.#onlyOpen(entry, id)?.throws[0] }]);
      } else if (hasDice(dice) && dice.faces?.length !== 0) {
        if (!widgets.includes("rolls")) continue;
        const roll = rollOf(event, telling, entry, documents, marks);
        if (last && isRepeat(roll, last)) last.throws.push(dice);
        else rolls.push((last = this.#carriedOn(entry, roll, taken.get(roll.roller.id) ?? [])));
        taken.delete(roll.roller.id);
      } else if (text && last && !isTurn) last.outcome.push(text);
      else if (text && widgets.includes("events")) {
        remarks.push({ text, about: characterOf(documents, data.character ?? data.target), marks });
      }
    }
    // The roller still has a die or a face to pick, so the card that waits gains the offer.
    for (const [id, offers] of taken) {
      const open = this.#openFor(entry, id)[0];
      if (!open) continue;
      open.seqs.push(entry.seq);
      rolls.push((open.roll = withOffers(open.roll, offers)));
    }
    return { rolls, remarks };
  }

  /** @param {number[]} undone */
  forget(undone) {
    this.#open = this.#open.filter(({ seqs }) => !seqs.some((seq) => undone.includes(seq)));
  }

  /** The rolls that an entry could be answering. @param {Entry} entry @param {string} roller */
  #openFor({ seq, follows, method, label = "" }, roller) {
    if (!follows) return [];
    const theirs = this.#open.filter(({ roll }) => roll.roller.id === roller);
    const asked = theirs.filter(({ seqs }) => seqs.includes(follows));
    if (asked.length) return asked;
    // Picking a die makes an entry that the table is not sent. The answer after it can only be told by its likeness.
    const alike = theirs.filter((each) => each.method === method && each.roll.label === label);
    return alike.filter(({ seqs }) => seqs[0] < follows && !seqs.includes(seq)).slice(-1);
  }

  /** Nothing if one command left several waiting, as an answer does not say which it is for. @param {Entry} entry @param {string} roller */
  #onlyOpen(entry, roller) {
    const open = this.#openFor(entry, roller);
    return open.length === 1 ? open[0].roll : undefined;
  }

  /**
   * A roll with the offers that led to it. It takes the place of the one that waited.
   * @param {Entry} entry @param {Roll} roll @param {Offer[]} offers
   */
  #carriedOn(entry, roll, offers) {
    const earlier = this.#openFor(entry, roll.roller.id).find(({ seqs }) => !seqs.includes(entry.seq));
    const told = withOffers(earlier ? { ...roll, key: earlier.roll.key, offers: earlier.roll.offers } : roll, offers);
    this.#open = this.#open.filter((each) => each !== earlier).slice(-MOST_OPEN);
    if (told.waiting)
      this.#open.push({ seqs: [...(earlier?.seqs ?? []), entry.seq], method: entry.method, roll: told });
    return told;
  }
}

/** @param {Roll} roll @param {Offer[]} offers @returns {Roll} */
function withOffers(roll, offers) {
  return { ...roll, offers: [...roll.offers, ...offers] };
}

/** @param {string} type */
function isBookkeeping(type) {
  return BOOKKEEPING.test(type) || GAMES.some((game) => game.bookkeeping.includes(type));
}

/** @param {GameEvent} event @param {Entry} entry @param {Documents} documents @returns {Telling} */
function tellingOf(event, entry, documents) {
  if (event.type === "plain.rolled") return { isDeed: true, isDrawn: true, details: [event.data.expression] };
  return GAMES.map((game) => game.tell(event, entry, documents)).find(Boolean) ?? {};
}

/** Whether a roll is the same plain dice again, with room for it on their card. @param {Roll} roll @param {Roll} last */
function isRepeat(roll, last) {
  const isBare = [roll, last].every(({ throws, outcome }) => isSum(throws[0]) && !outcome.length);
  return (
    isBare && roll.roller.id === last.roller.id && roll.purpose === last.purpose && last.throws.length < MOST_THROWS
  );
}

/**
 * @param {GameEvent} event @param {Telling} telling @param {Entry} entry @param {Documents} documents
 * @param {string[]} marks @returns {Roll}
 */
function rollOf({ type, data, text }, telling, entry, documents, marks) {
  const { isDeed, isDrawn, isLater, details = [], dice = data, caption, flair } = telling;
  const [family] = type.split(".");
  const heading = isDeed ? deedOf(data, documents) : (ownValue(systemsIn(documents).titles, family) ?? titled(family));
  return {
    key: Symbol(type),
    roller: rollerOf(isDeed ? data.character : (data.character ?? data.target), entry, documents),
    purpose: [heading, ...details].filter(Boolean).join(" · "),
    label: isLater ? "" : (entry.label ?? ""),
    marks: entry.by_hand && !isLater ? [...marks, "typed in"] : marks,
    throws: [dice],
    offers: [],
    waiting: type.endsWith(".rolling"),
    caption,
    flair,
    outcome: isDrawn || !text ? [] : [text],
  };
}

/** Such as "Attacks Ann". @param {Fields} data @param {Documents} documents */
function deedOf({ action, target }, documents) {
  const victim = characterOf(documents, target)?.name;
  const deed = action && action !== "roll" ? titled(action) : "";
  if (!victim) return deed;
  return action === "attack" ? `Attacks ${victim}` : `${deed || "Rolls"} on ${victim}`;
}

/**
 * The character who rolls. Bare dice belong to a seat, which borrows its character's colour.
 * @param {string | null | undefined} character @param {Entry} entry @param {Documents} documents @returns {Character}
 */
function rollerOf(character, { seat }, documents) {
  const found = characterOf(documents, character);
  if (found) return found;
  const id = seat ?? "table";
  const owned = [...documents.all("subject")].find(([, subject]) => subject.owner === id);
  const color = characterOf(documents, owned?.[0])?.color ?? colorFor(id);
  const name = id === "gm" ? "GM" : id;
  return { id, name, color, system: "", owner: null, hidden: false, shown: false, sheet: {}, parts: {}, others: [] };
}
