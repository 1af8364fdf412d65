// The view of a running fight, and what it asks of a player. Each game fills in what is special to its fights.

import { conditionTags, portrait } from "../parts/characters.js";
import { classes, h } from "../parts/dom.js";
import { roundsIn } from "../parts/rounds.js";
import { titled } from "../parts/words.js";
import { button } from "./controls.js";
import { confirmed, DOUBLE_CLICK_MS } from "./dialog.js";
import { openMethod } from "./forms/method.js";
import { act } from "./sending.js";

/** @import { Child } from "../parts/dom.js" */
/** @import { Place, Round } from "../parts/rounds.js" */
/** @import { FightControls } from "./game.js" */
/** @import { Table } from "./table.js" */

let isResting = false;

/**
 * A button that moves a fight on. All such rest for a moment after one is pressed, so a double click is one step.
 * @param {Table} table @param {string} words @param {() => Promise<unknown>} step @param {import("../parts/dom.js").Props} [props]
 */
export function stepButton(table, words, step, props = {}) {
  const rest = (/** @type {boolean} */ isNow) => {
    isResting = isNow;
    table.changed();
  };
  const press = async () => {
    if (isResting) return;
    rest(true);
    await step().finally(() => setTimeout(() => rest(false), DOUBLE_CLICK_MS));
  };
  return button(words, press, { class: "primary", key: "step", ...props, "aria-disabled": isResting });
}

/** @param {Table} table @returns {[Round, FightControls][]} */
function fightsOf(table) {
  return roundsIn(table.documents).flatMap((round) => {
    const game = table.games.find(({ fights }) => fights.family === round.family);
    return game ? [[round, game.fights]] : [];
  });
}

/** @param {Table} table @param {(id: string) => void} choose Opens a sheet. */
export function fightPanels(table, choose) {
  return fightsOf(table).map(([round, fights]) => {
    const { family, phases, phase, order } = round;
    const steps = phases.map((each) =>
      h("span", { class: classes("tag", each === phase && "now"), key: each }, titled(each)),
    );
    const awaited = fights.awaited(table, round);
    return h(
      "section",
      { class: "block round", key: family, "aria-label": "Round" },
      h(
        "div",
        "row wrap",
        h("h2", {}, `Round ${round.round}`),
        h("span", { class: "row phases", role: "img", "aria-label": `Phase: ${phase}`, hidden: !phase }, steps),
      ),
      fights.steps(table, round),
      awaited.length > 0 && h("p", "awaited", "Waiting for ", h("b", {}, namesOf(awaited))),
      fights.summary?.(table, round),
      h(
        "ol",
        { class: "cast", "aria-label": "Fighters" },
        order.map((place) => placeView(place, fights.fighter(table, round, place), choose)),
      ),
      table.catalog.isOpen(`${family}.end`) && upkeep(table, fights),
    );
  });
}

/** @param {Place[]} places */
export function namesOf(places) {
  return places.map(({ character }) => character.name).join(", ");
}

/** @param {Place} place @param {{ control: Child, detail?: Child }} own @param {(id: string) => void} choose */
function placeView({ character, state }, { control, detail }, choose) {
  const tags = [character.hidden && h("span", "tag", "hidden"), ...conditionTags(character)].filter(Boolean);
  return h(
    "li",
    { class: `member ${state}`, key: character.id, "aria-current": state === "acting" ? "step" : null },
    portrait(character),
    button(character.name, () => choose(character.id), { class: "name" }),
    control,
    h("div", "plan hint row wrap", tags, detail),
  );
}

/** @param {Table} table @param {FightControls} fights */
function upkeep(table, { family, rollsToJoin = false }) {
  const end = async () => {
    const consequence = "The order, and anything declared or rolled that has not resolved, are dropped. Wounds stay.";
    if (await confirmed("End the fight?", consequence, "End it")) await act(table, `${family}.end`);
  };
  /** @param {string} verb @param {string} method */
  const change = (verb, method) => {
    const title = `${verb} fighters`;
    const isFighting = (/** @type {string} */ id) => Boolean(table.documents.get(`${family}.fighter`, id));
    const fits = (/** @type {{ id: string }} */ { id }) => isFighting(id) === (method === "leave");
    const open = () =>
      openMethod(table, `${family}.${method}`, {}, {}, { title, verb, rolls: rollsToJoin && method === "join", fits });
    return button(verb, open, { class: "small", "aria-label": title, key: verb });
  };
  return h(
    "div",
    { class: "row wrap", key: "upkeep" },
    change("Add", "join"),
    change("Remove", "leave"),
    button("End", end, { class: "small", "aria-label": "End the fight" }),
  );
}

/** What the fights need from a player now, to show wherever they are on the page. @param {Table} table */
export function fightPrompts(table) {
  const reminders = table.games.flatMap((game) => game.reminders?.(table) ?? []);
  if (table.isGm) return reminders;
  const prompts = fightsOf(table).flatMap(([round, fights]) => {
    const own = promptsOf(table, round, fights).map(({ character, words, controls, isUrgent }) =>
      h(
        "div",
        { class: classes("prompt row spread wrap", !isUrgent && "calm"), key: character.id },
        h("p", {}, h("b", {}, character.name), `: ${words}`),
        h("div", "row wrap", controls),
      ),
    );
    const [first, ...others] = fights.awaited(table, round);
    const awaited = first && `${first.character.name}${others.length ? ` and ${others.length} more` : ""}`;
    const state = [`Round ${round.round}`, round.phase, awaited && `waiting for ${awaited}`]
      .filter(Boolean)
      .join(" · ");
    return [h("p", { class: "round-state hint", key: round.family }, state), ...own];
  });
  return [...prompts, ...reminders];
}

/** How many of a player's characters a fight is waiting for. @param {Table} table */
export function countAwaited(table) {
  const prompts = table.isGm ? [] : fightsOf(table).flatMap(([round, fights]) => promptsOf(table, round, fights));
  return prompts.filter(({ isUrgent }) => isUrgent).length;
}

/** @param {Table} table @param {Round} round @param {FightControls} fights */
function promptsOf(table, round, fights) {
  return round.order.flatMap((place) => {
    const prompt = table.plays(place.character) && fights.prompt(table, round, place);
    return prompt ? [{ ...prompt, character: place.character }] : [];
  });
}
