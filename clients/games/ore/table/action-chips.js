// The chips for one action: what it is, at whom, where, and how. Each changes the action's params in place.

import { h } from "../../../parts/dom.js";
import { ownValue, titled } from "../../../parts/words.js";
import { characterChips } from "../../../table/composer.js";
import { chip, chips, select } from "../../../table/controls.js";
import { statTitle } from "../../../table/sheet/traits.js";
import { locationPicker } from "../wounds.js";
import { FACES } from "./choices.js";
import { armsOf, isMove, isPerson, movesOf, OTHER_ACTIONS } from "./moves.js";

/** @import { Fields } from "../../../js/types.js" */
/** @import { Character } from "../../../parts/characters.js" */
/** @import { Table } from "../../../table/table.js" */

const AT_A_FOE = ["attack", "aim", "suppress", "feint"];
const UNROLLED = ["cover", "aim", "pick_up", "move", "pass"];
/** What each kind of maneuver goes with, by a weapon's reach. @type {Record<string, string[]>} */
const REACHES = { melee: ["melee"], melee_or_thrown: ["melee", "thrown"] };
/** What the built-in maneuvers are for. @type {Record<string, string>} */
const MEANINGS = {
  expert: "you set one die before the rest are rolled",
  determined: "no botch or near miss",
  fast: "it resolves as if a die wider",
  powerful: "it hurts as if a die wider",
  careful: "its Killing becomes Shock",
  vicious: "its Shock becomes Killing",
  choke: "a hold on the throat, which hurts each round",
  daze: "the target rolls fewer dice for a time",
  disarm: "a hit on the arm makes the target drop a weapon",
  knockdown: "the target falls",
  shove: "the target loses a die from a set",
  wrestle: "you both fall, with the target pinned",
};
const CALLED_SHOT = "called_shot";

/** @param {Fields} action */
export function takesDice({ action }) {
  return !UNROLLED.includes(action);
}

/** What an action still lacks, as an instruction. @param {Character} character @param {Fields} action */
export function missingFrom(character, action) {
  if (AT_A_FOE.includes(action.action) && !action.target) return "Pick a target";
  if (needsLocation(character, action) && !action.location) return "Pick a location";
  if (action.maneuvers?.includes("expert") && !action.face) return "Pick the expert die's face";
  if (action.action === "cover" && !action.cover) return "Pick the cover";
  return needsStat(character, action) && !action.stat && "Pick a stat";
}

/** @param {Character} character @param {Fields} action */
function needsLocation({ sheet }, action) {
  return (
    action.maneuvers?.includes(CALLED_SHOT) ||
    (action.action === "power" && ownValue(sheet.powers, action.power)?.heals && action.target)
  );
}

/** @param {Character} character @param {Fields} action */
function needsStat({ sheet }, action) {
  const skill = ownValue(sheet.skills, action.skill);
  return Boolean(skill && !skill.stat);
}

/** Every move, for changing what an action is. @param {Table} table @param {Character} character @param {Fields} action @param {(start: Fields) => void} change */
export function moveChips(table, character, action, change) {
  const skills = Object.keys(character.parts["sheet.ore"]?.skills ?? {});
  /** @type {[Fields, string][]} */
  const others = [
    ...Object.entries(OTHER_ACTIONS).map(
      ([name, words]) => /** @type {[Fields, string]} */ ([{ action: name }, words]),
    ),
    ...skills.map((skill) => /** @type {[Fields, string]} */ ([{ action: "skill", skill }, titled(skill)])),
  ];
  const chosen = others.findIndex(([start]) => isMove({ words: "", action: start }, action));
  const options = others.map(([, words], at) => /** @type {[string, string]} */ ([String(at), words]));
  return chips(
    "Action",
    movesOf(table, character).map((move) => chip(move.words, isMove(move, action), () => change(move.action))),
    select([["-1", "Something else…"], ...options], String(chosen), {
      "aria-label": "Another action",
      key: `other ${chosen < 0}`,
      onchange: (/** @type {any} */ event) => event.target.value >= 0 && change(others[event.target.value][0]),
    }),
  );
}

