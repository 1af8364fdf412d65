// The bar across the top.

import { h } from "../parts/dom.js";
import { openCampaign } from "./campaign.js";
import { button, toggle } from "./controls.js";
import { openSeats } from "./gm/seats.js";
import { openStream } from "./gm/stream.js";
import { openRules } from "./rules/rules.js";

/** @param {import("./table.js").Table} table */
export function header(table) {
  const { campaign, seat } = table.welcome;
  const seconds = table.documents.get("clock", "now")?.seconds ?? 0;
  const isPaused = table.documents.get("overlay", "current")?.paused;
  const name = [
    h("img", { src: "assets/table/icon.svg", alt: "" }),
    h("span", {}, campaign),
    " ",
    h("small", "hint", `as ${seat}`),
  ];
  return [
    h(
      "h1",
      {},
      button(name, () => openCampaign(table), { class: "quiet", "aria-label": `Campaign ${campaign}, as ${seat}` }),
    ),
    h("span", { class: "clock hint", title: "Game time" }, gameTime(seconds)),
    table.isGm &&
      h(
        "div",
        "row wrap",
        toggle("Screen share", table.isSharing, (isOn) => table.share(isOn)),
        !table.isSharing && button("Rules", () => openRules(table), { class: "small", key: "rules" }),
        !table.isSharing && button("Seats", () => openSeats(table), { class: "small", key: "seats" }),
        button(isPaused ? "Stream (paused)" : "Stream", () => openStream(table), { class: "small", key: "stream" }),
      ),
  ];
}

/** @param {number} seconds */
function gameTime(seconds) {
  const time = new Date((seconds % 86_400) * 1000).toISOString().slice(11, 19);
  return `Day ${Math.floor(seconds / 86_400) + 1} · ${time}`;
}
