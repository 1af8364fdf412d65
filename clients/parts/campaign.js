// Recognising a campaign that has been renamed.

/**
 * A campaign's name, and then those that it had before. What a page or a tabletop has saved may be under any of them.
 * @param {import("../js/types.js").Welcome} welcome
 */
export function namesOf({ campaign, former_names = [] }) {
  return [campaign, ...former_names];
}
