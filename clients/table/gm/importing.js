// Bringing characters in from a file, once its plan has been seen, and saving them to one.

import { h, render } from "../../parts/dom.js";
import { section } from "../controls.js";
import { openDialog } from "../dialog.js";
import { base64, download } from "../files.js";
import { labelled } from "../forms/fields.js";
import { requestForm } from "../forms/form.js";
import { listInput, tickInput } from "../forms/inputs.js";
import { seatInput } from "../forms/seats.js";
import { inPlainWords, notify } from "../notices.js";
import { act, send } from "../sending.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Table } from "../table.js" */

const MOST_BYTES = 64 * 2 ** 20;
const FORMATS = "A Foundry actor, a Roll20 character, a CSV party list, or an export from here.";
/** @type {Record<string, string>} */
const VERBS = { created: "Create", updated: "Update", unchanged: "No change to" };

/** @param {Table} table */
export function openImport(table) {
  const picker = h("input", { type: "file" });
  const owner = seatInput(table, undefined, "As it is now");
  const hidden = tickInput(undefined, false);
  const cast = table.characters().map(({ id, name }) => /** @type {[any, string]} */ ([id, `${name} (${id})`]));
  const match = listInput([[true, "Nobody: make new"], ...cast], undefined, "Any that match");
  const shown = h("div", { role: "status" });
  /** The request whose plan is on the screen. Nothing else is ever sent. @type {Fields | undefined} */
  let planned;
  let turn = 0;

  const plan = async () => {
    const [mine, file, chosen] = [++turn, picker.files?.[0], match.read()];
    planned = undefined;
    shown.replaceChildren();
    if (!file) return;
    try {
      const target = chosen === true ? { new: true } : { character: chosen };
      const params = { file: await packed(file), owner: owner.read(), hidden: hidden.read(), ...target };
      const report = await table.call("character.import", { ...params, preview: true });
      if (mine !== turn) return;
      planned = params;
      render(shown, planView(table, file.name, report));
    } catch (error) {
      if (mine === turn) render(shown, h("div", "form-fault", inPlainWords(table, error)));
    }
  };
  const submit = async () => {
    if (!planned) throw new Error("there is no plan to apply yet; choose a file that can be read");
    /** @type {{ characters: Fields[] }} */
    const { characters } = await send(table, "character.import", planned);
    dialog.close();
    if (!table.isSharing) notify(`Imported ${characters.map(({ name }) => name).join(", ")}.`, "news");
  };
  const fields = [
    labelled("owner", {}, owner, false),
    labelled("update", {}, match, false),
    labelled("hidden", {}, hidden, false),
  ];
  const file = labelled("file", { description: FORMATS }, { element: picker, read: () => picker.files }, true);
  const form = requestForm(table, "Import", submit, file, h("div", "form-grid", fields), shown);
  form.addEventListener("input", plan);
  const dialog = openDialog("Import characters", form);
  dialog.classList.add("wide");
  // A plan names hidden characters, and what is on their sheets.
  dialog.addEventListener(
    "close",
    table.watch(() => table.isSharing && dialog.close()),
  );
}

/** @param {Table} table */
export async function saveExport(table) {
  const exported = await act(table, "character.export");
  if (!exported) return;
  if (exported.note) notify(exported.note, "fault");
  download(`${table.welcome.campaign}-characters.json`, `${JSON.stringify(exported, null, 2)}\n`, "application/json");
}

/** Gzipped, in base64. @param {File} file */
async function packed(file) {
  if (file.size > MOST_BYTES) throw new Error(`the file is over the limit of ${MOST_BYTES / 2 ** 20} MiB; split it`);
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const isGzipped = first === 0x1f && second === 0x8b;
  const stream = isGzipped ? file.stream() : file.stream().pipeThrough(new CompressionStream("gzip"));
  return base64(await new Response(stream).arrayBuffer());
}

/** @param {Table} table @param {string} file @param {Fields} report */
function planView(table, file, { format_name, characters, left_out }) {
  const rows = left_out.map((/** @type {Fields} */ { label, value, reason }) =>
    h("li", {}, h("span", "name", h("b", {}, label), ` ${value}`, h("small", "hint", `Because ${reason}.`))),
  );
  return [
    section(
      `${file}: ${format_name}`,
      h(
        "ul",
        "seats",
        characters.map((/** @type {Fields} */ each) => outcomeView(table, each)),
      ),
    ),
    rows.length > 0 && section("Not carried over", h("ul", "seats", rows)),
  ];
}

/** @param {Table} table @param {Fields} outcome */
function outcomeView(table, { action, id, name, system, owner, hidden, summary, changes, notes, namesakes }) {
  const facts = [id, table.catalog.titleOf(system), owner && `played by ${owner}`, hidden && "hidden"]
    .filter(Boolean)
    .join(" · ");
  const lines = [...summary, ...changes.map((/** @type {Fields} */ { text }) => text), ...notes];
  for (const other of namesakes) {
    lines.push(`There is already a character of this name: ${other}. If they are the same, choose it under Update.`);
  }
  const details = lines.map((line) => h("div", {}, line));
  return h("li", {}, h("div", "name", h("b", {}, `${VERBS[action]} ${name}`), h("small", "hint", facts), details));
}
