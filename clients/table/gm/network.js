// Who can reach the server, opening it to the local network, and the ways to reach players elsewhere.

import { h, render } from "../../parts/dom.js";
import { button, folded, section, toggle } from "../controls.js";
import { confirmed, openPrivateDialog } from "../dialog.js";
import { labelled } from "../forms/fields.js";
import { requestForm } from "../forms/form.js";
import { textInput } from "../forms/inputs.js";
import { inPlainWords } from "../notices.js";
import { linkView, qrCode } from "./links.js";

/** @import { Child } from "../../parts/dom.js" */
/** @import { Table } from "../table.js" */
/** @typedef {{ reach: string, page: string, qr: string[], lan: boolean | null, reached: boolean }} Network */

const REFRESH_MS = 2000;
const PORT = location.port || 8765;

/** A line that says who can join, with a button for the rest. @param {Table} table */
export function reachLine(table) {
  const line = h("div", "row spread reach");
  const draw = async () => {
    const network = await table.call("campaign.network").catch(() => undefined);
    const open = () => openNetwork(table).addEventListener("close", draw);
    if (network) render(line, verdict(/** @type {Network} */ (network)), button("Network", open, { class: "small" }));
  };
  draw();
  return Object.assign(line, { refresh: draw });
}

/**
 * The warning under a link that leads to this computer alone.
 * @param {Table} table @param {string} who Those who cannot use it.
 * @param {string | null} note The server's own reason, if it has one.
 * @param {() => Promise<unknown>} again Makes a new link.
 */
export function onlyHere(table, who, note, again) {
  if (note) return h("p", "warning", note);
  const fault = h("div", { class: "form-fault", role: "alert" });
  const open = () =>
    table
      .call("campaign.network", { lan: true })
      .then(again)
      .catch((error) => render(fault, inPlainWords(table, error)));
  const advice = table.welcome.operator
    ? `For ${who} on the same network, open the server to it.`
    : `Whoever runs the server can open it to ${who} on the same network.`;
  return h(
    "div",
    "stack",
    h("p", "warning", `This link works only on this computer. ${advice}`),
    table.welcome.operator && button("Open to my network, and make a new link", open, { class: "primary" }),
    fault,
  );
}

/** @param {Table} table */
function openNetwork(table) {
  const state = h("div", { class: "stack reach", role: "status" });
  const fault = h("div", { class: "form-fault", role: "alert" });
  let shown = "";
  const ask = async (params = {}) => {
    const network = /** @type {Network} */ (await table.call("campaign.network", params));
    if (shown !== (shown = JSON.stringify(network))) render(state, networkView(table, network, change));
  };
  const change = (/** @type {object} */ params) => {
    render(fault);
    ask(params).catch((error) => render(fault, inPlainWords(table, error)));
  };
  const dialog = openPrivateDialog(table, "Network", state, fault, elsewhere(table, ask));
  // The only field is at the far end, and focus there would scroll the answer out of sight.
  dialog.querySelector("button")?.focus();
  const timer = setInterval(() => table.status.state === "online" && ask().catch(() => {}), REFRESH_MS);
  dialog.addEventListener("close", () => clearInterval(timer));
  change({});
  return dialog;
}

/** @param {Network} network */
function verdict({ reach, lan, reached, page }) {
  const say = (/** @type {string} */ look, /** @type {string} */ words) => h("p", `reach-verdict ${look}`, words);
  if (reach === "public") return say(reached ? "good" : "", `Invitations lead to ${page}`);
  if (reach === "computer") {
    return say("", lan ? "This computer is on no network." : "Only this computer can join. Players' phones cannot.");
  }
  return reached
    ? say("good", "Open to your network, and another device has got through.")
    : say("", "Open to your network. No other device has got through yet.");
}

/** @param {Table} table @param {Network} network @param {(params: object) => void} change @returns {Child} */
function networkView(table, network, change) {
  const { reach, lan, reached, page, qr } = network;
  const turn = async (/** @type {boolean} */ isOn) => {
    const consequence = "Anyone who is playing on another device is cut off, until you open it again.";
    if (isOn || !reached || (await confirmed("Close it to your network?", consequence, "Close it")))
      change({ lan: isOn });
  };
  const maySwitch = lan !== null && table.welcome.operator;
  return [
    verdict(network),
    reach === "public" && table.welcome.operator && button("Stop using that address", () => change({ public_url: "" })),
    maySwitch && toggle("Open to my network", Boolean(lan), turn),
    maySwitch &&
      h("p", "hint", "Nobody gets a seat without a link. Links travel unencrypted, so use a network that you trust."),
    lan === false && !maySwitch && h("p", "hint", "Whoever runs the server can open it to their network."),
    reach !== "computer" &&
      section(
        "Try it",
        h("p", {}, "Open this on a phone. If it asks for your link, players can get through."),
        qrCode(qr),
        linkView(page, "The table's address"),
        reach === "network" && !reached && folded("If it does not load", troubles),
      ),
  ];
}

function troubles() {
  return list([
    ["Wi-Fi", "The phone must be on the same network as this computer, and not on mobile data or a guest network."],
    [
      "Firewall",
      "Let vtt-bridge (or Python) through. On Windows, search the Start menu for “Allow an app through Windows " +
        "Firewall”, and check in the network's properties that it is Private.",
    ],
    ["VPN", "One on either device can hide them from each other. Pause it."],
  ]);
}

/** @param {Table} table @param {(params: object) => Promise<void>} ask */
function elsewhere(table, ask) {
  const address = textInput([{ type: "string" }], undefined, "https://table.example.org", undefined);
  const about = { description: "New invitations lead there." };
  const use = () => ask({ public_url: inFull(address.read() ?? "") });
  return section(
    "Players who are somewhere else",
    list([
      [
        "A private network",
        "Everyone installs one app, such as Tailscale or ZeroTier, and joins your network in it. Open the server to " +
          "your network. Its address is the one that the app shows for this computer, as in " +
          `http://100.64.0.1:${PORT}. Nothing is opened to the internet.`,
      ],
      [
        "A tunnel",
        "A program such as cloudflared or ngrok gives this computer an https address, and players install nothing. " +
          `Point it at port ${PORT}.`,
      ],
      [
        "A server",
        "For a table that is always there, run the bridge on a rented machine with a certificate. The steps are " +
          "in docs/remote.md, in its source code.",
      ],
    ]),
    h("p", "hint", "Do not simply forward the port on your router: links would cross the internet unencrypted."),
    table.welcome.operator &&
      requestForm(table, "Use this address", use, labelled("its address", about, address, true)),
  );
}

/** A private network gives out a bare IP address, and a tunnel a name. @param {string} typed */
function inFull(typed) {
  if (/^(\w+:\/\/)?(localhost|127\.[\d.]+)([:/]|$)/i.test(typed)) {
    throw new Error("that address leads everyone to their own device; give the one that the other program shows");
  }
  if (typed.includes("://")) return typed;
  if (/^[\d.]+$/.test(typed)) return `http://${typed}:${PORT}`;
  return /^[\d.]+:/.test(typed) ? `http://${typed}` : `https://${typed}`;
}

/** @param {[string, string][]} items Each a few leading words, and the rest. */
function list(items) {
  return h(
    "ul",
    "ways",
    items.map(([lead, words]) => h("li", {}, h("b", {}, `${lead}. `), words)),
  );
}
