// A campaign's backups: listing and downloading them and, for an operator, restoring one.

import { namesOf } from "../../parts/campaign.js";
import { h, render } from "../../parts/dom.js";
import { button, section } from "../controls.js";
import { openPrivateDialog } from "../dialog.js";
import { openSeat } from "../door.js";
import { base64, download } from "../files.js";
import { labelled } from "../forms/fields.js";
import { requestForm } from "../forms/form.js";
import { inPlainWords, notify } from "../notices.js";
import { campaignName } from "./naming.js";

/** @import { Table } from "../table.js" */
/** @typedef {{ name: string, made: string, kind: keyof KINDS, entries: number, bytes: number }} Backup */
/** @typedef {{ campaign: string, made: string, backup?: string, file?: File }} Source A listed backup, or a file. */

const PIECE_BYTES = 2 ** 19;
const KINDS = { automatic: "automatic", requested: "asked for", replaced: "before a restore" };

/** @param {Table} table */
export function openBackups(table) {
  const [about, list] = [h("div", "stack"), h("ul", "seats")];
  const fault = h("div", { class: "form-fault", role: "alert" });
  const attempt = async (/** @type {() => Promise<unknown>} */ work) => {
    render(fault);
    dialog.ariaBusy = "true";
    await work()
      .then(refresh)
      .catch((error) => render(fault, inPlainWords(table, error)));
    dialog.ariaBusy = null;
  };
  const restore = (/** @type {Source} */ source) => openRestore(table, source, () => dialog.close());
  const row = (/** @type {Backup} */ backup) => {
    const action = (/** @type {string} */ verb, /** @type {() => unknown} */ press) =>
      button(verb, press, { class: "small", "aria-label": `${verb}: ${when(backup.made)}, entry ${backup.entries}` });
    const size = h("small", "hint", `${KINDS[backup.kind]} · up to entry ${backup.entries} · ${inUnits(backup.bytes)}`);
    return h(
      "li",
      { key: backup.name },
      h("span", "name", h("b", {}, when(backup.made)), size),
      action("Download", () => attempt(() => downloadBackup(table, backup))),
      table.welcome.operator &&
        action("Restore", () => restore({ campaign: table.welcome.campaign, made: backup.made, backup: backup.name })),
    );
  };
  const refresh = async () => {
    const listing = await table.call("campaign.backups");
    render(about, schedule(listing));
    render(list, listing.backups.length ? listing.backups.map(row) : h("li", "hint", "There are none yet."));
  };
  const picker = h("input", { type: "file", accept: ".zip,application/zip", hidden: true });
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    if (file) attempt(() => upload(table, file, true).then(({ campaign, made }) => restore({ campaign, made, file })));
    picker.value = "";
  });
  const actions = h(
    "div",
    "row wrap",
    button("Back up now", () => attempt(() => table.call("campaign.back_up")), { class: "primary" }),
    table.welcome.operator && [button("Restore from a file", () => picker.click()), picker],
  );
  const dialog = openPrivateDialog(table, "Backups", about, actions, fault, list);
  attempt(async () => {});
}

/** @param {Table} table @param {Backup} backup */
export async function downloadBackup(table, { name }) {
  const pieces = [];
  for (let offset = 0; offset !== null;) {
    const { file, next } = await table.call("campaign.download", { backup: name, offset });
    pieces.push(Uint8Array.from(atob(file), (letter) => letter.charCodeAt(0)));
    offset = next;
  }
  download(`${table.welcome.campaign}-${name}`, new Blob(pieces), "application/zip");
}

/** How backups are made, and how much room is left. @param {import("../../js/types.js").Fields} listing */
function schedule({ minutes, kept, failing, room }) {
  const often = minutes === 1 ? "minute" : `${minutes} minutes`;
  const how = `One is made every ${often} while the campaign changes, and ${kept} are kept: the newest, and the last of earlier days.`;
  return [
    h("p", {}, minutes ? how : "This server makes none by itself."),
    h("p", "hint", "They are on the server's own disk, so download one now and then. It holds every secret."),
    failing && h("p", "warning", "The last backup failed, perhaps for a full disk. Press Back up now to see why."),
    room &&
      h(
        "label",
        "room",
        `The campaign uses ${inUnits(room.used)} of the ${inUnits(room.limit)} that the server allows.`,
        h("meter", { value: room.used, max: room.limit, high: 0.8 * room.limit, optimum: 0 }),
      ),
  ];
}

/** @param {Table} table @param {Source} source @param {() => void} done */
function openRestore(table, { campaign: its, made, backup, file }, done) {
  const { campaign, log } = table.welcome;
  const restore = async (/** @type {string | undefined} */ name = undefined) => {
    // Again, since the server keeps a file for one try and one connection.
    if (file) await upload(table, file, false);
    const { token, replaced } = await table.call("campaign.restore", { backup, name, log });
    dialog.close();
    done();
    if (token) return openSeat(table, token);
    notify(
      `${campaign} is back as it was on ${when(made)}.${replaced ? " What it replaced is the newest backup." : ""}`,
      "news",
    );
  };
  const isOwn = namesOf(table.welcome).includes(its);
  const name = campaignName(isOwn ? `${campaign.slice(0, 59)}-copy` : its);
  const about = { description: `Another campaign, with no players yet, which leaves ${campaign} as it is.` };
  const field = labelled("name", about, name, true);
  const copying = requestForm(table, isOwn ? "Make a copy" : "Bring it in", () => restore(name.read()), field);
  const consequence = "Everyone goes back to it. Links keep working, and what it replaces is backed up first.";
  const replacing = requestForm(table, `Replace ${campaign}`, () => restore(), h("p", {}, consequence));
  replacing.querySelector("button")?.setAttribute("class", "danger");
  const choices = isOwn ? [section("As a copy", copying), section("In this campaign's place", replacing)] : copying;
  const dialog = openPrivateDialog(table, `Restore ${its}, from ${when(made)}`, choices);
}

/** @param {Table} table @param {File} file @param {boolean} isChecked Have the server say what the file holds. */
async function upload(table, file, isChecked) {
  for (let offset = 0; ; offset += PIECE_BYTES) {
    const [piece, isLast] = [
      await file.slice(offset, offset + PIECE_BYTES).arrayBuffer(),
      offset + PIECE_BYTES >= file.size,
    ];
    const sent = await table.call("campaign.upload", { file: base64(piece), offset, last: isLast && isChecked });
    if (isLast) return sent;
  }
}

/** @param {string} time */
function when(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {number} bytes */
function inUnits(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${Number((bytes / 1e6).toFixed(1))} MB`;
}
