// What an operator does with whole campaigns: making, renaming and deleting them.

import { h } from "../../parts/dom.js";
import { openPrivateDialog } from "../dialog.js";
import { openSeat } from "../door.js";
import { draftOf } from "../forms/drafts.js";
import { labelled } from "../forms/fields.js";
import { requestForm } from "../forms/form.js";
import { forgetCampaign, keepForTab } from "../saved.js";
import { downloadBackup } from "./backups.js";
import { campaignName } from "./naming.js";

/** @import { Table } from "../table.js" */

/** @param {Table} table */
export function newCampaign(table) {
  const draft = draftOf(table, "campaign");
  const name = campaignName(draft.saved?.name);
  const submit = async () => {
    const { token } = await table.call("campaign.create", { name: name.read() });
    draft.discard();
    openSeat(table, token);
  };
  const about = { description: "You go straight to its table to choose its game, and this browser remembers both." };
  const form = requestForm(table, "Create", submit, labelled("name", about, name, true));
  form.addEventListener("input", () => draft.save({ name: name.read() }));
  return form;
}

/** The page loads again by itself once it has joined under the new name. @param {Table} table */
export function openRename(table) {
  const { campaign } = table.welcome;
  const name = campaignName(campaign);
  const about = { description: "Every link keeps working, and open pages reload." };
  const submit = () => table.call("campaign.rename", { name: name.read() }).then(() => dialog.close());
  const form = requestForm(table, "Rename", submit, labelled("new name", about, name, true));
  const dialog = openPrivateDialog(table, `Rename ${campaign}`, form);
}

/** @param {Table} table */
export function openDelete(table) {
  const { campaign } = table.welcome;
  const name = campaignName(undefined);
  const submit = async () => {
    if (name.read().toLowerCase() !== campaign.toLowerCase()) throw new Error(`type ${campaign} to delete it`);
    await downloadBackup(table, /** @type {any} */ (await table.call("campaign.back_up")));
    const { backup } = await table.call("campaign.delete", { name: campaign });
    forgetCampaign(campaign);
    keepForTab(
      "farewell",
      `${campaign} is deleted. Its last backup is in your downloads, and on the server as ${backup}.`,
    );
    location.reload();
  };
  const consequence =
    "Everyone is sent away, and every link stops working for good. A last backup is downloaded, and stays on the " +
    "server too. “Restore from a file”, under any campaign's Backups, brings it back, unless it has plugins.";
  const field = labelled("its name", { description: `Type ${campaign}, to be sure.` }, name, true);
  const form = requestForm(table, "Delete", submit, h("p", {}, consequence), field);
  form.querySelector("footer button")?.setAttribute("class", "danger");
  openPrivateDialog(table, `Delete ${campaign}?`, form);
}
