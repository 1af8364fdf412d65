// Telling the user how a request went.

import { BridgeError } from "../js/index.js";
import { h } from "../parts/dom.js";
import { button, folded } from "./controls.js";
import { forPeople } from "./wording.js";

/** @import { Child } from "../parts/dom.js" */
/** @import { Table } from "./table.js" */

const SHOWN_MS = 6000;

export const notices = h("div", { class: "notices", role: "alert" });

/** It replaces the last one. A fault stays until it is dismissed. @param {Child} words @param {"fault" | "news"} kind */
export function notify(words, kind) {
  const dismiss = button("×", () => notice.remove(), { class: "quiet close", "aria-label": "Dismiss" });
  const notice = h("div", `notice ${kind}`, h("div", {}, words), dismiss);
  notices.replaceChildren(notice);
  if (kind === "news") setTimeout(() => notice.remove(), SHOWN_MS);
}

/** @param {Table} table @param {unknown} error @returns {Child} */
export function inPlainWords(table, error) {
  if (!(error instanceof Error)) return String(error);
  const kind = error instanceof BridgeError ? error.kind : "";
  if (kind === "unauthorized") return "This link no longer works, so nothing was sent. Ask your GM for a new one.";
  const words = forPeople(error.message);
  if (kind === "unavailable") return ["The bridge did not answer. Sending it again is safe. ", h("small", {}, words)];
  // A GM's errors can name hidden characters, and the numbers on a sheet.
  return table.isSharing ? folded("That did not work. Show why, on the shared screen", () => words) : words;
}
