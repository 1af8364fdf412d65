// The madness gauges.

import { h } from "../../parts/dom.js";
import { notches } from "../../parts/gauges.js";
import { titled } from "../../parts/words.js";

/** @typedef {{ hardened: number, failed: number }} Notches */

// As many notches as a printed sheet has room for.
const HARDENED = 10;
const FAILED = 5;

/**
 * @param {Record<string, Notches>} madness
 * @param {(gauge: string) => void} [onPick] Makes each gauge a button.
 */
export function madnessGauges(madness, onPick) {
  const gauges = Object.entries(madness).map(([name, { hardened, failed }]) =>
    h(
      onPick ? "button" : "div",
      {
        key: name,
        class: "gauge",
        "aria-label": `${titled(name)}: ${hardened} hardened, ${failed} failed.`,
        ...(onPick ? { type: "button", onclick: () => onPick(name) } : { role: "img" }),
      },
      h("span", "gauge-name", titled(name)),
      notches("hardened", hardened, HARDENED),
      notches("failed", failed, FAILED),
    ),
  );
  return h("div", "gauges", gauges);
}
