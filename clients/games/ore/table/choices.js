// Questions that are answered on the dice themselves: the faces of wiggle and expert dice, and which set to use.

import { h, render } from "../../../parts/dom.js";
import { button } from "../../../table/controls.js";
import { facesOf, setName } from "../look.js";

/** @import { Choice, Fields } from "../../../js/types.js" */
/** @import { DiceSet } from "../look.js" */

export const FACES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

/** @param {Choice} choice @param {(value: unknown) => unknown} answer */
export function choiceView({ type, data }, answer) {
  if (type === "ore.wiggle" || type === "ore.expert") return facePicker(data, answer);
  if (type !== "ore.set") return undefined;
  /** @type {DiceSet[]} */
  const sets = data.sets;
  return h(
    "div",
    "row wrap",
    sets.map((set) => setButton(set, () => answer(set.height), { isBest: set.height === data.best })),
  );
}

/** @param {Choice} choice @param {unknown} answer */
export function methodRolledBy({ type }, answer) {
  return type === "ore.expert" || (type === "ore.offer" && answer !== "keep") ? "ore.roll" : undefined;
}

/** Some dice, to be pressed. @param {number[]} faces @param {string} label @param {() => unknown} press @param {import("../../../parts/dom.js").Props} [props] @param {string | false} [caption] */
function diceButton(faces, label, press, props = {}, caption = false) {
  const dice = h(
    "span",
    faces.length > 1 ? "group set" : "group loose",
    faces.map((face) => h("span", "die", face)),
  );
  const shown = h("span", { class: "dice", "aria-hidden": true }, dice, caption && h("small", {}, caption));
  return button([shown, h("span", "unseen", label)], press, { class: "dice-button", key: label, ...props });
}

/** @param {DiceSet} set @param {() => unknown} press @param {{ isBest?: boolean, isChosen?: boolean }} state */
export function setButton(set, press, { isBest, isChosen }) {
  const label = `${setName(set)}${isBest ? ", best" : ""}`;
  return diceButton(facesOf(set), label, press, { "aria-pressed": isChosen }, Boolean(isBest) && "best");
}

/** One tap for each die: on the dice that it should match, or on any face. @param {Fields} data @param {(faces: number[]) => unknown} answer */
function facePicker({ wiggle, experts, best, faces = [] }, answer) {
  const count = wiggle ?? experts;
  const element = h("div", "face-picker");
  const choose = (/** @type {number[]} */ chosen) => {
    if (chosen.length === count) answer(chosen);
    const soFar = chosen.length < count ? chosen : [];
    /** @type {number[]} */
    const all = [...faces, ...soFar];
    const groups = [...new Set(all)].map((face) => all.filter((each) => each === face));
    groups.sort((one, other) => other.length - one.length || other[0] - one[0]);
    const unused = FACES.filter((face) => !all.includes(face));
    render(
      element,
      h(
        "div",
        "row wrap",
        best && button(`Best: ${best.join(", ")}`, () => answer(best), { class: "primary" }),
        groups.map((group) => diceButton(group, `Face ${group[0]}`, () => choose([...soFar, group[0]]))),
      ),
      h(
        "div",
        "row wrap faces",
        groups.length > 0 && h("span", "hint", "Tap dice to match them, or take"),
        unused.map((face) => button(face, () => choose([...soFar, face]), { key: face, "aria-label": `Face ${face}` })),
      ),
      h(
        "p",
        { role: "status" },
        soFar.length > 0 && [
          `${count - soFar.length} more to set. `,
          button("Start again", () => choose([]), { class: "small" }),
        ],
      ),
    );
  };
  choose([]);
  return element;
}
