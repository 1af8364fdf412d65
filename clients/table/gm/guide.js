// The steps from an empty campaign to a first evening: the game, the characters, the invitations and the stream.

import { classes, h } from "../../parts/dom.js";
import { gameOf } from "../../parts/characters.js";
import { button, chip } from "../controls.js";
import { keepForDevice, ofCampaign } from "../saved.js";
import { act } from "../sending.js";
import { openEditor } from "../sheet/editor.js";
import { chosenSystem, isPackOn } from "../systems.js";
import { openImport } from "./importing.js";
import { openSeats } from "./seats.js";
import { openStream } from "./stream.js";

/** @import { Child } from "../../parts/dom.js" */
/** @import { Table } from "../table.js" */

/** Making a link is no entry, so this tells when to ask for the list of them again. */
let linksMade = 0;

/** @param {Table} table @param {(table: Table) => void} open Opens a dialog that makes links. */
function thenLookAgain(table, open) {
  open(table);
  document.querySelector("dialog[open]")?.addEventListener("close", () => {
    linksMade++;
    table.changed();
  });
}

/** Open or close the guide, on this device. @param {Table} table @param {boolean} isOpen */
export function showGuide(table, isOpen) {
  keepForDevice(`guide.${table.welcome.campaign}`, isOpen);
  table.changed();
}

/** An empty campaign opens the guide, which then stays until the GM closes it. @param {Table} table */
export function isGuiding(table) {
  if (!table.isGm || table.isSharing) return false;
  if (ofCampaign("guide", table.welcome) === undefined && !table.characters().length) {
    keepForDevice(`guide.${table.welcome.campaign}`, true);
  }
  return Boolean(ofCampaign("guide", table.welcome));
}

/** @param {Table} table */
export function guide(table) {
  const count = table.characters().length;
  /** @type {{ role: string, seat: string }[]} */
  const tokens = table.lookUp("token.list", {}, String(linksMade)).value?.tokens ?? [];
  const has = (/** @type {string} */ role) => tokens.some((each) => each.role === role);
  const system = chosenSystem(table);
  /** @type {[string, string, boolean, (look: string) => Child][]} */
  const steps = [
    [
      "Choose your game",
      "It turns on that game's rules pack, which you can change under Rules.",
      Boolean(system),
      () => gameChips(table, system),
    ],
    [
      "Add the characters",
      "Paste their stat blocks, bring a spreadsheet or a file from Foundry or Roll20, or make them here.",
      count > 0,
      (look) => [
        table.catalog.has("character.import") &&
          button("Paste or import", () => openImport(table), { class: look, key: "import" }),
        button("Make a character", () => openEditor(table), { key: "make" }),
      ],
    ],
    [
      "Invite the players",
      "Each gets a link and a QR code for their phone.",
      has("player"),
      (look) => button("Invite players", () => thenLookAgain(table, openSeats), { class: look }),
    ],
    [
      "Put it on stream, if you like",
      "An overlay for OBS shows the rolls and the party.",
      has("overlay"),
      (look) => button("Set up the stream", () => thenLookAgain(table, openStream), { class: look }),
    ],
  ];
  const next = steps.findIndex(([, , isDone]) => !isDone);
  const items = steps.map(([title, about, isDone, controls], at) =>
    h(
      "li",
      { class: classes("step", isDone && "done"), key: title, "aria-current": at === next ? "step" : null },
      h(
        "span",
        { class: "step-mark", role: "img", "aria-label": isDone ? "Done" : `Step ${at + 1}` },
        isDone ? "✓" : at + 1,
      ),
      h("div", "name", h("b", {}, title), !isDone && h("p", "hint", about)),
      h("div", "row wrap", controls(at === next ? "primary" : "")),
    ),
  );
  return h(
    "section",
    { class: "block guide", "aria-label": "Set up your campaign" },
    h(
      "div",
      "row spread",
      h("h2", {}, "Set up your campaign"),
      button("Close the guide", () => showGuide(table, false), { class: "quiet small" }),
    ),
    h("ol", {}, items),
  );
}

/** @param {Table} table @param {string | undefined} chosen */
function gameChips(table, chosen) {
  const systems = Object.keys(table.catalog.systems).filter((system) => gameOf({ system }) === system);
  return systems.map((system) =>
    chip(table.catalog.titleOf(system), system === chosen, () => chooseGame(table, system), { key: system }),
  );
}

/** A GM who changes their mind before there are characters is not left with the first game's pack. @param {Table} table @param {string} system */
async function chooseGame(table, system) {
  const { packs = [], bundled = [] } = (await act(table, "pack.list")) ?? {};
  const textOf = (/** @type {any[]} */ listed, /** @type {string} */ name) =>
    listed.find((each) => each.name === name)?.text;
  for (const game of table.games) {
    const [name, text] = [game.pack, textOf(bundled, game.pack)];
    const isUnused =
      textOf(packs, name) === text && !table.characters().some((each) => game.systems.includes(each.system));
    if (game.systems[0] !== system && text && isUnused) await act(table, "pack.remove", { name });
  }
  const game = table.games.find((each) => each.systems[0] === system);
  if (game && !isPackOn(table, game) && !textOf(packs, game.pack)) {
    if (!(await act(table, "pack.save", { name: game.pack, text: textOf(bundled, game.pack) }))) return;
  }
  keepForDevice(`system.${table.welcome.campaign}`, system);
  await table.catalog.load();
}
