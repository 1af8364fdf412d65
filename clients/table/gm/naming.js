// The field for a campaign's name.

import { textInput } from "../forms/inputs.js";

/** A name is also a folder's, so "Zoë's Night" is read as "Zoes-Night". @param {string | undefined} first */
export function campaignName(first) {
  const input = textInput([{ type: "string" }], first, "", undefined);
  const plain = (/** @type {string} */ typed) =>
    typed
      .normalize("NFD")
      .replace(/[\p{M}'’]/gu, "")
      .replace(/\s+/g, "-");
  return { ...input, read: () => plain(input.read() ?? "") };
}
