// The GM's Rules screen: packs, settings and tables, in one dialog.

import { h } from "../../parts/dom.js";
import { packsTab } from "./packs.js";
import { Screen } from "./screen.js";
import { settingsTab } from "./settings.js";
import { tablesTab } from "./tables.js";
import { tabs } from "./tabs.js";

/** Open the Rules screen. @param {import("../table.js").Table} table @param {"Packs" | "Settings" | "Tables"} [tab] */
export function openRules(table, tab = "Packs") {
  if (!table.isGm || table.isSharing) return;
  const screen = new Screen(table);
  const panes = {
    Packs: () => packsTab(screen),
    Settings: () => settingsTab(screen),
    Tables: () => tablesTab(screen),
  };
  const dialog = screen.openDialog("Rules", h("div", "rules-screen", tabs("Rules", panes, tab).element));
  dialog.classList.add("rules");
}
