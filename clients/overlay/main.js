// The stream overlay. See docs/overlay.md.

import { Client } from "../js/index.js";
import { h } from "../parts/dom.js";
import { readLink } from "./link.js";
import { playOut } from "./playout.js";
import { Scene } from "./scene.js";

// In milliseconds: long enough to read while setting up, and gone before it spoils a stream.
const FAULT_STAY = 30_000;

// Older versions of OBS add their Custom CSS through innerHTML, which the page's policy would refuse.
// Text with no "<" cannot make an element.
Reflect.get(window, "trustedTypes")?.createPolicy("default", {
  createHTML: (/** @type {string} */ text) => (text.includes("<") ? null : text),
});

const { url, token, options, faults } = readLink();
const root = document.documentElement;
const [edge, side] = options.position.split("-");
Object.assign(root.dataset, { theme: options.theme, edge, side });
root.style.setProperty("--scale", String(options.scale));
window.addEventListener("hashchange", () => location.reload());

/** @param {string} text */
function noticeOf(text) {
  return h("p", { class: "notice panel", role: "status" }, text);
}

/** @param {string} text */
function giveUp(text) {
  document.body.replaceChildren(noticeOf(text));
}

const complaints = faults.map(({ words }) => words).join(" ");
for (const { words } of faults) console.warn(words);

if (!token) giveUp("This overlay needs its link. The GM can make one on the table page.");
else if (faults.some(({ losesDelay }) => losesDelay)) {
  giveUp(`${complaints} Nothing is shown until the overlay's link is put right, since it would come too early.`);
} else {
  const scene = new Scene(options);
  document.body.append(scene.element);
  if (complaints) {
    const notice = document.body.appendChild(noticeOf(`${complaints} The default is used instead.`));
    setTimeout(() => notice.remove(), FAULT_STAY);
  }
  window.addEventListener("resize", () => scene.refit());
  // Custom CSS arrives after the page has loaded, and may change any size.
  new MutationObserver(() => scene.refit()).observe(document.head, { childList: true });

  const client = new Client({ url, token, public: true, cues: true });
  client.on("status", ({ state, error }) => {
    if (state !== "closed" || !error) return;
    giveUp(
      error.kind === "unauthorized" ? "This overlay's link no longer works. Ask the GM for a new one." : error.message,
    );
  });
  playOut(client, scene, options);
}
