// The merge patches, over one table's rows, that change, drop and reset a row.

import { ownValue } from "../../parts/words.js";
import { difference } from "../gm/patches.js";

/** @import { Fields } from "../../js/types.js" */

/** What has set a row, lowest first. @param {Fields} table @param {string} name @returns {Fields[]} */
export function setBy(table, name) {
  return ownValue(table.set_by, name) ?? [];
}

/** What the campaign itself has written for a row. @param {Fields} table @param {string} name */
export function ownPart(table, name) {
  return setBy(table, name).find(({ kind }) => kind === "campaign");
}

/** Whether a row is the campaign's alone. @param {Fields} table @param {string} name */
export function isAdded(table, name) {
  return ownValue(table.default, name) === undefined && setBy(table, name).every(({ kind }) => kind === "campaign");
}

/** The rows that are built in or were given, and that are now gone. @param {Fields} table */
export function droppedRows(table) {
  return Object.keys(table.set_by).filter((name) => ownValue(table.rows, name) === undefined);
}

/** @param {Fields} table @param {string} name @param {any} before @param {any} after */
export function changing(table, name, before, after) {
  if (!isRecord(before) || !isRecord(after)) return patchOf(table, name, after);
  const changes = Object.entries(difference(before, after)).map(([field, value]) => {
    if (value !== null) return [field, value];
    // Null would only bring the built-in value back.
    const isBuiltInPart = isRecord(ownValue(ownValue(table.default, name), field));
    return [field, isBuiltInPart ? false : (ownValue(table.type.properties, field)?.default ?? null)];
  });
  return patchOf(table, name, Object.fromEntries(changes));
}

/** @param {Fields} table @param {string} name */
export function dropping(table, name) {
  return patchOf(table, name, isAdded(table, name) ? null : false);
}

/** Take back what the campaign did to a row, or else bring back one that a pack or a file dropped. @param {Fields} table @param {string} name */
export function resetting(table, name) {
  const builtIn = ownValue(table.default, name);
  if (!table.merges) return patchOf(table, name, builtIn ?? null);
  return patchOf(table, name, ownPart(table, name) ? null : isRecord(builtIn) ? {} : builtIn);
}

/** @param {Fields} table @param {string} name @param {unknown} value @returns {Fields} */
function patchOf(table, name, value) {
  const patch = { [ownPart(table, name)?.key ?? name]: value };
  const wouldLoseTheRest = !table.merges && Object.keys(table.set_by).length === 0;
  if (!wouldLoseTheRest) return patch;
  const row = ownValue(table.rows, name);
  return {
    ...table.rows,
    [name]: isRecord(row) && isRecord(value) ? { ...row, .../** @type {Fields} */ (value) } : value,
  };
}

/** @param {unknown} value */
export function isRecord(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
