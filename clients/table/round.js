// The running fight: its order, what each fighter still has to do, and the GM's controls.

import { isDown, portrait } from "../parts/characters.js";
import { setName } from "../games/ore/look.js";
import { h } from "../parts/dom.js";
import { roundsIn } from "../parts/rounds.js";
import { isBlank, spaced, titled } from "../parts/words.js";
import { button } from "./controls.js";
import { confirmed } from "./dialog.js";
import { openMethod } from "./forms/method.js";
import { act } from "./sending.js";
import { roll } from "./roller.js";

/** @import { Place, Round } from "../parts/rounds.js" */
/** @import { Table } from "./table.js" */

/** @type {Record<string, string>} */
const NEXT = { declare: "On to rolling", roll: "Roll the rest", resolve: "Resolve, or next round", "": "Next turn" };

/** @param {Table} table @param {(id: string) => void} choose Opens a sheet. */
export function roundPanels(table, choose) {
  return roundsIn(table.documents).map((round) =>
    h(
      "section",
      { class: "block round", key: round.family, "aria-label": "Round" },
      h("h2", {}, `Round ${round.round}`, round.phase && h("span", "tag", titled(round.phase))),
      h(
        "ol",
        "cast",
        round.order.map((place) => placeView(table, round, place, choose)),
      ),
      controls(table, round),
    ),
  );
}

/** What the round needs from a player now, to show wherever they are on the page. @param {Table} table */
export function roundPrompts(table) {
  if (table.isGm) return [];
  return roundsIn(table.documents).flatMap((round) => {
    const { family, phase, order } = round;
    const prompts = order
      .filter(({ character, state }) => table.plays(character) && (state === "acting" || phase === "roll"))
      .flatMap((place) => {
        const next = nextStep(table, round, place, "primary");
        const words = h("p", {}, h("b", {}, place.character.name), phase ? `: time to ${phase}.` : ": your turn.");
        return next || !phase
          ? h("div", { class: "prompt row spread wrap", key: place.character.id }, words, next)
          : [];
      });
    const acting = order.find((place) => place.state === "acting")?.character.name;
    const state = [`Round ${round.round}`, phase, acting && `waiting for ${acting}`].filter(Boolean).join(" · ");
    return prompts.length ? prompts : h("p", { class: "round-state hint", key: family }, state);
  });
}

/** @param {Table} table @param {Round} round @param {Place} place @param {(id: string) => void} choose */
function placeView(table, round, place, choose) {
  const { character, state, note } = place;
  return h(
    "li",
    { class: `member ${state}`, key: character.id, "aria-current": state === "acting" ? "step" : null },
    portrait(character),
    button(character.name, () => choose(character.id), { class: "name" }),
    character.hidden && h("span", "tag", "hidden"),
    (table.plays(character) && nextStep(table, round, place, "small")) || h("small", "hint", note),
    round.family === "combat" ? planView(table, character.id) : moveUp(table, round, character),
  );
}

/** The GM's button that swaps a fighter with the one ahead. @param {Table} table @param {Round} round @param {Place["character"]} character */
function moveUp(table, { order }, { id, name }) {
  const ahead = order[order.findIndex((place) => place.character.id === id) - 1];
  if (!ahead || !table.catalog.has("turns.reorder")) return undefined;
  const swap = () => act(table, "turns.reorder", { characters: [id, ahead.character.id] });
  return button("↑", swap, { class: "small", "aria-label": `Move ${name} up` });
}

/** What a fighter has yet to do, and with which sets. Only GMs are sent this. @param {Table} table @param {string} id */
function planView(table, id) {
  const { moves = [], sets = [] } = table.documents.get("combat.plan", id) ?? {};
  const deeds = moves.map((/** @type {any} */ { action, done }) =>
    h(done ? "s" : "span", {}, [spaced(action.action), table.character(action.target)?.name].filter(Boolean).join(" ")),
  );
  return moves.length > 0 && h("small", "plan hint row wrap", deeds, h("b", {}, sets.map(setName).join(" ")));
}

