import { GAMES } from "../games/controls.js";
import { render } from "../parts/dom.js";
import { door } from "./door.js";
import { notify } from "./notices.js";
import { tablePage } from "./page.js";
import { keepForTab, ofTab, remember, takeToken } from "./saved.js";
import { Table } from "./table.js";
import { followUpgrades } from "./upgrades.js";

const table = new Table(new URL("ws", location.href).href.replace(/^http/, "ws"), GAMES);

for (const game of GAMES) game.start?.(table);

/** What became of the campaign that this tab had before it was reloaded. */
const farewell = ofTab("farewell");
keepForTab("farewell", undefined);

function join() {
  const token = takeToken();
  if (token) table.join(token);
}

/** @type {string | undefined} */
let seated;
let log = "";
table.watch(() => {
  if (!table.isReady) return void (seated || render(document.body, door(table, farewell)));
  if (table.status.state === "online") remember(table.token, table.welcome);
  if (seated === table.identity && log !== table.welcome.log && !table.isGm)
    notify("The campaign has gone back to a backup.", "news");
  log = table.welcome.log;
  // A new link for the same seat keeps the page, and all that was typed into it.
  if (seated === table.identity) return;
  if (seated) return location.reload();
  seated = table.identity;
  document.title = `${table.welcome.campaign} · ${table.welcome.seat} · vtt-bridge`;
  document.body.replaceChildren(...tablePage(table));
  if (farewell) notify(farewell, "news");
});

followUpgrades(table);
addEventListener("hashchange", join);
join();
