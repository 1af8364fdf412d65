// Making another campaign, and the seats that this browser remembers.

import { h } from "../parts/dom.js";
import { button, section } from "./controls.js";
import { openDialog } from "./dialog.js";
import { openSeat, seatLinks } from "./door.js";
import { draftOf } from "./forms/drafts.js";
import { labelled } from "./forms/fields.js";
import { requestForm } from "./forms/form.js";
import { textInput } from "./forms/inputs.js";
import { forget } from "./saved.js";

/** @import { Table } from "./table.js" */

/** @param {Table} table */
export function openCampaign(table) {
  const { campaign, seat, operator } = table.welcome;
  const leave = () => {
    forget();
    location.reload();
  };
  const others = !table.isSharing && seatLinks(table);
  openDialog(
    campaign,
    operator && !table.isSharing && section("New campaign", newCampaign(table)),
    others && section("Your other seats", others),
    section(
      "This device",
      h(
        "div",
        "row spread",
        h("p", {}, `It remembers that you sit as ${seat}, and any other seats that you have had.`),
        button("Forget", leave),
      ),
    ),
  );
}

/** @param {Table} table */
function newCampaign(table) {
  const draft = draftOf(table, "campaign");
  const name = textInput([{ type: "string" }], draft.saved?.name, "", undefined);
  const submit = async () => {
    const { token } = await table.call("campaign.create", { name: name.read()?.replace(/\s+/g, "-") });
    draft.discard();
    openSeat(table, token);
  };
  const about = { description: "You go straight to its table to choose its game, and this browser remembers both." };
  const form = requestForm(table, "Create", submit, labelled("name", about, name, true));
  form.addEventListener("input", () => draft.save({ name: name.read() }));
  return form;
}
