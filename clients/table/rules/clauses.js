// The lines of the rule builder: one test under "If", and one change or effect under "Then".

import { h } from "../../parts/dom.js";
import { titled } from "../../parts/words.js";
import { menu, valueInput } from "./pickers.js";
import { CHANGES, TESTS } from "./rule-text.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Screen } from "./screen.js" */
/**
 * Controls that stand for a `Clause` or an `Effect`. Reading them throws an error that says what is still blank.
 * @typedef {{ element: HTMLElement, read: () => any }} Line
 */
/** @typedef {{ heading: string, title: string, about?: string, rest: () => Line }} Start What a line can begin with. */

/** @type {Record<string, string>} */
const WHO = { actor: "Whoever acts", target: "The target" };
const LASTING = {
  "": "Until it is lifted",
  "1 round": "For a round",
  "3 rounds": "For 3 rounds",
  scene: "For the scene",
  session: "For the session",
};

/** What an "If" can test at a moment. @param {Screen} screen @param {Fields} moment @param {Fields[]} sheet @returns {Start[]} */
export function testStarts(screen, moment, sheet) {
  const start = (/** @type {string} */ heading, /** @type {Fields} */ thing, title = thing.title) => ({
    heading,
    title,
    about: thing.about,
    rest: () => clause(screen, thing, TESTS, "Comparison", "Compared with"),
  });
  const headingOf = (/** @type {Fields} */ { path }) =>
    path.length > 1 && path[0] !== "params" ? `The ${titled(path[0]).toLowerCase()}` : "This moment";
  return [
    ...moment.things.map((/** @type {Fields} */ thing) => start(headingOf(thing), thing)),
    ...moment.who.flatMap((/** @type {string} */ who) =>
      sheet.map((thing) =>
        start(WHO[who], { ...thing, read: thing.read.replace("WHO", who) }, `${WHO[who]}: ${thing.title}`),
      ),
    ),
  ];
}

/** What a "Then" can do at a stage. @param {Screen} screen @param {Fields} moment @param {Fields[]} sheet @returns {Start[]} */
export function deedStarts(screen, moment, sheet) {
  /** @type {Start[]} */
  const changes = moment.values.map((/** @type {Fields} */ thing) => ({
    heading: "Change",
    title: thing.title,
    about: thing.about,
    rest: () => clause(screen, thing, CHANGES, "How", "By or to"),
  }));
  if (!moment.has_effects) return changes;
  const conditions = sheet.find(({ path }) => path[1] === "conditions") ?? { type: "text", choices: [] };
  /** @param {string} title @param {Fields} fixed @param {(() => [string, string, Line])[]} makers */
  const effect = (title, fixed, ...makers) => ({
    heading: "Or",
    title,
    rest: () => effectLine(fixed, ...makers.map((make) => make())),
  });
  /** @param {string} key @param {string} label @param {Fields} thing @returns {() => [string, string, Line]} */
  const value = (key, label, thing) => () => [key, label, valueInput(screen, label, thing)];
  /** @type {() => [string, string, Line]} */
  const whom = () => ["to", "Who", menu("Who", [...moment.who].reverse(), (who) => WHO[who])];
  /** @type {() => [string, string, Line]} */
  const lasting = () => [
    "lasting",
    "How long",
    menu("How long", Object.keys(LASTING), (key) => Reflect.get(LASTING, key)),
  ];
  const amount = value("amount", "Amount to add", { type: "number" });
  return [
    ...changes,
    effect("Give a condition", { verb: "give" }, whom, value("words", "Condition", conditions), lasting),
    effect("Lift a condition", { verb: "lift" }, whom, value("words", "Condition", conditions)),
    ...sheet
      .filter((thing) => thing.is_counter)
      .map(({ title, path }) => effect(`Add to ${title}`, { verb: "add", field: path[1] }, whom, amount)),
    effect("Say something", { verb: "say" }, value("words", "Words", { type: "text", choices: [] })),
  ];
}

/** A menu of ways to begin, and then whatever the chosen one asks for. @param {Screen} screen @param {string} label @param {Start[]} starts @returns {Line} */
export function line(screen, label, starts) {
  const first = menu(label, starts, (start) => start.title, { headingOf: (start) => start.heading });
  const [holder, about] = [h("div", "rules-rest"), h("small", "hint")];
  /** @type {Line} */
  let rest;
  const follow = () => {
    rest = first.read().rest();
    holder.replaceChildren(rest.element);
    about.textContent = screen.words(first.read().about ?? "");
  };
  first.element.onchange = follow;
  follow();
  return { element: h("div", "rules-clause", first.element, holder, about), read: () => rest.read() };
}

/** @param {Screen} screen @param {Fields} thing @param {typeof TESTS} forms @param {string} howLabel @param {string} valueLabel @returns {Line} */
function clause(screen, thing, forms, howLabel, valueLabel) {
  const how = menu(howLabel, Object.keys(forms[thing.type]), (words) => words);
  const value = thing.type === "truth" ? undefined : valueInput(screen, valueLabel, thing);
  const read = () => ({ thing, how: how.read(), value: value && filled(value, `a value for “${thing.title}”`) });
  return { element: h("div", {}, how.element, value?.element), read };
}

/** @param {Fields} fixed @param {[string, string, Line][]} controls Each with its key and its label. @returns {Line} */
function effectLine(fixed, ...controls) {
  const values = () => controls.map(([key, label, control]) => [key, filled(control, `“${label}”`)]);
  return {
    element: h("div", {}, ...controls.map(([, , { element }]) => element)),
    read: () => ({ ...fixed, ...Object.fromEntries(values()) }),
  };
}

/** @param {Line} control @param {string} what */
function filled(control, what) {
  if (control.read() === undefined) throw new Error(`fill in ${what}`);
  return control.read();
}
