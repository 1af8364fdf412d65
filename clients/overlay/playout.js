// Carries what the bridge says, through the timeline, to the scene. Pauses, cues and retractions skip the delay.

import { Mirror } from "../js/index.js";
import { partyIn } from "./party.js";
import { Readings } from "./readings.js";
import { Timeline, undoneBy } from "./timeline.js";

/**
 * @param {import("../js/index.js").Client} client
 * @param {import("./scene.js").Scene} scene
 * @param {import("../parts/overlay-options.js").Options} options
 */
export function playOut(client, scene, { delay, widgets }) {
  const mirror = new Mirror(client);
  const timeline = new Timeline(delay * 1000);
  const party = () => (widgets.includes("party") ? partyIn(mirror).map(({ id }) => id) : []);
  const readings = new Readings(client, party, (reading) => {
    timeline.addReading(mirror.seq, reading, performance.now());
    advance();
  });
  let [timer, sourceVisible, watched] = [0, true, !document.hidden];

  function advance() {
    clearTimeout(timer);
    const paused = Boolean(mirror.get("overlay", "current")?.paused);
    scene.paused = paused;
    if (paused) return;
    let changed = false;
    for (const { entry, changes } of timeline.release(performance.now())) {
      scene.apply(changes);
      changed ||= changes.length > 0;
      if (entry && watched) scene.play(entry);
    }
    if (changed) scene.draw();
    const due = timeline.nextDue;
    if (due !== undefined) timer = window.setTimeout(advance, Math.ceil(due - performance.now()));
  }

  function onVisibility() {
    // A hidden page's timers run late, so what fell due meanwhile is let go before anyone watches again.
    advance();
    watched = sourceVisible && !document.hidden;
    if (!watched) scene.clear();
  }

  mirror.on("change", (entry, { missed }) => {
    if (entry) {
      timeline.addEntry(entry, !missed, performance.now());
      const undone = undoneBy(entry);
      if (undone.length) scene.retract(undone);
      // An undo can take a reading with it, even where it leaves the documents as they are.
      if (undone.length) readings.refresh();
      else readings.notice(entry.changes);
    } else {
      const documents = mirror
        .kinds()
        .flatMap((kind) => [...mirror.all(kind)].map(([id, value]) => ({ kind, id, value })));
      timeline.addSnapshot(mirror.seq, documents, performance.now());
      readings.refresh();
    }
    advance();
  });
  // Word of new rules is not sent again to a client that was away.
  client.on("status", ({ state }) => state === "online" && mirror.seq > 0 && readings.refresh());
  client.on("cue", ({ cue }) => {
    if (cue === "reloaded") readings.refresh();
    if (cue === "sample") scene.sample();
    if (cue !== "clear") return;
    timeline.forgetEvents();
    scene.clear();
  });
  document.addEventListener("visibilitychange", onVisibility);
  window.addEventListener("obsSourceVisibleChanged", (event) => {
    sourceVisible = /** @type {CustomEvent} */ (event).detail.visible;
    onVisibility();
  });
}
