// The dialog for any method, made from its description.

import { BridgeError } from "../../js/index.js";
import { hasDice } from "../../parts/dice.js";
import { h, render } from "../../parts/dom.js";
import { isBlank } from "../../parts/words.js";
import { isFor, titleOf } from "../buttons.js";
import { openDialog } from "../dialog.js";
import { eventsView } from "../feed/entry.js";
import { inPlainWords } from "../notices.js";
import { asTyped, oddsChart } from "../odds.js";
import { rememberRoll, rollOptions, spendDice, withFaces } from "../rolling.js";
import { send } from "../sending.js";
import { valueView } from "../values.js";
import { draftOf } from "./drafts.js";
import { firstSentence, objectInput } from "./fields.js";
import { requestForm } from "./form.js";
import { hintsFor } from "./hints.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Character } from "../../parts/characters.js" */
/** @import { Child } from "../../parts/dom.js" */
/** @import { Method } from "../catalog.js" */
/** @import { Table } from "../table.js" */

const MOST_LEADING = 8;
export const COMMON_PARAMS = ["request_key", "preview", "visibility", "dice", "label"];

/**
 * @param {Table} table
 * @param {string} name
 * @param {Fields} [fixed] Params that the form does not ask for.
 * @param {Fields} [initial] Params that it starts from.
 * @param {{ title?: string, verb?: string, rolls?: boolean, lead?: string[], isWhole?: boolean, fits?: (character: Character) => boolean }} [shown]
 *   In place of what the method says of itself. `isWhole` folds none of its own params away, and `fits` narrows the characters that it offers.
 * @returns {void}
 */
export function openMethod(table, name, fixed = {}, initial = {}, shown = {}) {
  const method = table.catalog.methods.get(name);
  if (!method) return;
  const schema = askedFor(table, method, fixed);
  // A command that does not say may well roll, and a secret roll must never be made in the open by mistake.
  const options = (shown.rolls ?? method.button?.rolls ?? method.isCommand) ? rollOptions(initial.visibility) : {};
  const draft = draftOf(table, name, fixed, initial);
  const start = { ...initial, ...draft.saved, ...options };
  /** @type {() => Fields} */
  const values = () => ({ ...input.read(), ...fixed });
  const usual = Object.keys(schema.properties).filter((param) => !COMMON_PARAMS.includes(param));
  const first = shown.isWhole
    ? usual
    : (shown.lead ?? (method.button?.lead.length ? method.button.lead : usual.slice(0, MOST_LEADING)));
  const lead = () => [...first, ...Object.keys(start).filter((param) => start[param] !== undefined)];
  const { system, fits } = castFor(table, method, fixed);
  // A param that is just called `name` names what the method is called after.
  const aliases = { name: name.split(".").pop() ?? "" };
  const hints = hintsFor(table, {
    values,
    lead,
    system,
    aliases,
    fits: (each) => fits(each) && (shown.fits?.(each) ?? true),
  });
  const input = objectInput("", schema, start, hints);

  const outlook = h("div", { class: "outlook", role: "status" });
  // A preview that is still on its way must not replace the answer.
  let isAnswered = false;
  const submit = async () => {
    const params = values();
    const result = await send(table, name, withFaces(table, name, params));
    isAnswered = true;
    draft.discard();
    if (options.dice) spendDice();
    if (method.button?.rolls) rememberRoll(table, name, params);
    const isTold = method.isBuiltIn || method.button?.rolls || hasDice(result) || isBlank(ownResult(result));
    if (method.isCommand && (isTold || table.isSharing)) dialog.close();
    else
      render(
        outlook,
        table.isSharing ? "The answer is hidden while you share your screen." : valueView(ownResult(result)),
      );
  };
  const form = requestForm(
    table,
    shown.verb ?? method.button?.title ?? (method.isOfPack ? "Do it" : method.isCommand ? "Send" : "Look up"),
    submit,
    input.element,
    outlook,
  );
  const foresee = asTyped(
    async () => (form.checkValidity() ? outlookOf(table, method, values()) : undefined),
    (view) => isAnswered || render(outlook, view),
  );
  form.addEventListener("input", () => {
    isAnswered = false;
    draft.save(input.read() ?? {});
    foresee();
  });
  const who = table.character(fixed.character ?? fixed.target)?.name;
  const about = method.isOfPack ? method.description.split("\n")[1] : firstSentence(method.description);
  const title = shown.title ?? titleOf(table, method);
  const dialog = openDialog(who ? `${title}: ${who}` : title, h("p", "hint", about), form);
  if (!method.isCommand && !usual.length) form.requestSubmit();
  else foresee();
}

/**
 * Whose tables a form suggests from, and which characters it offers: those of the game that it is about.
 * @param {Table} table @param {Method} method @param {Fields} fixed
 */
function castFor(table, method, fixed) {
  const suited = Object.keys(table.catalog.systems).filter((system) => isFor(table, method, system));
  const ofGame = table.games.find(({ fights }) => method.name.startsWith(`${fights.family}.`))?.systems[0];
  const system =
    table.character(fixed.character ?? fixed.target)?.system ??
    ofGame ??
    (method.button?.needs.length ? suited[0] : undefined);
  const game = system && table.gameOf(system);
  const isOfGame = (/** @type {Character} */ each) =>
    game ? table.gameOf(each.system) === game : suited.includes(each.system);
  return { system, fits: method.isBuiltIn || method.button ? isOfGame : () => true };
}

/** @param {Table} table @param {Method} method @param {Fields} fixed */
function askedFor(table, method, fixed) {
  const schema = method.params;
  const unasked = [...Object.keys(fixed)];
  if (method.isCommand) {
    unasked.push("request_key", "preview", ...(table.mayTypeDice ? [] : ["dice"]));
    schema.properties.dice["x-label"] = "Real dice";
  }
  for (const param of unasked) delete schema.properties[param];
  return schema;
}

/** @param {Fields} result */
function ownResult(result) {
  return Object.fromEntries(
    Object.entries(result).filter(([key]) => !["seq", "trace", "choice", "choices"].includes(key)),
  );
}

/**
 * The odds of a roll, or for a GM what a command would do.
 * @param {Table} table @param {Method} method @param {Fields} params @returns {Promise<Child>}
 */
async function outlookOf(table, method, params) {
  if (!method.isCommand || table.isSharing) return undefined;
  const odds = table.catalog.methods.get(method.name.replace(/\.roll$/, ".odds"));
  try {
    if (odds && !odds.isCommand && !(table.isGm && params.dice)) {
      const known = Object.entries(params).filter(([param]) => param in odds.params.properties);
      return oddsChart(await table.call(odds.name, Object.fromEntries(known)));
    }
    if (!table.isGm) return undefined;
    const { events } = await table.call(method.name, { ...withFaces(table, method.name, params), preview: true });
    return events.length > 0 && h("div", "preview", h("h3", {}, "Preview"), eventsView(events));
  } catch (error) {
    const needsDice = error instanceof BridgeError && error.data.needs_dice;
    return h(
      "p",
      "hint",
      needsDice ? "This rolls dice. To preview it, type faces under More." : inPlainWords(table, error),
    );
  }
}