/** Whom the action is aimed at, and the choices that it cannot do without. @param {Table} table @param {Character} character @param {Fields} action @param {Fields} state */
export function neededChips(table, character, action, state) {
  const bodies = table.characters().filter(({ system }) => table.catalog.hasParts(system, "sheet.gear"));
  const others = bodies.filter(({ id }) => id !== character.id);
  const chosen = [action.target, ...(action.more_targets ?? [])].filter(Boolean);
  const hitsSeveral =
    action.spray || action.action === "suppress" || (action.action === "attack" && !isPerson(table, character));
  const isOptional = !AT_A_FOE.includes(action.action);
  const pick = (/** @type {string} */ id) => {
    const [target, ...more] = hitsSeveral ? toggled(chosen, id) : isOptional && id === action.target ? [] : [id];
    Object.assign(action, { target, more_targets: more });
  };
  const label =
    ownValue({ block: "Protect another", defend: "Protect another", power: "On" }, action.action) ??
    (!isOptional && "Target");
  const stats = character.parts["sheet.ore"]?.stats ?? {};
  const covers = action.action === "cover" ? Object.keys(table.catalog.rowsNow("ore.armor")) : [];
  return [
    label &&
      characterChips(table, character, label, {
        among: action.action === "power" ? bodies : others,
        chosen,
        pick,
        state,
      }),
    needsStat(character, action) &&
      chips(
        "Stat",
        Object.keys(stats).map((stat) =>
          chip(statTitle(table, stat, stats), action.stat === stat, () => (action.stat = stat)),
        ),
      ),
    covers.length > 0 &&
      chips(
        "Behind",
        covers.map((name) => chip(titled(name), action.cover?.[0]?.name === name, () => (action.cover = [{ name }]))),
      ),
  ];
}

/** @param {Fields} action */
export function calledShotChip(action) {
  const toggle = () =>
    Object.assign(action, { maneuvers: toggled(action.maneuvers, CALLED_SHOT), location: undefined });
  return action.action === "attack" && chip("Called shot", Boolean(action.maneuvers?.includes(CALLED_SHOT)), toggle);
}

/** The target's figure, if the action needs a place on it. @param {Table} table @param {Character} character @param {Fields} action */
export function figureFor(table, character, action) {
  const wounds = table.character(action.target)?.parts["sheet.wounds"]?.wounds;
  return (
    needsLocation(character, action) && locationPicker(wounds, action.location, (name) => (action.location = name))
  );
}

/** Maneuvers, range and the like. @param {Table} table @param {Character} character @param {Fields} action @param {Fields} state */
export function furtherChips(table, character, action, state) {
  if (!takesDice(action)) return [];
  const isAttack = action.action === "attack";
  const arms = isAttack ? armsOf(table, character, action) : {};
  const isRanged = isAttack && arms.reach !== "melee" && table.catalog.has("combat.act");
  const fits = (/** @type {string} */ on) =>
    on === "any" ||
    (isAttack && (on === "attack" || (on in REACHES && (!arms.reach || REACHES[on].includes(arms.reach)))));
  const maneuvers = Object.entries(table.catalog.rowsNow("combat.maneuvers")).filter(
    ([name, { on }]) => name !== CALLED_SHOT && fits(on),
  );
  const toggle = (/** @type {string} */ name) => {
    action.maneuvers = toggled(action.maneuvers, name);
    if (name === "expert") action.face = undefined;
  };
  /** @param {string} param @param {string} words */
  const flag = (param, words) => chip(words, Boolean(action[param]), () => (action[param] = !action[param]));
  /** @param {string} label @param {string} param @param {string} source */
  const oneOf = (label, param, source) =>
    chips(
      label,
      Object.entries(table.catalog.rowsNow(source)).map(([name, row]) =>
        chip(
          `${titled(name)}${typeof row === "number" ? ` (${row})` : param === "range" && !name.includes("_") ? " range" : ""}`,
          action[param] === name,
          () => (action[param] = action[param] === name ? undefined : name),
        ),
      ),
    );
  const bystanders = table
    .characters()
    .filter(({ id, system }) => id !== action.target && table.catalog.hasParts(system, "sheet.gear"));
  const caught = {
    among: bystanders,
    chosen: action.caught ?? [],
    pick: (/** @type {string} */ id) => (action.caught = toggled(action.caught, id)),
    state,
  };
  return [
    arms.area && characterChips(table, character, "Also in the blast", caught),
    maneuvers.length > 0 &&
      chips(
        "Maneuvers",
        maneuvers.map(([name]) => chip(titled(name), Boolean(action.maneuvers?.includes(name)), () => toggle(name))),
        arms.spray > 0 &&
          chip("Spray", Boolean(action.spray), () => Object.assign(action, { spray: !action.spray, more_targets: [] })),
        isRanged && [flag("sniping", "Sniping"), flag("target_moving", "Moving target")],
      ),
    maneuvers.map(
      ([name]) =>
        action.maneuvers?.includes(name) && name in MEANINGS && h("p", "hint", `${titled(name)}: ${MEANINGS[name]}.`),
    ),
    action.maneuvers?.includes("expert") &&
      chips(
        "Expert die",
        FACES.map((face) => chip(face, action.face === face, () => (action.face = face))),
      ),
    isRanged && oneOf("Range", "range", "combat.ranges"),
    !isAttack && oneOf("Difficulty", "difficulty", "ore.difficulties"),
  ];
}

/** A list with an item added, or taken out if it was there. @param {string[] | undefined} list @param {string} item */
function toggled(list = [], item) {
  return list.includes(item) ? list.filter((each) => each !== item) : [...list, item];
}
