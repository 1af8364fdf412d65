// Bringing characters in from a file or from pasted text, once its plan has been seen, and saving them to one.

import { h, render } from "../../parts/dom.js";
import { AS_TYPED, toggle } from "../controls.js";
import { openPrivateDialog } from "../dialog.js";
import { base64, download } from "../files.js";
import { draftOf } from "../forms/drafts.js";
import { labelled } from "../forms/fields.js";
import { requestForm } from "../forms/form.js";
import { listInput, tickInput } from "../forms/inputs.js";
import { seatInput } from "../forms/seats.js";
import { inPlainWords, notify } from "../notices.js";
import { act, send } from "../sending.js";
import { MOST_UNFOLDED, needsLook, planCounts, planView } from "./plan.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Table } from "../table.js" */
/** @typedef {{ source: string, params: Fields, report: Fields }} Plan */

const MOST_BYTES = 64 * 2 ** 20;
const PASTED = "Stat blocks of either game, or rows copied from a spreadsheet with their headings.";
const FORMATS =
  "A spreadsheet (.xlsx, .xls, .ods, .csv), stat blocks (.txt), a Foundry actor, a Roll20 character, or an export from here.";
const PAUSE_MS = 400;

/** @param {Table} table */
export function openImport(table) {
  const draft = draftOf(table, "import");
  const box = h("textarea", { rows: 5, ...AS_TYPED }, draft.saved?.text);
  const picker = h("input", { type: "file" });
  const owner = seatInput(table, undefined, "As it is now");
  const hidden = tickInput(undefined, false);
  const cast = table.characters().map(({ id, name }) => /** @type {[any, string]} */ ([id, `${name} (${id})`]));
  const match = listInput([[true, "Nobody: make new"], ...cast], undefined, "Any that match");
  const [counts, shown] = [h("div", { role: "status" }), h("div", "import-plan")];
  /** The plan on the screen, and its request. Nothing else is ever sent. @type {Plan | undefined} */
  let planned;
  /** @type {Fields} */
  let answers = {};
  let [turn, isStale, isFiltered] = [0, false, false];

  const draw = (/** @type {unknown} */ fault = undefined) => {
    const { source = "", report } = planned ?? {};
    const looks = report?.characters.map(needsLook) ?? [];
    const mayFilter = looks.length > MOST_UNFOLDED && looks.includes(true) && looks.includes(false);
    const filter = (/** @type {boolean} */ isOn) => {
      isFiltered = isOn;
      draw();
    };
    render(counts, report && planCounts(source, report), !report && Boolean(fault) && faultView(table, fault));
    render(
      shown,
      mayFilter && toggle("Only those with a question or a warning", isFiltered, filter),
      report && planView(table, report, settle, mayFilter && isFiltered),
    );
    // A menu that has been used goes by its user, and no longer by its markup.
    for (const menu of shown.querySelectorAll("select")) menu.value = menu.dataset.answer ?? "";
    // The top of a long plan is out of sight, and the form's foot never is.
    render(refusal, report && Boolean(fault) && faultView(table, fault));
  };
  /** @param {number} wait @param {Fields} [answer] If it is refused, the plan stays as it was. */
  const plan = async (wait, answer) => {
    const mine = ++turn;
    answers = { ...answers, ...answer };
    isStale = true;
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (mine !== turn || !dialog.open) return;
    const [file, chosen] = [picker.files?.[0], match.read()];
    const target = chosen === true ? { new: true } : { character: chosen };
    const options = { owner: owner.read(), hidden: hidden.read(), ...target, answers };
    const content = file ?? (box.value.trim() ? new Blob([box.value]) : undefined);
    const { fresh, fault } = await planOf(table, content, options).then(
      (fresh) => ({ fresh, fault: undefined }),
      (fault) => ({ fresh: answer && planned, fault }),
    );
    if (mine !== turn) return;
    [planned, isStale, answers] = [fresh, false, fresh?.params.answers ?? answers];
    draw(fault);
  };
  const settle = (/** @type {string} */ id, /** @type {string} */ value) => plan(0, { [id]: value });
  const submit = async () => {
    if (isStale) throw new Error("the plan is still being made; look it over, and then press Import again");
    if (!planned) throw new Error("there is no plan to apply yet; paste something, or choose a file, that can be read");
    /** @type {{ characters: Fields[] }} */
    const { characters } = await send(table, "character.import", planned.params);
    if (!picker.files?.length) draft.discard();
    dialog.close();
    if (!table.isSharing) notify(`Imported ${characters.map(({ name }) => name).join(", ")}.`, "news");
  };
  // Whichever was used last is planned.
  box.oninput = () => {
    picker.value = "";
    draft.save({ text: box.value });
  };
  picker.oninput = () => (answers = {});
  const fields = h(
    "div",
    { class: "request", oninput: (/** @type {Event} */ event) => plan(event instanceof InputEvent ? PAUSE_MS : 0) },
    h(
      "div",
      "import-sources",
      labelled("paste", { description: PASTED }, { element: box, read: () => box.value }, false),
      labelled("file", { description: FORMATS }, { element: picker, read: () => picker.files }, false),
    ),
    h(
      "div",
      "form-grid",
      labelled("owner", {}, owner, false),
      labelled("update", {}, match, false),
      labelled("hidden", {}, hidden, false),
    ),
  );
  const form = requestForm(table, "Import", submit, fields, counts, shown);
  const refusal = /** @type {HTMLElement} */ (form.querySelector("footer > .form-fault"));
  // A plan names hidden characters, and what is on their sheets.
  const dialog = openPrivateDialog(table, "Import characters", form);
  dialog.classList.add("wide");
  if (box.value) plan(0);
}

/** @param {Table} table @param {unknown} fault */
function faultView(table, fault) {
  return h("div", "form-fault", inPlainWords(table, fault));
}

/** @param {Table} table @param {Blob | undefined} content @param {Fields} options @returns {Promise<Plan | undefined>} */
async function planOf(table, content, options) {
  if (!content) return undefined;
  const params = { ...options, file: await packed(content) };
  try {
    const report = await table.call("character.import", { ...params, preview: true });
    return { source: content instanceof File ? content.name : "Pasted", params, report };
  } catch (error) {
    // One answer, or more typing, can take away the option that another answer chose. Its question is then open again.
    const given = Object.entries(options.answers);
    const kept = given.filter(([id]) => !String(error).includes(`for ${id},`));
    if (kept.length === given.length) throw error;
    return planOf(table, content, { ...options, answers: Object.fromEntries(kept) });
  }
}

/** @param {Table} table */
export async function saveExport(table) {
  const exported = await act(table, "character.export");
  if (!exported) return;
  if (exported.note) notify(exported.note, "fault");
  download(`${table.welcome.campaign}-characters.json`, `${JSON.stringify(exported, null, 2)}\n`, "application/json");
}

/** Gzipped, in base64. @param {Blob} file */
async function packed(file) {
  if (file.size > MOST_BYTES) throw new Error(`the file is over the limit of ${MOST_BYTES / 2 ** 20} MiB; split it`);
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const isGzipped = first === 0x1f && second === 0x8b;
  const stream = isGzipped ? file.stream() : file.stream().pipeThrough(new CompressionStream("gzip"));
  return base64(await new Response(stream).arrayBuffer());
}
