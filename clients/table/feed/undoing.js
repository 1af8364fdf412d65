// Taking back one entry, or everything from one entry on. Both first say what would go.

import { BridgeError } from "../../js/index.js";
import { h } from "../../parts/dom.js";
import { confirmed } from "../dialog.js";
import { inPlainWords, notify } from "../notices.js";
import { takesBack, undoneAmong } from "../recent.js";
import { act } from "../sending.js";

/** @import { Entry } from "../../js/types.js" */
/** @import { Table } from "../table.js" */

const MOST_LISTED = 40;

/**
 * Undo an entry and its answers. If later play is in the way, a rewind is offered instead.
 * @param {Table} table @param {Entry} entry @param {() => Entry[]} shown The feed's entries, oldest first.
 */
export async function undo(table, entry, shown) {
  const { seq } = entry;
  let taken = [seq];
  try {
    // Only a GM may preview, though a campaign can let players undo.
    const preview = table.isGm ? await table.call("log.undo", { seq, preview: true }) : { events: [] };
    taken = preview.events.find((/** @type {any} */ { type }) => type === "log.undone")?.data.entries ?? taken;
  } catch (error) {
    const isBlocked = error instanceof BridgeError && error.data.rewind && table.catalog.has("log.rewind");
    if (!isBlocked) return notify(inPlainWords(table, error), "fault");
    return rewind(table, error.data.rewind, shown, "Later play has built on this, so it cannot be undone alone. ");
  }
  const verb = takesBack(entry) ? "Redo" : "Undo";
  const words = takesBack(entry) ? "This brings back what was taken back by:" : "This is taken back, for everyone:";
  const listed = listOf(shown().filter((each) => taken.includes(each.seq)));
  if (await confirmed(`${verb} this?`, [h("p", {}, words), listed], verb)) await act(table, "log.undo", { seq });
}

/** Rewind to just before an entry. @param {Table} table @param {number} seq @param {() => Entry[]} shown */
export async function rewind(table, seq, shown, reason = "") {
  const newest = table.newest;
  const undone = undoneAmong(shown());
  const taken = shown().filter((each) => each.seq >= seq && !undone.has(each.seq));
  const secrets = table.isSharing ? " So is anything secret since then." : "";
  const words = `${reason}A rewind takes back all of this, for everyone.${secrets} You can undo the rewind.`;
  if (!(await confirmed("Rewind to just before this?", [h("p", {}, words), listOf(taken)], "Rewind"))) return;
  // What has happened while the question was open was not on the list.
  if (table.newest !== newest) await rewind(table, seq, shown, "More has happened meanwhile. ");
  else await act(table, "log.rewind", { seq });
}

/** @param {Entry[]} entries */
function listOf(entries) {
  const items = entries.slice(0, MOST_LISTED).map(({ seq, events, method }) => {
    const sentences = events.map(({ text }) => text).filter(Boolean);
    return h("li", {}, h("span", "hint", `#${seq} `), sentences.join(" ") || method);
  });
  const rest = entries.length - items.length;
  const props = { class: "taken-back", tabindex: 0, "aria-label": "What is taken back" };
  return h("ol", props, items, rest > 0 && h("li", "hint", `and ${rest} more`));
}
