// The buttons for all that belongs to no one character.

import { h, render } from "../parts/dom.js";
import { isFor, titleOf, toolMethods } from "./buttons.js";
import { button, select } from "./controls.js";
import { openDialog } from "./dialog.js";
import { mayForecast, openForecast } from "./forecast/forecast.js";
import { firstSentence } from "./forms/fields.js";
import { openMethod } from "./forms/method.js";
import { openBackups } from "./gm/backups.js";
import { openCall } from "./gm/calling.js";
import { showGuide } from "./gm/guide.js";
import { openImport, saveExport } from "./gm/importing.js";
import { inPlainWords } from "./notices.js";
import { openEditor } from "./sheet/editor.js";
import { chosenSystem, gamesInPlay } from "./systems.js";
import { glossaryView } from "./tips.js";
import { rowsView } from "./values.js";

/** @import { Game } from "./game.js" */
/** @import { Table } from "./table.js" */

/** These have panels of their own, or mean nothing outside a program. */
const NOT_LISTED =
  /^(hello|(rpc|state|token|campaign|overlay|choice|table|dice|pack|fight)\.|log\.read|character\.(create|update|get|list|systems|import|export))/;

/** @param {Table} table @param {() => void} [openSheetPane] For the guide, which is shown there. */
export function tools(table, openSheetPane) {
  const { catalog, isGm, isSharing } = table;
  const games = gamesInPlay(table);
  /** @param {string} words @param {string} method @param {() => unknown} open */
  const tool = (words, method, open) => catalog.has(method) && button(words, open, { key: words });
  const guide = () => {
    showGuide(table, true);
    openSheetPane?.();
  };
  return h(
    "section",
    { class: "block tools", key: "tools" },
    h("h2", {}, "Tools"),
    h(
      "div",
      "tool-grid",
      games.map((game) => fightStarter(table, game, games.length > 1)),
      games.length > 0 && tool("Call for a roll", "call.roll", () => openCall(table)),
      toolMethods(table).map((method) =>
        tool(titleOf(table, method), method.name, () => openMethod(table, method.name)),
      ),
      mayForecast(table) && button("Forecast", () => openForecast(table), { key: "forecast" }),
      !isSharing && tool("New character", "character.create", () => openEditor(table)),
      !isSharing && tool("Import", "character.import", () => openImport(table)),
      !isSharing && isGm && tool("Export", "character.export", () => saveExport(table)),
      !isSharing && isGm && openSheetPane && tool("Backups", "campaign.backups", () => openBackups(table)),
      games.length > 0 && tool("Tables", "table.list", () => openTables(table)),
      games.length > 0 && button("Game words", () => openDialog("Game words", glossaryView(games)), { key: "words" }),
      tool("All actions", "dice.roll", () => openMenu(table)),
      !isSharing && isGm && openSheetPane && button("Set-up guide", guide, { key: "guide" }),
    ),
  );
}

/** @param {Table} table @param {Game} game @param {boolean} namesGame */
function fightStarter(table, game, namesGame) {
  const method = `${game.fights.family}.start`;
  if (!table.catalog.has(method) || game.fight(table.documents, () => false)) return undefined;
  const title = namesGame ? `Start a fight: ${table.catalog.titleOf(game.systems[0])}` : "Start a fight";
  const party = table.characters().filter(({ system, owner }) => owner && table.gameOf(system) === game);
  const characters = party.map(({ id }) => id);
  return button(
    title,
    () =>
      openMethod(table, method, {}, { characters }, { title, verb: "Start", rolls: Boolean(game.fights.rollsToJoin) }),
    {
      key: title,
    },
  );
}

/** A form for every method, the campaign's own first. @param {Table} table */
function openMenu(table) {
  const systems = table.characters().map(({ system }) => system);
  const methods = [...table.catalog.methods.values()]
    .filter(
      (method) =>
        !NOT_LISTED.test(method.name) && (!systems.length || systems.some((system) => isFor(table, method, system))),
    )
    .sort((one, other) => Number(one.isBuiltIn) - Number(other.isBuiltIn));
  const list = h("ul", "menu");
  const search = h("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput: () => draw() });
  const draw = () => {
    const words = search.value.toLowerCase().split(" ");
    const items = methods.flatMap((method) => {
      const { name, description, isBuiltIn, isOfPack } = method;
      const title = isOfPack ? titleOf(table, method) : table.catalog.titleOf(name);
      if (!words.every((word) => `${name} ${title} ${description}`.toLowerCase().includes(word))) return [];
      const open = () => {
        dialog.close();
        openMethod(table, name);
      };
      const heading = h("b", {}, title, !isBuiltIn && h("span", "tag", "this campaign"));
      const about = firstSentence(isOfPack ? description.replace(title, "").trim() : description);
      return h("li", { key: name }, button([heading, h("small", "hint", about)], open));
    });
    render(list, items);
  };
  draw();
  const dialog = openDialog("All actions", search, list);
}

/** @param {Table} table */
async function openTables(table) {
  const shown = h("div", { class: "scroller", tabindex: 0, role: "region", "aria-label": "Rows" });
  const controls = h("div", "row");
  openDialog("Tables", controls, shown).classList.add("wide");
  try {
    /** @type {{ tables: string[] }} */
    const { tables } = await table.read("table.list");
    const draw = async () => {
      const name = which.value;
      const rows = Object.entries(await table.catalog.rows(name));
      const sought = search.value.trim().toLowerCase().replaceAll(" ", "_");
      if (name === which.value)
        shown.replaceChildren(rowsView(rows.filter((row) => JSON.stringify(row).toLowerCase().includes(sought))));
    };
    const which = select(
      tables.map((name) => [name, table.catalog.titleOf(name)]),
      table.gameOf(chosenSystem(table) ?? "")?.forms.tables.weapon,
      { "aria-label": "Table", onchange: draw },
    );
    const search = h("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput: draw });
    controls.append(which, search);
    await draw();
  } catch (error) {
    render(shown, inPlainWords(table, error));
  }
}