/** Moving on can leave someone out, so that takes a second press. @param {Table} table @param {Round} round */
async function moveOn(table, { family, phase, order }) {
  const names = (/** @type {Place[]} */ places) => places.map((place) => place.character.name).join(", ");
  const silent = phase === "declare" ? order.filter((place) => !place.note && !isDown(place.character)) : [];
  const choosing = order.filter((place) => table.documents.get("combat.plan", place.character.id)?.dice === "rolling");
  if (
    silent.length &&
    !(await confirmed("Not everyone has declared", `No action this round for: ${names(silent)}.`, "Go on"))
  )
    return;
  const force = phase === "roll" && choosing.length > 0;
  if (force && !(await confirmed("A roll waits for a choice", `No sets this round for: ${names(choosing)}.`, "Go on")))
    return;
  await act(table, `${family}.next`, force ? { force } : {});
}

/** @param {Table} table @param {string} phase */
function nextWords(table, phase) {
  if (phase !== "resolve" || table.isSharing) return NEXT[phase] ?? "Next";
  const moves = [...table.documents.all("combat.plan").values()].flatMap((plan) => plan.moves);
  return moves.some((move) => !move.done) ? "Resolve" : "Next round";
}

/** @param {Table} table @param {Round} round @param {Place} place @param {string} look */
function nextStep(table, { phase, order }, { character, note, state }, look) {
  const { id, name, sheet } = character;
  const props = (/** @type {string} */ verb) => ({ class: look, key: verb, "aria-label": `${verb} for ${name}` });
  if (!phase && state === "acting") {
    const canWait = order
      .slice(order.findIndex((place) => place.character.id === id) + 1)
      .some((place) => !isDown(place.character));
    return h(
      "span",
      "row wrap",
      !table.isGm && button("End turn", () => act(table, "turns.next"), props("End turn")),
      canWait && button("Delay", () => act(table, "turns.delay"), { ...props("Delay"), class: "small" }),
    );
  }
  const isResolved = table.documents.get("combat.plan", id)?.moves.some((/** @type {any} */ move) => move.done);
  const isAsked = [...table.secrets.all("choice").values()].some((choice) => choice.data.character === id);
  const start = () => declared(table, id) ?? { weapon: sheet.weapons?.[0] };
  const declare = () => openMethod(table, "combat.declare", { character: id }, start());
  const verb = note ? "Change" : "Declare";
  const change = (phase === "declare" || (phase && table.isGm && !isResolved)) && button(verb, declare, props(verb));
  if (phase !== "roll" || note !== "declared" || isAsked) return change || undefined;
  const andPick = () => roll(table, "combat.roll", { character: id, choose_set: true });
  return h(
    "span",
    "row wrap",
    button("Roll", () => roll(table, "combat.roll", { character: id }), props("Roll")),
    change || button("Pick the set myself", andPick, { ...props("Pick the set myself"), class: "small" }),
  );
}

/** What a fighter has declared, as params. Only GMs are sent this. @param {Table} table @param {string} id */
function declared(table, id) {
  const { moves = [], running, bonus, penalty } = table.documents.get("combat.plan", id) ?? {};
  const filledIn = (/** @type {object} */ fields) =>
    Object.fromEntries(
      Object.entries(fields).filter(
        ([name, value]) => value && !isBlank(value) && (name !== "difficulty" || value !== 1),
      ),
    );
  const [first, ...also] = moves.map((/** @type {any} */ move) => filledIn(move.action));
  return first && { ...first, ...filledIn({ also, running, bonus, penalty }) };
}

/** @param {Table} table @param {Round} round */
function controls(table, round) {
  const { family, phase } = round;
  // Every player has `turns.next`, for their own turn, so it does not show who runs the fight.
  if (!table.catalog.has(phase ? "combat.next" : "turns.end")) return undefined;
  const small = { class: "small" };
  return [
    button(nextWords(table, phase), () => moveOn(table, round), { class: "primary wide" }),
    h(
      "div",
      "row wrap",
      phase === "resolve" && button("Resolve one", () => act(table, "combat.resolve"), { ...small, key: "one" }),
      button("Add", () => openMethod(table, `${family}.join`), { ...small, "aria-label": "Add fighters" }),
      button("Remove", () => openMethod(table, `${family}.leave`), { ...small, "aria-label": "Remove fighters" }),
      button("End", () => act(table, `${family}.end`), { ...small, "aria-label": "End the fight" }),
    ),
  ];
}
