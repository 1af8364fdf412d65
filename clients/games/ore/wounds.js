// The hit-location figure, and its boxes.

import { classes, h, svg } from "../../parts/dom.js";
import { titled } from "../../parts/words.js";

/** @typedef {{ boxes: number, shock: number, killing: number }} Boxes */
/** @typedef {Record<string, Boxes>} Wounds */

const MOST_BOXES_DRAWN = 30;
const ARM = "M29 39q-8 1-10 10L7 100q-1 8 5 9t8-6l11-42z";
const LEG = "M34 104h15l-2 82q0 8-7 8t-7-8l-2-62z";
const MIRROR = "matrix(-1 0 0 1 100 0)";
/** @type {Record<string, { d: string, transform?: string }>} */
const SHAPES = {
  head: { d: "M50 3c8 0 13 6 13 14s-5 16-13 16-13-8-13-16S42 3 50 3z" },
  torso: { d: "M32 38q18-4 36 0l-2 36 1 27H33l1-27z" },
  left_arm: { d: ARM },
  right_arm: { d: ARM, transform: MIRROR },
  left_leg: { d: LEG },
  right_leg: { d: LEG, transform: MIRROR },
};

/** @param {Wounds} wounds */
function isHumanoid(wounds) {
  const names = Object.keys(wounds);
  return names.length === Object.keys(SHAPES).length && names.every((name) => name in SHAPES);
}

/**
 * A body whose parts take on the colour of their damage, or else one bar for all of it.
 * @param {Wounds} wounds @param {(location: string) => void} [onPick] @param {string} [chosen]
 */
export function silhouette(wounds, onPick, chosen) {
  const hurt = Object.entries(wounds).filter(([, each]) => each.shock + each.killing > 0);
  const label = { role: "img", "aria-label": hurt.map((each) => described(...each)).join(" ") || "No wounds." };
  if (!isHumanoid(wounds)) return h("span", { class: "damage-bar", style: shares(Object.values(wounds)), ...label });
  const parts = Object.entries(SHAPES).map(([name, shape]) =>
    svg(
      "g",
      {
        style: shares([wounds[name]]),
        class: name === chosen ? "chosen" : null,
        onclick: onPick && (() => onPick(name)),
      },
      ["skin", "shock", "killing"].map((layer) => svg("path", { class: layer, ...shape })),
    ),
  );
  return svg("svg", { class: "silhouette", viewBox: "0 0 100 197", ...label }, parts);
}

/** @param {Boxes[]} locations */
function shares(locations) {
  /** @param {keyof Boxes} field */
  const total = (field) => locations.reduce((sum, each) => sum + each[field], 0);
  const boxes = total("boxes") || 1;
  const anyOf = { "--any-shock": Math.sign(total("shock")), "--any-killing": Math.sign(total("killing")) };
  return { "--shock-share": total("shock") / boxes, "--killing-share": total("killing") / boxes, ...anyOf };
}

/**
 * @param {Wounds} wounds
 * @param {(location: string) => void} [onPick] Makes each location a button.
 */
export function woundChart(wounds, onPick) {
  const humanoid = isHumanoid(wounds);
  const locations = Object.entries(wounds).map(([name, boxes]) =>
    h(
      onPick ? "button" : "div",
      {
        key: name,
        class: "location",
        style: { "grid-area": humanoid ? name : null },
        "aria-label": described(name, boxes),
        ...(onPick ? { type: "button", onclick: () => onPick(name) } : { role: "img" }),
      },
      h("span", "location-name", titled(name)),
      boxesView(boxes),
    ),
  );
  const figure = humanoid && h("div", { class: "figure", "aria-hidden": true }, silhouette(wounds, onPick));
  return h("div", classes("wound-chart", humanoid && "humanoid"), figure, locations);
}

/**
 * The figure, for picking a location.
 * @param {Wounds | undefined} known A body that this seat cannot see is taken for a person's.
 * @param {string | undefined} chosen @param {(location: string) => void} onPick
 */
export function locationPicker(known, chosen, onPick) {
  const wounds =
    known ?? Object.fromEntries(Object.keys(SHAPES).map((name) => [name, { boxes: 1, shock: 0, killing: 0 }]));
  const humanoid = isHumanoid(wounds);
  const buttons = Object.keys(wounds).map((name) => {
    const props = { type: "button", class: "chip", key: name, style: { "grid-area": humanoid ? name : null } };
    return h("button", { ...props, "aria-pressed": name === chosen, onclick: () => onPick(name) }, titled(name));
  });
  const figure = humanoid && h("div", { class: "figure", "aria-hidden": true }, silhouette(wounds, onPick, chosen));
  const look = classes("wound-chart picker", humanoid && "humanoid");
  return h("div", { class: look, role: "group", "aria-label": "Location" }, figure, buttons);
}

/** @param {Boxes} location */
function boxesView({ boxes, shock, killing }) {
  if (boxes > MOST_BOXES_DRAWN) return h("span", {}, `${shock} Shock, ${killing} Killing of ${boxes}`);
  const mark = (/** @type {number} */ at) =>
    at < killing ? "box killing" : at < killing + shock ? "box shock" : "box";
  return h(
    "span",
    "boxes",
    Array.from({ length: boxes }, (_, at) => h("span", mark(at))),
  );
}

/** @param {string} name @param {Boxes} location */
function described(name, { boxes, shock, killing }) {
  return `${titled(name)}: ${shock} Shock and ${killing} Killing in ${boxes} boxes.`;
}
