// A fight that goes by turns, in the view of the fight.

import { isDown } from "../../../parts/characters.js";
import { h } from "../../../parts/dom.js";
import { button } from "../../../table/controls.js";
import { stepButton } from "../../../table/fight.js";
import { lastRoll } from "../../../table/rolling.js";
import { act } from "../../../table/sending.js";
import { compose } from "./compose.js";

/** @import { Place, Round } from "../../../parts/rounds.js" */
/** @import { Table } from "../../../table/table.js" */

/** @type {import("../../../table/game.js").FightControls} */
export const TURNS = {
  family: "turns",
  rollsToJoin: true,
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
      detail: isUp && [attacker, repeatButton(table, round, place, "small"), delayButton(table, round, place)],
    };
  },
  prompt(table, round, place) {
    if (place.state !== "acting") return undefined;
    const end = stepButton(table, "End turn", () => act(table, "turns.next"), {
      "aria-label": `End turn for ${place.character.name}`,
    });
    return {
      words: "your turn.",
      controls: [repeatButton(table, round, place, ""), delayButton(table, round, place), end],
      isUrgent: true,
    };
  },
};

/** Repeats the fighter's last attack from this tab, if its target is still up. @param {Table} table @param {Round} round @param {Place} place @param {string} look */
function repeatButton(table, { round, order }, { id }, look) {
  const last = lastRoll(table, "percentile.attack", id);
  const isUp = order.some((place) => place.id === last?.params.target && !isDown(place.character));
  const isSecret = table.isSharing && last?.params.visibility;
  return (
    last && round > 1 && isUp && !isSecret && button("Same as last round", last.repeat, { class: look, key: "same" })
  );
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
