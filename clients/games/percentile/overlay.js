// Unknown Armies on the stream overlay: its rolls, its wound points and madness gauges, and its samples.

import { classes, h } from "../../parts/dom.js";
import { meter } from "../../parts/gauges.js";
import { spaced, titled } from "../../parts/words.js";
import { PERCENTILE } from "./look.js";
import { madnessGauges } from "./madness.js";

/** @import { Fields, GameEvent } from "../../js/types.js" */
/** @import { GameOverlay, Samples, Telling } from "../overlay.js" */

const ROLLS = ["percentile.rolled", "percentile.rolling"];

/** @type {GameOverlay} */
export const PERCENTILE_OVERLAY = {
  bookkeeping: ["turns.joined", "turns.left"],
  turnTaking: ["turns.round_began", "turns.turn_began"],
  tell,
  health: ({ condition }) =>
    condition && h("span", classes("condition", condition !== "unhurt" && "hurt"), titled(condition)),
  gauges,
  samples: samples(),
};

/** @param {GameEvent} event @returns {Telling | undefined} */
function tell({ type, data }) {
  if (!PERCENTILE.isRoll(data)) return undefined;
  const flair = data.match && !data.critical ? "matched" : undefined;
  return ROLLS.includes(type)
    ? { isDeed: true, isDrawn: true, details: [spaced(data.weapon ?? "")], flair }
    : { flair };
}

/** Wound points where the table may see them, and each madness gauge that has a notch. @param {Fields} sheet */
function gauges({ wound_points: points, madness = {} }) {
  const marked = Object.entries(madness).filter(([, gauge]) => gauge.hardened || gauge.failed);
  return [
    points && meter("Wounds", points.current, points.max),
    marked.length > 0 && madnessGauges(Object.fromEntries(marked)),
  ];
}

/** @returns {Samples} */
function samples() {
  const rolls = [
    { roll: 33, match: true },
    { roll: 100, critical: "bohica", success: false },
    { roll: 1, critical: "oacowa" },
  ];
  return {
    documents: {
      marlowe: {
        character: { name: "Marlowe" },
        "sheet.look": { color: "#b9a0f5" },
        "sheet.condition": { condition: "shaken" },
        "sheet.madness": { madness: { violence: { hardened: 4, failed: 1 }, unnatural: { hardened: 1, failed: 2 } } },
      },
    },
    entries: rolls.map((roll) => [
      { type: "percentile.rolled", data: { character: "marlowe", match: false, success: true, ...roll } },
    ]),
  };
}
