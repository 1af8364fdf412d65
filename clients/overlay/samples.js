// Every game's canned rolls and characters together, for placing and styling the overlay before a game.

import { GAMES } from "../games/overlay.js";
import { Documents } from "../js/index.js";

export function sampleDocuments() {
  const documents = new Documents();
  for (const [id, byKind] of GAMES.flatMap(({ samples }) => Object.entries(samples.documents))) {
    const seated = byKind.character ? { subject: { owner: id }, ...byKind } : byKind;
    documents.apply(Object.entries(seated).map(([kind, value]) => ({ kind, id, value })));
  }
  return documents;
}

/** @returns {import("../js/types.js").Entry[]} */
export function sampleEntries() {
  return GAMES.flatMap(({ samples }) => samples.entries).map((events) => ({
    seq: 0,
    time: "",
    seat: "gm",
    events: events.map((event) => ({ text: "", ...event })),
    changes: [],
  }));
}
