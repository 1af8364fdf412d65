// The dialog behind the campaign's name: looking after the campaign, and the seats that this browser remembers.

import { h } from "../parts/dom.js";
import { button, section } from "./controls.js";
import { openDialog } from "./dialog.js";
import { seatLinks } from "./door.js";
import { openBackups } from "./gm/backups.js";
import { newCampaign, openDelete, openRename } from "./gm/managing.js";
import { reachLine } from "./gm/network.js";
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
  const then = (/** @type {(table: Table) => void} */ open) => () => {
    dialog.close();
    open(table);
  };
  const upkeep = () => [
    h(
      "div",
      "row wrap",
      button("Backups", then(openBackups)),
      operator && [button("Rename", then(openRename)), button("Delete", then(openDelete), { class: "danger" })],
    ),
    reachLine(table),
  ];
  const dialog = openDialog(
    campaign,
    table.isGm && !table.isSharing && upkeep(),
    operator && !table.isSharing && section("New campaign", newCampaign(table)),
    others && section("Your other campaigns and seats", others),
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
