// The sets of a round: the order in which they resolve, and picking which action gets which.

import { h } from "../../../parts/dom.js";
import { spaced } from "../../../parts/words.js";
import { act } from "../../../table/sending.js";
import { setName } from "../look.js";
import { setButton } from "./choices.js";
import { toldOf } from "./round-log.js";

/** @import { Fields } from "../../../js/types.js" */
/** @import { Round } from "../../../parts/rounds.js" */
/** @import { Table } from "../../../table/table.js" */
/** @import { DiceSet } from "../look.js" */
/** @import { Told } from "./round-log.js" */

/** The heights that were picked in this tab, by round and fighter. Only GMs are sent the stored ones. @type {Map<string, (number | null)[]>} */
const picked = new Map();

/** @param {Table} table @param {Fields} action */
function deed(table, { action, target, targets }) {
  return [spaced(action), table.character(target ?? targets?.[0])?.name].filter(Boolean).join(" ");
}

/** A GM gets the true order from the server. Anyone else gets the sets as they were rolled. @param {Table} table @param {Round} round */
export function setsInOrder(table, { phase, order }) {
  if (phase === "declare") return undefined;
  const isExact = table.catalog.has("combat.queue") && !table.isSharing;
  const hasRolled = (/** @type {Fields} */ { character }) =>
    phase === "resolve" || order.some(({ id, note }) => id === character && note === "rolled");
  /** @type {Fields[]} */
  const actions = isExact ? (table.lookUp("combat.queue", {}).value?.actions ?? []) : asRolled(toldOf(table.recent));
  const items = actions
    .filter(hasRolled)
    .map((each, at) =>
      h(
        "li",
        { key: at, class: "row" },
        h("b", each.set ? "set-name" : "set-name hint", each.set ? setName(each.set) : "–"),
        h("span", {}, h("b", {}, table.character(each.character)?.name), `: ${deed(table, each)}`),
      ),
    );
  const title = isExact ? "Order of resolving" : "Sets as rolled, fastest first";
  return items.length > 0 && h("div", "queue", h("h3", {}, title), h("ol", { "aria-label": title }, items));
}

/** @param {Map<string, Told>} told */
function asRolled(told) {
  const waiting = [...told].flatMap(([character, { actions, roll, acted }]) => {
    const sets = actions.length === 1 ? (roll?.set ? [roll.set] : []) : (roll?.sets ?? []).slice(0, actions.length);
    const left =
      acted.length >= actions.length
        ? []
        : sets.filter(({ height }) => !acted.some(({ set }) => set?.height === height));
    return left.map((set) => ({
      character,
      set,
      ...(actions.length === 1 ? actions[0] : { action: `one of ${actions.length} actions` }),
    }));
  });
  return waiting.sort((one, other) => other.set.width - one.set.width || other.set.height - one.set.height);
}

/** For a fighter with several sets and nothing resolved: each action, with the sets to tap. @param {Table} table @param {Round} round @param {string} id */
export function setPicker(table, { round }, id) {
  const { actions = [], roll, acted = [] } = toldOf(table.recent).get(id) ?? {};
  const plan = table.documents.get("combat.plan", id);
  /** @type {DiceSet[]} */
  const sets = plan?.sets ?? roll?.sets ?? [];
  if (
    sets.length < 2 ||
    acted.length ||
    !table.documents.get("combat.fighter", id)?.rolled ||
    !table.catalog.has("combat.assign")
  )
    return undefined;
  const key = JSON.stringify([round, id, roll]);
  /** @type {(number | null)[]} */
  const heights =
    plan?.moves.map((/** @type {Fields} */ { assigned }) => assigned) ?? picked.get(key) ?? actions.map(() => null);
  /** @param {number} at @param {number} height */
  const pick = (at, height) => {
    const next = heights.map((each, index) => (index === at ? height : each === height ? null : each));
    act(table, "combat.assign", { character: id, heights: next }, () => {
      picked.set(key, next);
      table.changed();
    });
  };
  // A lone attack uses the set that its roll was read as. What is best for anything else is settled as it resolves.
  const usual = actions.length === 1 && actions[0].action === "attack" ? roll?.set?.height : undefined;
  const rows = actions.map((action, at) =>
    h(
      "div",
      { class: "row wrap", role: "group", "aria-label": `Set for action ${at + 1}`, key: at },
      actions.length > 1 && h("span", "hint", `${at + 1}. ${deed(table, action)}`),
      sets.map((set) =>
        setButton(set, () => pick(at, set.height), { isChosen: (heights[at] ?? usual) === set.height }),
      ),
    ),
  );
  return rows.length > 0 ? h("div", "set-picker", rows) : undefined;
}
