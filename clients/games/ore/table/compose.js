// Putting a roll or a declaration together: one or more actions, and what goes for them all.

import { h } from "../../../parts/dom.js";
import { isBlank } from "../../../parts/words.js";
import { openComposer, stepper } from "../../../table/composer.js";
import { button, chip, chips } from "../../../table/controls.js";
import { percent } from "../../../table/odds.js";
import { secrecy } from "../../../table/rolling.js";
import { act } from "../../../table/sending.js";
import {
  calledShotChip,
  figureFor,
  furtherChips,
  missingFrom,
  moveChips,
  neededChips,
  takesDice,
} from "./action-chips.js";
import { declareInTurn, declareNow, withdraw } from "./declaring.js";
import { usualWeapon, wordsFor } from "./moves.js";
import { phaseOf } from "./round-log.js";

/** @import { Fields } from "../../../js/types.js" */
/** @import { Character } from "../../../parts/characters.js" */
/** @import { Request } from "../../../table/composer.js" */
/** @import { Table } from "../../../table/table.js" */
/**
 * @typedef {object} Draft
 * @property {Fields[]} actions
 * @property {number} at The action whose chips are shown.
 * @property {number} dice Bonus dice or, below 0, penalty dice.
 * @property {boolean} running
 * @property {boolean} isPicking Whether every move is on show.
 * @property {boolean} isLoose It is rolled now, though its character is in a round.
 * @property {string} [visibility] That of the declaration which it changes.
 */

const ORDINALS = ["Second", "Third", "Fourth"];
/** The method that does just one action of each kind, outside a round. @type {Fields} */
const PLAIN_METHODS = { attack: "ore.attack", skill: "ore.roll", power: "miracle.use" };

/** @param {Table} table @param {Character} character @param {Fields} params As `combat.declare` takes them. @param {Partial<Draft>} [start] */
export function compose(
  table,
  character,
  { also = [], running = false, bonus = 0, penalty = 0, ...first },
  start = {},
) {
  const whole = (/** @type {Fields} */ action) => {
    const isArmed = ["attack", "suppress", undefined].includes(action.action);
    return {
      action: "attack",
      ...(isArmed && { weapon: usualWeapon(table, character.id) }),
      ...structuredClone(action),
    };
  };
  /** @type {Draft} */
  const draft = {
    actions: [first, ...also].map(whole),
    at: 0,
    dice: bonus - penalty,
    running,
    isPicking: false,
    isLoose: false,
    ...start,
  };
  const now = () => table.character(character.id) ?? character;
  const change = (/** @type {Fields} */ move) => {
    const { target } = draft.actions[draft.at];
    const keepsTarget = ["attack", "aim", "suppress", "feint"].includes(move.action);
    draft.actions[draft.at] = whole({ ...move, ...(keepsTarget && { target }) });
  };
  const title = phaseOf(table, character.id) && !draft.isLoose ? "Declare" : "Roll";
  openComposer(
    table,
    character,
    title,
    () => view(table, now(), draft, change),
    () => request(table, now(), draft),
  );
}

/** @param {Table} table @param {Character} character @param {Draft} draft @param {(move: Fields) => void} change */
function view(table, character, draft, change) {
  const { actions, at } = draft;
  const action = actions[at];
  const phase = phaseOf(table, character.id);
  const tabs = actions.map((each, index) => {
    const press = () => Object.assign(draft, { at: index, isPicking: index !== at || !draft.isPicking });
    const words = `${actions.length > 1 ? `${index + 1}. ` : ""}${wordsFor(table, character, each)}`;
    return chip(words, index === at, press, {
      key: index,
      class: "chip opens",
      "aria-expanded": index === at && draft.isPicking,
    });
  });
  // The next action starts from this one, but a maneuver can be used only once in a roll.
  const add = () => {
    const { maneuvers, location, face, spray, more_targets, ...plain } = action;
    Object.assign(draft, { actions: [...actions, plain], at: actions.length, isPicking: true });
  };
  const remove = () => Object.assign(draft, { actions: actions.filter((each) => each !== action), at: 0 });
  const isLoneSkill = actions.length === 1 && action.action === "skill";
  const mayManeuver = !draft.isLoose && table.catalog.has("combat.act");
  const mayAdd = mayManeuver && ORDINALS[actions.length - 1];
  return [
    h(
      "div",
      "row wrap",
      tabs,
      actions.length > 1 && button("Remove", remove, { class: "quiet small", "aria-label": "Remove this action" }),
    ),
    draft.isPicking && moveChips(table, character, action, change),
    ...neededChips(table, character, action, draft),
    chips(
      "Modifiers",
      mayManeuver && calledShotChip(action),
      mayAdd && button(`${mayAdd} action`, add, { class: "chip", key: "add" }),
      mayManeuver && !isLoneSkill && chip("Running", draft.running, () => (draft.running = !draft.running)),
      actions.some(takesDice) && stepper("Bonus dice", draft.dice, 1, "d", (dice) => (draft.dice = dice)),
      !phase && inspirationChip(table, character),
      phase &&
        isLoneSkill &&
        chip("Roll now, outside the round", draft.isLoose, () => (draft.isLoose = !draft.isLoose)),
    ),
    figureFor(table, character, action),
    ...furtherChips(table, character, action, draft),
  ];
}

