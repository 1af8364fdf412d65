// The running fights, in one shape for every game.

import { LOOKS } from "../games/index.js";
import { characterOf, isDown } from "./characters.js";

/** @import { Fight, Standing } from "../games/index.js" */
/** @typedef {Standing & { character: import("./characters.js").Character }} Place */
/** @typedef {Omit<Fight, "order"> & { order: Place[] }} Round */

/** @param {import("../js/index.js").Documents} documents @returns {Round[]} */
export function roundsIn(documents) {
  const isOut = (/** @type {string} */ id) => {
    const character = characterOf(documents, id);
    return !character || isDown(character);
  };
  const withCharacter = (/** @type {Standing} */ standing) => {
    const character = characterOf(documents, standing.id);
    return character ? [{ ...standing, character }] : [];
  };
  return LOOKS.flatMap((look) => look.fight(documents, isOut) ?? []).map((fight) => ({
    ...fight,
    order: fight.order.flatMap(withCharacter),
  }));
}
