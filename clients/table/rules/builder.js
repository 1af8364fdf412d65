// The rule builder: a GM picks when, if and then, and the rule is added to the pack's text.

import { h, render } from "../../parts/dom.js";
import { button } from "../controls.js";
import { requestForm } from "../forms/form.js";
import { deedStarts, line, testStarts } from "./clauses.js";
import { field, menu } from "./pickers.js";
import { ruleText } from "./rule-text.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Line, Start } from "./clauses.js" */
/** @import { Screen } from "./screen.js" */

/**
 * @param {Screen} screen
 * @param {() => { name: string, text: string }} draft
 * @param {(block: string) => number} append Adds to the text, and gives the line that it starts on.
 * @param {() => void} tryIt
 */
export function ruleBuilder(screen, draft, append, tryIt) {
  const status = h("div", { class: "rules-status", role: "status" });
  /** @type {HTMLElement | undefined} */
  let pane;
  /** @type {string | undefined} */
  let system;
  let isStarted = false;
  let add = async () => {};

  /** @param {Fields} vocabulary */
  const form = (vocabulary) => {
    const when = momentMenu(screen, vocabulary.moments);
    const rest = h("div", "rules-steps");
    const name = h("input", { maxlength: 100, placeholder: "Head wounds are worse" });
    /** @type {ReturnType<typeof steps> | undefined} */
    let chosen;
    when.element.onchange = () => {
      chosen = when.read() && steps(screen, when.read(), vocabulary.sheets);
      isStarted = Boolean(chosen);
      rest.replaceChildren(...(chosen ? [...chosen.elements, field("Name of the rule", name)] : []));
      render(status);
    };
    add = async () => {
      if (!chosen) throw new Error("first choose when the rule applies");
      const { on, system: game } = when.read();
      const picked = chosen.read();
      if (!name.value.trim()) throw new Error("give the rule a name, which the table sees when it takes effect");
      const block = ruleText({ name: name.value.trim(), on, ...picked });
      await checkAddition(screen, draft(), block);
      const at = append(block);
      system = game ?? undefined;
      name.value = when.element.value = "";
      when.element.dispatchEvent(new Event("change"));
      const next = button("Try it now", tryIt, { class: "small" });
      render(status, h("span", "saved", `Added to the text, at line ${at}.`), next);
      next.focus();
    };
    return [requestForm(screen.table, "Add the rule", add, field("When", when.element), rest), status];
  };
  return {
    /** The pane. Unless a rule is half built, it is made afresh, since the text may have added fields. */
    open() {
      render(status);
      if (pane && isStarted) return pane;
      const params = () => ({ ...draft(), vocabulary: true });
      return (pane = screen.loading("pack.try", ({ vocabulary }) => form(vocabulary), params));
    },
    /** Whether a rule is being built that is not in the text yet. */
    isStarted: () => isStarted,
    /** Add that rule to the text, or throw an error that says what it lacks. */
    finish: () => add(),
    /** The game of the rule that was last added. */
    system: () => system,
  };
}

/** Throw if a block would put a mistake into a text that has none. @param {Screen} screen @param {{ name: string, text: string }} draft @param {string} block */
async function checkAddition(screen, { name, text }, block) {
  const { pack, line: at } = await screen.call("pack.try", { name, text: `${text}\n${block}` });
  if (pack.mistake && at > text.split("\n").length) throw new Error(pack.mistake.replace(/^.*?, line \d+: /, ""));
}

/** The games that have characters here come first. @param {Screen} screen @param {Fields[]} moments */
function momentMenu(screen, moments) {
  const played = screen.table.characters().map(({ system }) => system);
  const gameOf = (/** @type {Fields} */ { system }) => (system ? (screen.game(system) ?? system) : "Any game");
  const rank = (/** @type {Fields} */ { system, values }) =>
    (played.includes(system) ? 0 : 2) + (values.length ? 0 : 1);
  const sorted = [...moments].sort((one, other) => rank(one) - rank(other));
  const headingOf = (/** @type {Fields} */ moment) =>
    `${gameOf(moment)}: ${moment.values.length ? "change" : "forbid"}…`;
  const wordsOf = (/** @type {Fields} */ { title, values }) =>
    values.length ? screen.words(title) : `Forbid: ${screen.words(title)}`;
  return menu("When", sorted, wordsOf, { headingOf, blank: "Choose a moment…" });
}

/** The "If" and the "Then" of one moment. @param {Screen} screen @param {Fields} moment @param {Record<string, Fields[]>} sheets */
function steps(screen, moment, sheets) {
  const every = Object.values(sheets);
  const shared = every[0]?.filter(({ read }) => every.every((sheet) => sheet.some((thing) => thing.read === read)));
  const sheet = sheets[moment.system] ?? shared ?? [];
  const match = menu("Which have to hold", [false, true], (isAny) => (isAny ? "Any of these" : "All of these"));
  const always = h("p", "hint", "Always, unless you add a condition.");
  const tests = lines(screen, "condition", "What to test", testStarts(screen, moment, sheet), 0, (count) => {
    always.hidden = count > 0;
    match.element.hidden = count < 2;
  });
  const reason = h("input", { maxlength: 240, placeholder: "Not while you are dazed" });
  const deeds = moment.values.length > 0 && lines(screen, "change", "What to do", deedStarts(screen, moment, sheet), 1);
  const step = (/** @type {string} */ title, /** @type {HTMLElement[]} */ ...children) =>
    h("fieldset", "rules-step", h("legend", {}, title), children);
  const read = () => {
    const [tested, done] = [tests.read(), deeds ? deeds.read() : []];
    const changes = done.filter((each) => each.thing);
    if (deeds && !done.length) throw new Error("add a change, under “Then”");
    if (!deeds && !reason.value.trim()) throw new Error("fill in the reason that the player is given");
    if (new Set(changes.map(({ thing }) => thing)).size < changes.length) {
      throw new Error("a rule can change each thing once; put the second change in a rule of its own");
    }
    const effects = done.filter((each) => each.verb);
    return { isAny: match.read(), tests: tested, changes, effects, forbid: deeds ? undefined : reason.value.trim() };
  };
  const elements = [
    step("If", always, match.element, tests.element),
    step("Then", deeds ? deeds.element : field("Forbid it, and give this reason", reason)),
  ];
  return { elements, read };
}

/**
 * Lines that can be added and removed.
 * @param {Screen} screen @param {string} noun @param {string} label @param {Start[]} starts @param {number} atFirst
 * @param {(count: number) => void} [counted]
 */
function lines(screen, noun, label, starts, atFirst, counted = () => {}) {
  /** @type {Set<Line>} */
  const made = new Set();
  const list = h("div", "rules-clauses");
  const add = () => {
    const added = line(screen, label, starts);
    const remove = () => {
      made.delete(added);
      row.remove();
      adder.focus();
      counted(made.size);
    };
    const row = h(
      "div",
      {},
      added.element,
      button("×", remove, { class: "quiet close", "aria-label": `Remove this ${noun}` }),
    );
    counted(made.add(added).size);
    return list.appendChild(row);
  };
  const adder = button(`+ Add a ${noun}`, () => add().querySelector("select")?.focus(), { class: "small" });
  adder.hidden = starts.length === 0;
  counted(0);
  if (atFirst) add();
  return { element: h("div", "rules-clauses", list, adder), read: () => [...made].map((each) => each.read()) };
}
