// Runs each line of input, a JSON string, as the body of an async function, and prints what it returns.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { mock } from "node:test";
import { runInThisContext } from "node:vm";
import * as library from "../../clients/js/index.js";

const require = createRequire(new URL("../../clients/package.json", import.meta.url));
const Socket = require("ws");
const sent = [];

class RecordingSocket extends Socket {
  send(frame) {
    sent.push(typeof frame === "string" ? JSON.parse(frame) : { binary: true });
    super.send(frame);
  }
}

/** A client that keeps what it was told. */
function connect(options) {
  const client = new library.Client({ WebSocket: RecordingSocket, ...options });
  Object.assign(client, { seen: [], states: [] });
  client.on("entry", ({ seq }, { missed }) => client.seen.push(missed ? `${seq} missed` : seq));
  client.on("reset", () => client.seen.push("reset"));
  client.on("status", ({ state }) => client.states.at(-1) === state || client.states.push(state));
  return client;
}

async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 5));
}

function failure(promise) {
  return promise.then(
    (result) => ({ result }),
    ({ kind, message, data } = {}) => ({ kind, message, data }),
  );
}

Object.assign(globalThis, library, { msgpack: require("@msgpack/msgpack"), connect, failure, mock, sent, until });
// Code that is run from a string cannot import by itself.
globalThis.load = (url) => import(url);

for await (const line of createInterface({ input: process.stdin })) {
  const value = await runInThisContext(`(async () => { ${JSON.parse(line)} })()`);
  console.log(JSON.stringify(value ?? null));
}
