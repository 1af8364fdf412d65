// One entry of the log, as a card.

import { colorFor, portrait } from "../../parts/characters.js";
import { diceView, hasDice, verdictView } from "../../parts/dice.js";
import { classes, h } from "../../parts/dom.js";
import { inWords, spaced } from "../../parts/words.js";
import { folded } from "../controls.js";

/** @import { Entry, Fields, GameEvent } from "../../js/types.js" */
/** @import { Child } from "../../parts/dom.js" */
/** @import { Table } from "../table.js" */

const MOST_EVENTS = 30;
const TIME = new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit" });

/** @param {Table} table @param {Entry} entry @param {Child} [controls] */
export function entryView(table, entry, controls) {
  const data = entry.events.map((event) => event.data);
  const rollers = new Set(data.filter(hasDice).map((each) => each.character));
  const doers = new Set(data.flatMap((each) => each.character ?? []));
  const actor = rollers.size === 1 && doers.size <= 1 ? table.character([...rollers][0]) : undefined;
  const isHidden = data.some((each) => table.character(each.character ?? each.target)?.hidden);
  const marks = [
    entry.visibility,
    isHidden && (doers.size > 1 ? "partly hidden" : "hidden character"),
    entry.by_hand && "real dice",
  ].map((mark) => mark && h("span", "tag", mark));
  return h(
    "article",
    {
      class: classes("entry", !data.some(hasDice) && "minor"),
      style: { "--tint": actor?.color ?? colorFor(entry.seat) },
    },
    h(
      "header",
      {},
      actor && portrait(actor),
      h("b", {}, actor?.name ?? (entry.seat === "kernel" ? "The bridge" : entry.seat)),
      marks,
      h("time", { datetime: entry.time }, `${TIME.format(new Date(entry.time))} · #${entry.seq}`),
    ),
    entry.label && h("p", "label", entry.label),
    eventsView(entry.events),
    h("footer", {}, Boolean(entry.trace?.length) && folded("Trace", () => traceView(entry.trace ?? [])), controls),
  );
}

/** @param {GameEvent[]} events @returns {HTMLElement} */
export function eventsView(events) {
  const rest = events.slice(MOST_EVENTS);
  const views = events
    .slice(0, MOST_EVENTS)
    .map(({ type, data, text }) => [
      hasDice(data) && h("div", "roll", diceView(data), verdictView(data)),
      h("p", {}, text || spaced(type)),
    ]);
  return h("div", "events", views, rest.length > 0 && folded(`${rest.length} more`, () => eventsView(rest)));
}

/** @param {Fields[]} steps */
function traceView(steps) {
  const items = steps.map(({ stage, plugin, reason, before, after }) =>
    h(
      "li",
      {},
      h("span", {}, reason),
      h("b", {}, before && `${inWords(before)} → `, inWords(after)),
      h("small", "hint", `${plugin}, at ${spaced(stage)}`),
    ),
  );
  return h("ol", "trace", items);
}
