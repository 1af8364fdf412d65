// Handing over a link.

import { h, svg } from "../../parts/dom.js";
import { copyButton } from "../controls.js";

const QUIET_ZONE = 4;

/** @param {string} link @param {string} label */
export function linkView(link, label) {
  const input = h("input", { value: link, readonly: true, "aria-label": label, onfocus: () => input.select() });
  return h("div", "row", input, copyButton(input));
}

/** @param {string[]} rows Of "0" and "1". */
export function qrCode(rows) {
  const side = rows.length + 2 * QUIET_ZONE;
  const squares = rows.flatMap((row, y) => [...row].map((module, x) => (module === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  const box = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  return svg(
    "svg",
    { class: "qr", viewBox: box, role: "img", "aria-label": "The link as a QR code" },
    svg("path", { d: squares.join("") }),
  );
}
