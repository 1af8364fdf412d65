// Which game a campaign plays.

import { ofCampaign } from "./saved.js";

/** @import { Game } from "./game.js" */
/** @import { Table } from "./table.js" */

/** Whether a game's own pack is in force, going by the fields that it adds. @param {Table} table @param {Game} game */
export function isPackOn({ catalog }, { pack, systems }) {
  return Object.keys(catalog.systems[systems[0]] ?? {}).some((kind) => kind.startsWith(`sheet.pack.${pack}.`));
}

/** The system that the GM chose, or else that of the party or of a pack, if there is any sign of one. @param {Table} table @returns {string | undefined} */
export function chosenSystem(table) {
  const signs = [
    table.characters().find((each) => each.owner)?.system,
    ofCampaign("system", table.welcome),
    table.games.find((game) => isPackOn(table, game))?.systems[0],
  ];
  return signs.find((system) => system in table.catalog.systems);
}

/** The games with controls of their own that some character plays. @param {Table} table */
export function gamesInPlay(table) {
  const systems = [...new Set(table.characters().map(({ system }) => system))];
  return table.games.filter((game) => systems.some((system) => table.gameOf(system) === game));
}
