// Asking the players for a roll. The form has the params of whichever check is chosen.

import { h } from "../../parts/dom.js";
import { select } from "../controls.js";
import { openDialog } from "../dialog.js";
import { draftOf } from "../forms/drafts.js";
import { labelled, objectInput } from "../forms/fields.js";
import { requestForm } from "../forms/form.js";
import { hintsFor } from "../forms/hints.js";
import { COMMON_PARAMS } from "../forms/method.js";
import { act, send } from "../sending.js";

/** @import { Fields } from "../../js/types.js" */

const OF_THE_CALL = ["characters", "answers", "label"];
const LEAD = ["skill", "stat", "difficulty", "gauge", "rank", ...OF_THE_CALL];

/** @param {import("../table.js").Table} table */
export async function openCall(table) {
  const { methods } = table.catalog;
  /** @type {Fields | undefined} */
  const rows = (await act(table, "table.get", { table: "calls.checks" }))?.rows;
  const call = methods.get("call.roll")?.params.properties;
  if (!rows || !call) return;
  const played = table.characters().flatMap((each) => (each.owner ? each.system : []));
  const known = Object.keys(rows).filter((name) => methods.has(rows[name].method));
  const inPlay = known.filter((name) => table.characters().some((each) => each.system === rows[name].system));
  const checks = inPlay.length ? inPlay : known;
  const draft = draftOf(table, "call.roll");
  const usual = checks.find((name) => played.includes(rows[name].system));
  const names = checks.map((name) => /** @type {[string, string]} */ ([name, checkTitle(table, name)]));
  const check = select(names, draft.saved?.check ?? usual, { onchange: () => draw(values()) });
  const fields = h("div");
  /** @type {() => Fields} */
  let values = () => ({});

  const draw = (/** @type {Fields | undefined} */ given) => {
    const { method, system } = rows[check.value];
    const schema = methods.get(method)?.params ?? {};
    for (const param of ["character", ...COMMON_PARAMS]) delete schema.properties[param];
    for (const param of OF_THE_CALL) schema.properties[param] = call[param];
    const input = objectInput(
      "",
      schema,
      given,
      hintsFor(table, { values: () => ({}), system, fits: (each) => each.system === system, lead: () => LEAD }),
    );
    values = () => input.read() ?? {};
    fields.replaceChildren(input.element);
  };
  const submit = async () => {
    const { characters, answers, label, ...params } = values();
    await send(table, "call.roll", { check: check.value, params, characters, answers, label });
    draft.discard();
    dialog.close();
  };
  draw(draft.saved);
  const form = requestForm(
    table,
    "Call",
    submit,
    labelled("check", {}, { element: check, read: () => check.value }, true),
    fields,
  );
  form.addEventListener("input", () => draft.save({ ...values(), check: check.value }));
  const dialog = openDialog("Call for a roll", form);
}

/** A check that is named after its game is a roll of a stat or a skill. @param {import("../table.js").Table} table @param {string} name */
function checkTitle({ catalog }, name) {
  return name in catalog.systems ? `${catalog.titleOf(name)}: stat or skill` : `${catalog.titleOf(name)} check`;
}
