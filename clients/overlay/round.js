// The round, its phase, and the order of the fighters.

import { isDown, portrait } from "../parts/characters.js";
import { classes, h } from "../parts/dom.js";
import { markTags, nameView } from "./cards.js";

/** @param {import("../parts/rounds.js").Round} fight @param {string[]} marks */
export function roundView({ family, round, phases, phase, order }, marks) {
  const acting = order.findIndex((place) => place.state === "acting");
  const next = order.find(
    (place, at) => acting >= 0 && at > acting && place.state === "waiting" && !isDown(place.character),
  );
  const steps = phases.map((each) => h("span", classes("phase", each === phase && "now"), each));
  const fighters = order.map((place) => {
    const { character, state } = place;
    return h(
      "li",
      {
        key: character.id,
        class: classes("fighter", state, place === next && "next", isDown(character) && "down"),
        style: { "--tint": character.color },
      },
      portrait(character),
      nameView("span", character),
      place === next && h("span", "cue", "next"),
    );
  });
  return h(
    "article",
    { class: "fight panel", key: family },
    h("header", {}, h("h2", {}, "Round ", h("b", {}, round)), phase && h("div", "phases", steps), markTags(marks)),
    h("ol", {}, fighters),
  );
}