/** Buys a die for the next roll at once. @param {Table} table @param {Character} character */
export function inspirationChip(table, { id, sheet }) {
  const buy = () => act(table, "willpower.inspiration", { character: id, ...secrecy() });
  return (
    sheet.willpower > 0 &&
    table.catalog.has("willpower.inspiration") &&
    button("Inspiration (1 Will)", buy, { class: "chip", key: "inspire" })
  );
}

/** @param {Draft} draft @returns {Fields} */
function paramsOf({ actions, dice, running }) {
  const given = (/** @type {Fields} */ fields) =>
    Object.fromEntries(Object.entries(fields).filter(([, value]) => value && !isBlank(value)));
  const [first, ...also] = actions.map(given);
  return given({ ...first, also, running, bonus: Math.max(dice, 0), penalty: Math.max(-dice, 0) });
}

/** @param {Table} table @param {Character} character @param {Draft} draft @returns {Request} */
function request(table, character, draft) {
  const { id, owner } = character;
  const params = paramsOf(draft);
  const lacks = draft.actions.map((action) => missingFrom(character, action));
  const first = lacks[draft.at] ? draft.at : lacks.findIndex(Boolean);
  const missing = first >= 0 && `${lacks[first]}${first === draft.at ? "" : ` for action ${first + 1}`}`;
  const common = { missing, saved: params, odds: oddsOf(params) };
  if (phaseOf(table, id) && !draft.isLoose) {
    const secret = { ...params, visibility: draft.visibility };
    const declare = async () => {
      withdraw(table, id);
      if (!(await declareNow(table, id, secret))) declareInTurn(table, id, secret);
    };
    return { ...common, method: "combat.declare", params: secret, verb: "Declare", send: declare };
  }
  const { action, ...plain } = params;
  const method = table.catalog.methods.get(PLAIN_METHODS[action]);
  // Where a hit lands depends on the set, so a player picks it.
  const choosing = owner && action === "attack" && !params.also && !params.location ? { choose_set: true } : {};
  const verb = action === "attack" ? "Attack" : draft.actions.some(takesDice) ? "Roll" : "Do it";
  if (!method || !Object.keys(plain).every((param) => method.paramNames.includes(param))) {
    return { ...common, method: "combat.act", params: { ...params, ...choosing }, verb };
  }
  const odds = action === "skill" ? { method: "ore.odds", params: plain, view: outlookView } : common.odds;
  return { ...common, method: method.name, params: { ...plain, ...choosing }, verb, odds };
}

/** @param {Fields} params A declaration's. */
export function oddsOf(params) {
  const isPlain = !params.also && !params.location;
  return {
    method: "combat.odds",
    params,
    view: (/** @type {Fields} */ odds) => outlookView(odds, isPlain ? undefined : "as declared"),
  };
}

/** @param {Fields} odds */
export function outlookView({ pool, success, any_set, gobble, notes = [] }, aim = "for a set") {
  if (!pool) return h("p", "hint", "No roll is needed.");
  const more = [any_set > success && `${percent(any_set)} for any set`, gobble > 0 && `${gobble} to be gobbled`].filter(
    Boolean,
  );
  return h(
    "p",
    "odds-line",
    h("strong", "pool", pool),
    typeof success === "number" && [" · ", h("b", {}, percent(success)), ` ${aim}`],
    more.length > 0 && h("small", "hint", ` ${more.join(" · ")}`),
    notes.length > 0 && h("small", "warning", ` ${notes.join(" ")}`),
  );
}
