// The card for a roll, and the slip for a sentence. Both are complete when made: animation only decorates them.

import { portrait } from "../parts/characters.js";
import { diceView, isSum, verdictOf } from "../parts/dice.js";
import { classes, h } from "../parts/dom.js";

/** @import { Fields } from "../js/types.js" */
/** @import { Offer, Remark, Roll } from "./story.js" */

const MOST_SENTENCES = 4;
const LONG_NAME = 24;
const MOST_DICE = 40;
// In each throw of a repeat, and in the dice that an offer replaced.
const MOST_SMALL_DICE = 10;

/** @param {Roll} roll */
export function rollCard(roll) {
  const { roller, purpose, label, marks, throws, offers, waiting, outcome } = roll;
  const isRepeat = throws.length > 1;
  const verdict = waiting ? undefined : verdictOf(throws[0]);
  const flair = verdict?.special && (roll.flair ?? (verdict.tone === "good" ? "triumph" : "disaster"));
  const unsaid = outcome.length - MOST_SENTENCES;
  return h(
    "article",
    {
      class: classes("card panel", flair, verdict?.tone, waiting && "waiting", isRepeat && "repeat"),
      style: { "--tint": roller.color, "--count": Math.min(throws[0].faces?.length ?? 2, 12) },
    },
    h(
      "header",
      {},
      portrait(roller),
      h("div", "who", nameView("h2", roller), purpose && h("p", "purpose", purpose)),
      markTags(marks),
    ),
    label && h("p", "label", label),
    offers.map((offer) => offerView(offer, throws[0])),
    throws.map((dice) =>
      h(
        "div",
        "throw",
        someDice(dice, isRepeat ? MOST_SMALL_DICE : MOST_DICE),
        waiting ? h("p", "result", h("small", {}, "choosing…")) : resultView(dice, roll.caption),
      ),
    ),
    outcome.length > 0 &&
      h(
        "div",
        "outcome",
        outcome.slice(0, MOST_SENTENCES).map((sentence) => h("p", {}, sentence)),
        unsaid > 0 && h("p", "more", `and ${unsaid} more`),
      ),
  );
}

/** The first dice of a throw, and a count of the rest. @param {Fields} dice @param {number} most */
function someDice(dice, most) {
  const left = (dice.faces?.length ?? 0) - most;
  if (left <= 0) return diceView(dice);
  const view = diceView({ ...(isSum(dice) && dice), faces: dice.faces.slice(0, most) });
  view.lastElementChild?.append(h("span", "more", `and ${left} more`));
  return view;
}

/** An offer's name, and the dice that it replaced if it did. @param {Offer} offer @param {Fields} dice */
function offerView({ name, was }, dice) {
  const isChanged = was && diceView(was).textContent !== diceView(dice).textContent;
  const before = isChanged && h("div", "was", "was", someDice(was, MOST_SMALL_DICE));
  return h("div", "offer", h("b", {}, name), before);
}

/** What the dice came to: a number or a set under a small word, or else the verdict alone. @param {Fields} dice @param {string} [caption] */
function resultView(dice, caption) {
  const verdict = verdictOf(dice);
  const hasTotal = Number.isInteger(dice.total);
  if (!verdict && !hasTotal) return undefined;
  const { words = "", tone = "plain", special = false } = verdict ?? {};
  const [first, second] = words.split(" ");
  let [small, large] = special && second ? [first, second] : [caption, words];
  if (hasTotal)
    [small, large] = [tone === "plain" ? "Total" : words, dice.total.toLocaleString("en").replace("-", "−")];
  return h(
    "p",
    { class: classes("result verdict", tone, (caption || hasTotal) && "scored"), style: { "--length": large.length } },
    small && [h("small", {}, small), " "],
    h("b", {}, large),
  );
}

/** @param {Remark} remark */
export function remarkSlip({ text, about, marks }) {
  const style = { "--tint": about?.color };
  return h("article", { class: "remark panel", style }, h("p", {}, text), markTags(marks));
}

/** A name, which wraps and is never cut. @param {"h2" | "span"} tag @param {{ name: string }} character */
export function nameView(tag, { name }) {
  return h(tag, classes("name", name.length > LONG_NAME && "long"), name);
}

/** @param {string[]} marks */
export function markTags(marks) {
  const tags = marks.map((mark) => h("span", "tag", mark));
  return marks.length > 0 && h("div", "marks", tags);
}
