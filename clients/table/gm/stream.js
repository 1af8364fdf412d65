// Setting up the overlay, and controlling it during play.

import { BridgeError } from "../../js/index.js";
import { h, render } from "../../parts/dom.js";
import { OPTIONS, readOptions } from "../../parts/overlay-options.js";
import { button, section, toggle } from "../controls.js";
import { openDialog } from "../dialog.js";
import { download } from "../files.js";
import { draftOf } from "../forms/drafts.js";
import { objectInput } from "../forms/fields.js";
import { requestForm } from "../forms/form.js";
import { hintsFor } from "../forms/hints.js";
import { inPlainWords } from "../notices.js";
import { linkView } from "./links.js";
import { onlyHere } from "./network.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Table } from "../table.js" */

const SEAT = "overlay";
const SLOT = '<script type="application/json" id="saved">';
/** The form's JSON schema. Times and sizes are text, so that `30s` and `150%` can be typed on a phone too. */
const FORM = {
  properties: Object.fromEntries(
    Object.entries(OPTIONS).map(([name, { initial, among, meaning, wanted }]) => {
      if (!among) return [name, { type: "string", default: initial, description: `${meaning}: ${wanted}.` }];
      const picked = Array.isArray(initial) ? { type: "array", items: { enum: among } } : { enum: among };
      return [name, { ...picked, default: initial }];
    }),
  ),
};

/** @param {Table} table */
export function openStream(table) {
  const switches = h("div", "row wrap");
  const outcome = h("p", { class: "hint", role: "status" });
  const send = (/** @type {string} */ method, /** @type {Fields} */ params) =>
    table.call(method, params).then(
      ({ overlays }) => render(outcome, overlays === 0 && "No overlay is connected."),
      (error) => render(outcome, inPlainWords(table, error)),
    );
  const stop = table.watch(() => {
    const isPaused = Boolean(table.documents.get("overlay", "current")?.paused);
    render(
      switches,
      table.catalog.has("overlay.pause") && toggle("Pause", isPaused, (paused) => send("overlay.pause", { paused })),
      button("Clear", () => send("overlay.cue", { cue: "clear" })),
      button("Show sample rolls", () => send("overlay.cue", { cue: "sample" })),
    );
  });
  const setUp = table.isSharing ? h("p", "hint", "Links are hidden while you share your screen.") : linkForm(table);
  openDialog("Stream overlay", switches, outcome, section("Add it to OBS", setUp)).addEventListener("close", stop);
}

/** @param {Table} table */
function linkForm(table) {
  const draft = draftOf(table, "overlay");
  const input = objectInput("", FORM, draft.saved, hintsFor(table, { values: () => ({}) }));
  const refusal = h("div", { class: "form-fault", role: "alert" });
  const made = h("div", { class: "invitation", tabindex: -1 });
  /** @type {Fields | undefined} */
  let grant;
  let isElsewhere = false;
  const read = () => readOptions(Object.entries(input.read() ?? {}));
  const draw = () => {
    const { options: all, faults } = read();
    render(
      refusal,
      faults.map(({ words }) => h("div", {}, words)),
    );
    if (!grant || faults.length) return made.replaceChildren();
    const { token, reach, note } = grant;
    // An address on the network can change from one evening to the next, and this computer's own cannot.
    const mayStayHere = reach === "network" && /^(localhost|127\.0\.0\.1|\[::1\])$/.test(location.hostname);
    const isHere = mayStayHere && !isElsewhere;
    const link = isHere ? new URL(`overlay#token=${token}`, location.href).href : grant.link;
    const url = isHere ? table.url : grant.socket;
    const move = (/** @type {boolean} */ isOn) => {
      isElsewhere = isOn;
      draw();
      made.focus();
    };
    const changed = Object.entries(OPTIONS).flatMap(([name, { initial }]) => {
      const text = String(Reflect.get(all, name));
      return text === String(initial) ? [] : [[name, text]];
    });
    const options = Object.fromEntries(changed);
    const trouble = h("span", { role: "alert" });
    const save = () =>
      saveFile({ url, token, options }).catch(() => render(trouble, "The bridge did not answer. Try again."));
    made.replaceChildren(
      linkView([link, ...changed.map((pair) => pair.map(encodeURIComponent).join("="))].join("&"), "Overlay link"),
      all.delay ? h("p", "hint", `It runs ${all.delay} second${all.delay === 1 ? "" : "s"} behind the table.`) : "",
      h("p", "hint", "In OBS, add a Browser source with this URL, as wide and as high as your canvas."),
      h(
        "div",
        "row",
        button("Save as a file", save),
        h("p", "hint", "As a local file, it also works when OBS starts before the bridge."),
        trouble,
      ),
      reach === "computer" ? onlyHere(table, "OBS on another computer", note, forElsewhere) : "",
      mayStayHere ? toggle("OBS is on another computer", isElsewhere, move) : "",
    );
  };
  const forElsewhere = async () => {
    [grant, isElsewhere] = [await overlayGrant(table), true];
    draw();
  };
  const submit = async () => {
    if (!read().faults.length) grant ??= await overlayGrant(table);
    draw();
    if (made.children.length) made.focus();
  };
  const form = requestForm(table, "Make the link", submit, input.element, refusal);
  form.addEventListener("input", () => {
    draft.save(input.read() ?? {});
    // Before there is a link to keep right, half-typed text is no fault.
    if (grant) draw();
    else render(refusal);
  });
  return [form, made];
}

/**
 * A seat keeps its role for good, and someone may have given the usual name to a player.
 * @param {Table} table @returns {Promise<Fields>}
 */
async function overlayGrant(table, number = 1) {
  try {
    return await table.call("token.create", { seat: number > 1 ? `${SEAT}-${number}` : SEAT, role: "overlay" });
  } catch (error) {
    if (error instanceof BridgeError && error.kind === "conflict") return overlayGrant(table, number + 1);
    throw error;
  }
}

/** The token goes in here, in the browser, so that it is never part of an HTTP request. @param {Fields} saved */
async function saveFile(saved) {
  const response = await fetch("overlay.html");
  if (!response.ok) throw new Error(response.statusText);
  const json = JSON.stringify(saved).replaceAll("<", "\\u003c");
  const file = (await response.text()).replace(`${SLOT}null`, () => SLOT + json);
  download("vtt-bridge-overlay.html", file, "text/html");
}
