// "Try it": one roll, played with and without a draft on the same dice. Nothing is stored.

import { h, render } from "../../parts/dom.js";
import { ownValue } from "../../parts/words.js";
import { requestForm } from "../forms/form.js";
import { numbersIn } from "../forms/inputs.js";
import { outcomesView } from "./outcomes.js";
import { field, menu, valueInput } from "./pickers.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Character } from "../../parts/characters.js" */
/** @import { Screen } from "./screen.js" */

/**
 * Give a function that opens the pane. What was picked stays, so that a changed draft can be tried again at once.
 * @param {Screen} screen
 * @param {() => { name: string, text: string }} draft
 * @param {() => string | undefined} system The game whose characters to offer first.
 */
export function trialPane(screen, draft, system) {
  const shown = h("div", { class: "rules-outcomes", role: "status" });
  /** @type {HTMLElement | undefined} */
  let pane;
  let madeFor = "";
  return () => {
    const purpose = JSON.stringify([system(), screen.table.characters().map(({ id }) => id)]);
    render(shown);
    if (pane && purpose === madeFor) return pane;
    madeFor = purpose;
    const params = () => ({ ...draft(), vocabulary: true });
    const view = (/** @type {Fields} */ { vocabulary }) =>
      trialForm(screen, draft, vocabulary.commands, system(), shown);
    return (pane = screen.loading("pack.try", view, params));
  };
}

/**
 * @param {Screen} screen @param {() => { name: string, text: string }} draft @param {Record<string, Fields[]>} commands
 * @param {string | undefined} system @param {HTMLElement} shown Where the outcome goes.
 */
function trialForm(screen, draft, commands, system, shown) {
  const cast = screen.table.characters().filter((each) => ownValue(commands, each.system)?.length);
  if (!cast.length) return h("p", "hint", "A rule is tried on a character's roll, so make a character first.");
  const who = menu("Character", cast, (each) => each.name, { chosen: cast.find((each) => each.system === system) });
  const [deed, asked] = [h("div", "rules-contents"), h("div", "rules-contents")];
  const faces = h("input", { placeholder: "Rolled for you", autocomplete: "off" });
  /** @type {() => Fields} */
  let command;
  const chooseCharacter = () => {
    const what = menu("Does", commands[who.read().system], (each) => each.title);
    const chooseCommand = () => {
      /** @type {Fields[]} */
      const asks = what.read().asks;
      const inputs = asks.map((thing) => paramInput(screen, thing, who.read()));
      asked.replaceChildren(...asks.map((thing, at) => field(thing.title, inputs[at].element)));
      const params = () => Object.fromEntries(asks.map(({ path }, at) => [path.at(-1), inputs[at].read()]));
      command = () => ({ method: what.read().method, params: { ...params(), character: who.read().id } });
    };
    what.element.onchange = chooseCommand;
    deed.replaceChildren(field("Does", what.element));
    chooseCommand();
  };
  who.element.onchange = chooseCharacter;
  chooseCharacter();

  /** @param {Fields} trial @param {unknown[]} answers */
  const play = async (trial, answers) => {
    const tried = await screen.call("pack.try", { ...draft(), ...trial, answers });
    if (tried.pack.mistake) throw new Error("the pack's text has a mistake, so it cannot be tried yet");
    const answer = (/** @type {unknown} */ value) =>
      play(trial, [...answers, value]).catch((error) => render(shown, h("p", "form-fault", screen.fault(error))));
    shown.replaceChildren(outcomesView(screen, tried, answer));
    shown.focus({ preventScroll: true });
    shown.scrollIntoView({ block: "nearest" });
  };
  const submit = () => {
    const typed = numbersIn(faces.value);
    if (!typed.every(Number.isInteger)) throw new Error("type the faces as whole numbers, such as 7 7 3");
    render(shown);
    return play({ command: command(), faces: typed, seed: Math.floor(Math.random() * 2 ** 31) }, []);
  };
  shown.tabIndex = -1;
  const fields = h("div", "form-grid", field("Character", who.element), deed, asked, field("Faces of the dice", faces));
  const note = h(
    "p",
    "hint",
    "Only you see this, and nothing is kept. Type some faces, such as 7 7 3, to force a case.",
  );
  return [requestForm(screen.table, "Roll", submit, fields, note), shown];
}

/** A control for one param, which offers what is on the character's sheet first. @param {Screen} screen @param {Fields} thing @param {Character} actor */
function paramInput(screen, thing, actor) {
  const name = thing.path.at(-1);
  if (name === "target") {
    const cast = screen.table.characters();
    const chosen = cast.find((each) => each.id !== actor.id && each.system === actor.system);
    const { element, read } = menu(thing.title, cast, (each) => each.name, {
      chosen: chosen ?? cast.find(({ id }) => id === actor.id),
      blank: "",
    });
    return { element, read: () => read()?.id };
  }
  const listed = Object.values(actor.parts).find((part) => part[`${name}s`])?.[`${name}s`] ?? [];
  const own = (Array.isArray(listed) ? listed : Object.keys(listed)).filter((each) => typeof each === "string");
  return valueInput(screen, thing.title, { ...thing, choices: [...new Set([...own, ...thing.choices])] });
}
