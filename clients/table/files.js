// Handing the user a file, and putting a file's bytes in a request.

import { h } from "../parts/dom.js";

/** @param {string} name @param {string | Blob} content @param {string} type */
export function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: name }).click();
  // Some browsers are still reading it when the click returns.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {ArrayBuffer} bytes */
export function base64(bytes) {
  return btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
}
