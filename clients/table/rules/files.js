// Packs as files: their names, uploading one and downloading one.

import { base64, download } from "../files.js";

const MOST_BYTES = 200_000;

/** A name that a pack can have, made from a title or from a file's name. @param {string} words */
export function packName(words) {
  const plain = words.normalize("NFKD").replace(/\p{M}|['’]|( \(\d+\))?(\.toml)?(\.txt)?$/giu, "");
  const name = (plain.toLowerCase().match(/[a-z0-9][a-z0-9_]*/g) ?? []).join("-").slice(0, 56);
  // Windows keeps a few short names for devices.
  return /^(|con|prn|aux|nul|(com|lpt)\d)$/.test(name) ? `${name || "house"}-rules` : name;
}

/** A file's bytes, for the server to decode. @param {File} file */
export async function inBase64(file) {
  if (file.size > MOST_BYTES) throw new Error("this file is too large to be a pack");
  return base64(await file.arrayBuffer());
}

/** @param {string} name @param {string} text */
export function downloadPack(name, text) {
  download(`${name}.toml`, text, "application/toml");
}
