// The dialog in which a roll is put together from chips. Its odds and its one button stay in view.

import { isDown } from "../parts/characters.js";
import { h, render } from "../parts/dom.js";
import { roundsIn } from "../parts/rounds.js";
import { button, chip, chips } from "./controls.js";
import { openDialog } from "./dialog.js";
import { requestForm } from "./forms/form.js";
import { openMethod } from "./forms/method.js";
import { inPlainWords } from "./notices.js";
import { rememberRoll, rollControls, secrecy, sendRoll } from "./rolling.js";
import { maySaveRolls, saveRoll } from "./sheet/saved-rolls.js";
import { tipFor } from "./tips.js";

/** @import { Fields } from "../js/types.js" */
/** @import { Character } from "../parts/characters.js" */
/** @import { Child } from "../parts/dom.js" */
/** @import { Table } from "./table.js" */
/**
 * What the chips add up to.
 * @typedef {object} Request
 * @property {string} method
 * @property {Fields} params Without `character`.
 * @property {string} verb For the button.
 * @property {string | false} [missing] What has yet to be picked, as an instruction.
 * @property {{ method: string, params: Fields, view: (answer: Fields) => Child }} [odds]
 * @property {Fields} [saved] What to keep if it is saved by name.
 * @property {() => Promise<unknown>} [send] For a request that does not simply roll now.
 * @property {boolean} [isFixed] It has no further options.
 */

const MOST_TARGETS = 8;

/**
 * A chip's handler changes the caller's own state, and the dialog is then drawn again.
 * @param {Table} table @param {Character} character @param {string} title
 * @param {() => Child} view @param {() => Request} request
 */
export function openComposer(table, { id, name }, title, view, request) {
  const body = h("div", { class: "composer", onclick: () => draw(), onchange: () => draw() });
  const outlook = h("div", { class: "outlook-line", role: "status" });
  const [extras, tip] = [h("span", "row"), h("div", "stack")];
  const { switches, faces, remove } = rollControls(table);
  const submit = async () => {
    const { method, params, missing, send } = request();
    if (missing) throw new Error(`${missing} first`);
    await (send ? send() : sendRoll(table, method, { ...params, character: id }));
    if (!send) rememberRoll(table, method, { ...params, character: id });
    dialog.close();
  };
  const options = h("div", { class: "row wrap roll-options", onchange: () => draw() }, switches, extras);
  const form = requestForm(table, "", submit, body, options, faces);
  const sender = /** @type {HTMLElement} */ (form.querySelector("footer > button"));
  sender.before(tip, outlook);

  const draw = () => {
    const { method, params, verb, missing, odds, saved, isFixed } = request();
    const character = table.character(id);
    const more = () => {
      dialog.close();
      openMethod(table, method, { character: id }, params, { title, verb, isWhole: true });
    };
    render(body, view());
    render(
      extras,
      !isFixed && !table.isSharing && button("All options", more, { key: "more" }),
      saved &&
        character &&
        maySaveRolls(table, character) &&
        button("Save", () => saveRoll(table, id, saved), { key: "save", "aria-label": "Save this roll by name" }),
    );
    render(outlook, missing ? h("p", "hint", `${missing}.`) : odds && oddsView(table, id, odds));
    render(tip, tipFor(table, outlook.textContent ?? ""));
    // The choice of secrecy may have scrolled out of view.
    sender.textContent = [verb, secrecy(params.visibility).visibility].filter(Boolean).join(", ");
  };
  const stop = table.watch(draw);
  const dialog = openDialog(`${title}: ${name}`, form);
  if (!request().missing) sender.focus();
  dialog.addEventListener("close", () => {
    stop();
    remove();
  });
}

/** The odds come from the sheet, so a shared screen has none. @param {Table} table @param {string} character @param {NonNullable<Request["odds"]>} odds */
export function oddsView(table, character, { method, params, view }) {
  if (table.isSharing || !table.catalog.has(method)) return undefined;
  const { value, error } = table.lookUp(method, { ...params, character });
  return value ? view(value) : Boolean(error) && h("p", "warning", inPlainWords(table, error));
}

/**
 * Characters to aim at, the likeliest first: those in the actor's fight, on the other side, and still up.
 * @param {Table} table @param {Character} actor @param {string} label
 * @param {{ among: Character[], chosen: string[], pick: (id: string) => void, state: { showsEveryone?: boolean }, isFriendly?: boolean }} choice
 *   With `isFriendly`, the actor's own side comes first.
 */
export function characterChips(table, actor, label, { among, chosen, pick, state, isFriendly = false }) {
  const fight = roundsIn(table.documents).find(({ order }) => order.some(({ id }) => id === actor.id));
  const unlikelihood = (/** @type {Character} */ each) =>
    4 * Number(!fight?.order.some(({ id }) => id === each.id)) +
    2 * Number(isDown(each)) +
    Number((Boolean(each.owner) === Boolean(actor.owner)) !== isFriendly);
  const sorted = [...among].sort((one, other) => unlikelihood(one) - unlikelihood(other));
  const shown = sorted.filter((each, at) => state.showsEveryone || at < MOST_TARGETS || chosen.includes(each.id));
  const rest = sorted.length - shown.length;
  return chips(
    label,
    shown.map((each) =>
      chip(each.name, chosen.includes(each.id), () => pick(each.id), {
        key: each.id,
        class: isDown(each) ? "chip down" : "chip",
      }),
    ),
    rest > 0 && button(`${rest} more`, () => (state.showsEveryone = true), { class: "quiet", key: " more" }),
    !sorted.length && h("span", "hint", "There is nobody else here."),
  );
}

/** A number with a chip on either side. @param {string} label @param {number} value @param {number} step @param {string} unit @param {(to: number) => void} set */
export function stepper(label, value, step, unit, set) {
  return h(
    "span",
    { class: "stepper", role: "group", "aria-label": label, key: label },
    button(`−${step}${unit}`, () => set(value - step), { class: "chip", key: "less" }),
    value !== 0 && h("b", {}, `${value > 0 ? "+" : "−"}${Math.abs(value)}${unit}`),
    button(`+${step}${unit}`, () => set(value + step), { class: "chip", key: "more" }),
  );
}
