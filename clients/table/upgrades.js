// Reloading a page that has stayed open while the bridge was upgraded.

import { notify } from "./notices.js";
import { keepForTab, ofTab } from "./saved.js";

// The server adds this element, in vtt_bridge/server/web/pages.py.
const VERSION = /<meta name="version" content="(\w+)"/;
const OWN_VERSION = document.querySelector("meta[name=version]")?.getAttribute("content");
const LOOK_AGAIN_MS = 1000;
// Long enough for the next tap of a move, and for what was just sent to be answered.
const QUIET_MS = 3000;

/** The fields that have been typed into since they were last sent. @type {Set<HTMLInputElement>} */
const unsent = new Set();
let lastUsed = -Infinity;

/**
 * Compare the page with the server's each time that it connects, and reload it if they differ.
 * The first connection counts too, since a browser's Back button shows its old copy without asking.
 * @param {import("./table.js").Table} table
 */
export function followUpgrades(table) {
  for (const type of ["input", "change", "submit", "click"]) addEventListener(type, noteUse, { capture: true });
  let [wasOnline, isOutdated] = [false, false];
  table.watch(async () => {
    const hasConnected = !wasOnline && table.status.state === "online";
    wasOnline = table.status.state === "online";
    if (!hasConnected) return;
    const version = await servedVersion();
    if (version === OWN_VERSION) return keepForTab("reloadedFor", undefined);
    // A proxy's cache may hand out the old page again, and reloading would then never end.
    if (!version || isOutdated || version === ofTab("reloadedFor")) return;
    isOutdated = true;
    if (isBusy()) notify("The bridge has been updated. This page will reload when you have finished.", "news");
    // With the bridge down again, the browser would show an error page and stay there.
    while (isBusy() || !wasOnline) await new Promise((resolve) => setTimeout(resolve, LOOK_AGAIN_MS));
    keepForTab("reloadedFor", version);
    // Where storage is blocked, a reload would lose the seat's token.
    if (ofTab("reloadedFor")) location.reload();
    else notify("The bridge has been updated. Open your link again for the new page.", "fault");
  });
}

/** Nothing, if the bridge does not answer. The next connection then asks again. */
async function servedVersion() {
  try {
    return VERSION.exec(await (await fetch(location.pathname, { cache: "no-cache" })).text())?.[1];
  } catch {
    return undefined;
  }
}

/** @param {Event} event */
function noteUse(event) {
  lastUsed = performance.now();
  for (const field of unsent) {
    // A field that is in no form sends its own changes.
    const isSent = event.target === (field.form ?? field) && event.type === (field.form ? "submit" : "change");
    if (isSent || !field.isConnected) unsent.delete(field);
  }
  // A menu or a tick box gives a plain Event.
  if (event instanceof InputEvent) unsent.add(/** @type {HTMLInputElement} */ (event.target));
}

/** Whether a reload would interrupt someone, close a dialog, or wipe something typed. */
function isBusy() {
  return (
    performance.now() - lastUsed < QUIET_MS ||
    Boolean(document.querySelector("dialog[open]")) ||
    [...unsent].some((field) => field.isConnected && field.value)
  );
}
