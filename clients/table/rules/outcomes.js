// What a trial came to without a draft and with it, with the draft's own rules picked out.

import { classes, h } from "../../parts/dom.js";
import { inWords, spaced } from "../../parts/words.js";
import { button } from "../controls.js";
import { eventsView } from "../feed/entry.js";
import { isSame } from "./parts.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Screen } from "./screen.js" */

/** @param {Screen} screen @param {Fields} tried What `pack.try` gave. @param {(value: unknown) => void} answer */
export function outcomesView(screen, { pack, before, after }, answer) {
  // A pack that shares its name with a plugin goes by the longer one.
  const isOwn = (/** @type {Fields | null} */ source) =>
    [pack.name, `pack:${pack.name}`].includes(source?.pack ?? source?.plugin);
  if (before.error && isSame(before, after) && !isOwn(after.error)) {
    return h("p", "form-fault", screen.fault(new Error(before.error.message)));
  }
  const sources = [...after.trace, ...after.events.map((/** @type {Fields} */ { data }) => data), after.error];
  const rules = [...new Set(sources.filter(isOwn).flatMap((source) => source.reason ?? source.rule ?? []))];
  const side = (/** @type {string} */ title, /** @type {Fields} */ { events, trace, question, error }) =>
    h(
      "section",
      { class: "rules-outcome", "aria-label": title },
      h("h4", {}, title),
      eventsView(events),
      error && h("p", classes("form-fault", isOwn(error) && "own"), screen.fault(new Error(error.message))),
      question && questionView(question, answer),
      trace.length > 0 &&
        h("ol", "rules-trace", ...trace.map((/** @type {Fields} */ step) => stepView(step, isOwn(step)))),
    );
  return h(
    "div",
    {},
    h("p", classes("rules-summary", rules.length > 0 && "own"), summary(rules, isSame(before, after), after)),
    h("div", "rules-sides", side("With this draft", after), side("As the rules are now", before)),
  );
}

/** @param {string[]} rules Those of the pack that took effect. @param {boolean} isAlike @param {Fields} after */
function summary(rules, isAlike, after) {
  if (rules.length) return `Took effect: ${rules.join("; ")}.${isAlike ? " The saved pack does the same." : ""}`;
  if (after.question) return "The roll stops for a choice.";
  return isAlike ? "No rule of this pack took effect on this roll." : "The draft changes how this turns out.";
}

/** @param {Fields} question @param {(value: unknown) => void} answer */
function questionView({ prompt, options }, answer) {
  const buttons = options.map((/** @type {Fields} */ { value, text }) =>
    button(text, () => answer(value), { class: "small" }),
  );
  return [h("p", {}, prompt), h("div", "row wrap", ...buttons)];
}

/** @param {Fields} step @param {boolean} isOwn */
function stepView({ reason, before, after }, isOwn) {
  const change = (/** @type {[string, unknown]} */ [name, value]) =>
    `${spaced(name)} ${before ? `${inWords(before[name])} → ` : ""}${inWords(value)}`;
  const changes = Object.entries(after ?? {}).map(change);
  return h("li", {}, h(isOwn ? "mark" : "span", {}, reason), h("span", "hint", changes.join(", ")));
}
