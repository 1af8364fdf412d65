// Picking the seat that plays a character.

import { h, render } from "../../parts/dom.js";

/** @import { Table } from "../table.js" */

// No seat's name has a space.
const NEW = "a new seat";

/** A new name that differs from a known one only in letter case is taken for that one. @param {Table} table @param {string} [value] */
export function seatInput(table, value, blank = "Nobody") {
  const known = new Set([...table.characters().flatMap((each) => each.owner ?? []), ...(value ? [value] : [])]);
  const typed = h("input", {
    "aria-label": "The new player's name",
    placeholder: "Their name",
    autocomplete: "off",
    hidden: true,
  });
  const picker = h("select", {
    onchange: () => {
      typed.hidden = picker.value !== NEW;
      typed.focus();
    },
  });
  const list = (/** @type {string} */ chosen) => {
    const option = (/** @type {string} */ seat, words = seat) => h("option", { value: seat, key: seat }, words);
    render(
      picker,
      option("", blank),
      [...known].sort().map((seat) => option(seat)),
      option(NEW, "Someone new…"),
    );
    picker.value = chosen;
  };
  list(value ?? "");
  if (table.catalog.has("token.list")) {
    table.call("token.list").then(
      ({ tokens }) => {
        for (const { seat, role } of tokens) if (role === "player") known.add(seat);
        list(picker.value);
      },
      () => {},
    );
  }
  const read = () => {
    if (picker.value !== NEW) return picker.value || undefined;
    const name = seatName(typed.value);
    return [...known].find((seat) => seat.toLowerCase() === name.toLowerCase()) ?? (name || undefined);
  };
  return { element: h("div", "rows-tight", picker, typed), read };
}

/** A person's name as a seat's, which has no spaces. @param {string} name */
export function seatName(name) {
  return name.trim().replace(/\s+/g, "-");
}
