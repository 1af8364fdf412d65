// The field for a campaign's name.

import { textInput } from "../forms/inputs.js";

/** A name cannot have spaces, so those that are typed become hyphens. @param {string | undefined} first */
export function campaignName(first) {
  const input = textInput([{ type: "string" }], first, "", undefined);
  return { ...input, read: () => input.read()?.trim().replace(/\s+/g, "-") ?? "" };
}
