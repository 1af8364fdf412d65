// What the address, or the saved file, says about where to connect and what to show.

import { readOptions } from "../parts/overlay-options.js";

// Not the table page's key: a GM may open both in one tab.
const KEPT = "vtt-bridge overlay token";

/** @returns {{ url: string, token: string | null } & ReturnType<typeof readOptions>} */
export function readLink() {
  const saved = JSON.parse(document.getElementById("saved")?.textContent ?? "null");
  const query = new URLSearchParams(location.search);
  const fragment = new URLSearchParams(location.hash.slice(1));
  const read = readOptions([...Object.entries(saved?.options ?? {}), ...query, ...fragment]);
  if (saved) return { url: saved.url, token: saved.token, ...read };
  return { url: new URL("ws", location.href).href.replace(/^http/, "ws"), token: takeToken(fragment), ...read };
}

/** Never from the query, which proxies log. @param {URLSearchParams} fragment */
function takeToken(fragment) {
  const token = fragment.get("token");
  try {
    if (!token) return sessionStorage.getItem(KEPT);
    sessionStorage.setItem(KEPT, token);
  } catch {
    // A framed page may be denied storage. The token then stays in the address, or a reload would lose it.
    return token;
  }
  fragment.delete("token");
  const address = Object.assign(new URL(location.href), { hash: String(fragment) });
  history.replaceState(null, "", address);
  return token;
}
