// Rolls that a player has saved by name. They are kept on the sheet, so every device has them.

import { h } from "../../parts/dom.js";
import { button } from "../controls.js";
import { openDialog } from "../dialog.js";
import { labelled } from "../forms/fields.js";
import { requestForm } from "../forms/form.js";
import { textInput } from "../forms/inputs.js";
import { COMMON_PARAMS } from "../forms/method.js";
import { act, send } from "../sending.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Character } from "../../parts/characters.js" */
/** @import { Table } from "../table.js" */
/** @typedef {{ name: string, params: Fields }} SavedRoll */

const KIND = "sheet.saved_rolls";
/** A target belongs to one moment, and could be someone whom the sheet's player may not know of. */
const NOT_SAVED = ["character", "target", "more_targets", "caught"];

/** @param {Table} table @param {Character} character */
export function maySaveRolls(table, character) {
  const isOurs = table.catalog.systems[character.system]?.[KIND]?.["x-part"]?.owner_edits;
  return isOurs && !table.isSharing && table.plays(character) && table.catalog.has("character.update");
}

/** @param {Table} table @param {string} id @returns {SavedRoll[]} */
function savedOf(table, id) {
  return table.documents.get(KIND, id)?.saved_rolls ?? [];
}

/** Params, at any depth, without those that a saved roll must not bring. @param {Fields} params @returns {Fields} */
function pruned(params) {
  const dropped = [...NOT_SAVED, ...COMMON_PARAMS];
  return JSON.parse(JSON.stringify(params, (key, value) => (dropped.includes(key) ? undefined : value)));
}

/** Ask for a name, and save a roll under it. @param {Table} table @param {string} id @param {Fields} params */
export function saveRoll(table, id, params, suggested = "") {
  const name = textInput([{ type: "string" }], suggested, "", undefined);
  const submit = async () => {
    const others = savedOf(table, id).filter((each) => each.name !== name.read());
    const saved_rolls = [...others, { name: name.read(), params: pruned(params) }];
    await send(table, "character.update", { character: id, saved_rolls });
    dialog.close();
  };
  const about = { description: `It goes at the top of ${table.character(id)?.name}'s sheet.` };
  const dialog = openDialog("Save this roll", requestForm(table, "Save", submit, labelled("name", about, name, true)));
}

/** @param {Table} table @param {Character} character @param {(params: Fields) => unknown} start */
export function savedRollButtons(table, character, start) {
  const saved = maySaveRolls(table, character) ? savedOf(table, character.id) : [];
  const buttons = saved.map(({ name, params }) =>
    button(name, () => start(pruned(params)), { class: "chip", key: `saved ${name}` }),
  );
  const remove = button("Remove…", () => openRemover(table, character.id), {
    class: "quiet small",
    "aria-label": "Remove a saved roll",
  });
  return (
    saved.length > 0 &&
    h("div", { class: "row wrap", role: "group", "aria-label": "Saved rolls", key: "saved" }, buttons, remove)
  );
}

/** @param {Table} table @param {string} id */
function openRemover(table, id) {
  const remove = (/** @type {string} */ name) => {
    dialog.close();
    act(table, "character.update", {
      character: id,
      saved_rolls: savedOf(table, id).filter((each) => each.name !== name),
    });
  };
  const buttons = savedOf(table, id).map(({ name }) => button(`Remove ${name}`, () => remove(name)));
  const dialog = openDialog("Saved rolls", h("div", "row wrap", buttons));
}
