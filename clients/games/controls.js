// The games that have controls of their own on the table page. Any other is laid out from its descriptions.

import { ORE_CONTROLS } from "./ore/table/controls.js";
import { PERCENTILE_CONTROLS } from "./percentile/table/controls.js";

/** @type {import("../table/game.js").Game[]} */
export const GAMES = [ORE_CONTROLS, PERCENTILE_CONTROLS];
