// Which methods get a button, and where, going by how each describes itself.

/** @import { Method } from "./catalog.js" */
/** @import { Table } from "./table.js" */

/** @param {Table} table @param {Method} method */
export function titleOf(table, { name, button, description, isOfPack }) {
  return button?.title ?? (isOfPack ? description.split("\n")[0] : table.catalog.titleOf(name));
}

/** The param that a sheet's character fills in, if the method belongs on a sheet. @param {Method} method */
export function subjectOf({ paramNames }) {
  return ["character", "target"].find((name) => paramNames.includes(name));
}

/**
 * Whether a method is for a system's characters. One that does not say is for those that have a part of its plugin's.
 * @param {Table} table @param {Method} method @param {string} system
 */
export function isFor({ catalog }, { button, kinds, isBuiltIn }, system) {
  if (button) return catalog.hasParts(system, ...button.needs);
  const parts = isBuiltIn ? [] : kinds.filter((kind) => Object.values(catalog.systems).some((each) => kind in each));
  return !parts.length || parts.some((kind) => catalog.hasParts(system, kind));
}

/** The methods that get a button on a system's sheets. @param {Table} table @param {string} system */
export function sheetMethods(table, system) {
  return offered(table).filter((method) => subjectOf(method) && isFor(table, method, system));
}

/** Those that get one among the tools, for the games that are being played. @param {Table} table */
export function toolMethods(table) {
  const systems = [...new Set(table.characters().map(({ system }) => system))];
  const isWanted = (/** @type {Method} */ method) =>
    method.button && (!method.button.needs.length || systems.some((system) => isFor(table, method, system)));
  return offered(table).filter((method) => !subjectOf(method) && isWanted(method));
}

/** A pack's actions are in its own section of the sheet. @param {Table} table */
function offered({ catalog, games }) {
  const handled = games.flatMap((game) => game.handles);
  return [...catalog.methods.values()].filter(
    ({ name, button, isBuiltIn, isOfPack }) => !isOfPack && !handled.includes(name) && (button || !isBuiltIn),
  );
}
