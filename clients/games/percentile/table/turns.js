// A fight that goes by turns, in the view of the fight.

import { isDown } from "../../../parts/characters.js";
import { h } from "../../../parts/dom.js";
import { button } from "../../../table/controls.js";
import { stepButton } from "../../../table/fight.js";
import { roll } from "../../../table/rolling.js";
import { act } from "../../../table/sending.js";
import { compose } from "./compose.js";

/** @import { Entry } from "../../../js/types.js" */
/** @import { Place, Round } from "../../../parts/rounds.js" */
/** @import { Table } from "../../../table/table.js" */

/** @type {import("../../../table/game.js").FightControls} */
export const TURNS = {
  family: "turns",
  steps: (table) =>
    table.catalog.isOpen("turns.next") &&
    h(
      "div",
      "steps",
      stepButton(table, "Next turn", () => act(table, "turns.next")),
    ),
  awaited: (_, { order }) => order.filter(({ state }) => state === "acting"),
  fighter(table, round, place) {
    const isUp = table.isGm && place.state === "acting";
    const attack = () => compose(table, place.character, {});
    const attacker =
      isUp &&
      button("Attack", attack, { class: "small", key: "attack", "aria-label": `Attack for ${place.character.name}` });
    return {
      control: moveUp(table, round, place),
      detail: isUp && [attacker, repeatButton(table, place, "small"), delayButton(table, round, place)],
    };
  },
  prompt(table, round, place) {
    if (place.state !== "acting") return undefined;
    const end = stepButton(table, "End turn", () => act(table, "turns.next"), {
      "aria-label": `End turn for ${place.character.name}`,
    });
    return {
      words: "your turn.",
      controls: [repeatButton(table, place, ""), delayButton(table, round, place), end],
      isUrgent: true,
    };
  },
};

/** Attacks as the fighter did in its last turn, unless it has attacked in this one. @param {Table} table @param {Place} place @param {string} look */
function repeatButton(table, { id }, look) {
  const begins = (/** @type {Entry} */ { events }) =>
    events.some(({ type, data }) => type === "turns.turn_began" && data.character === id);
  const attacksIn = (/** @type {Entry[]} */ entries = []) =>
    entries.flatMap(({ events, visibility }) =>
      events
        .filter(({ type, data }) => type === "percentile.rolled" && data.character === id && data.action === "attack")
        .map(({ data }) => ({ data, visibility })),
    );
  if (table.secrets.get("turns.fight", "current")?.round === 1) return undefined;
  const [now, before] = table.recentSecrets.stretches(begins, 2);
  const { data, visibility } = attacksIn(before).at(-1) ?? {};
  const target = table.character(data?.target);
  if (!data?.weapon || !target || isDown(target) || attacksIn(now).length) return undefined;
  const params = {
    character: id,
    target: target.id,
    weapon: data.weapon,
    skill: data.skill,
    ...(visibility && { visibility }),
  };
  return button("Same as last round", () => roll(table, "percentile.attack", params), { class: look, key: "same" });
}

/** @param {Table} table @param {Round} round @param {Place} place */
function delayButton(table, { order }, place) {
  const canWait = order.slice(order.indexOf(place) + 1).some(({ character }) => !isDown(character));
  const props = { class: "small", key: "delay", "aria-label": `Delay for ${place.character.name}` };
  return (
    canWait && table.catalog.has("turns.delay") && stepButton(table, "Delay", () => act(table, "turns.delay"), props)
  );
}

/** The GM's button that swaps a fighter with the one ahead. @param {Table} table @param {Round} round @param {Place} place */
function moveUp(table, { order }, place) {
  const ahead = order[order.indexOf(place) - 1];
  const swap = () => act(table, "turns.reorder", { characters: [place.id, ahead.id] });
  return (
    ahead &&
    table.catalog.has("turns.reorder") &&
    button("↑", swap, { class: "small", "aria-label": `Move ${place.character.name} up` })
  );
}
