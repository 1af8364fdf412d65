// The Settings tab: each setting with its meaning and its default. A change is saved as it is made.

import { h, render } from "../../parts/dom.js";
import { inWords, titled } from "../../parts/words.js";
import { button, newId, select, toggle } from "../controls.js";
import { inputFor } from "../forms/fields.js";
import { ticksInput } from "../forms/inputs.js";
import { formsOf, listedValues, resolved } from "../forms/schema.js";
import { chosenSystem } from "../systems.js";
import { NO_HINTS, gameOf, grouped, isSame, nested, searchBox, sourceTags, tag, warningsView } from "./parts.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Input } from "../forms/inputs.js" */
/** @import { Screen } from "./screen.js" */

const MOST_ITEMS_SHOWN = 6;

/** @param {Screen} screen */
export function settingsTab(screen) {
  return screen.loading("campaign.settings", ({ settings, tables, warnings }) => {
    const refresh = async () => {
      const now = await screen.call("campaign.settings");
      for (const row of rows)
        row.show(now.settings.find((/** @type {Fields} */ it) => isSame(it.path, row.now().path)));
    };
    const rows = /** @type {Fields[]} */ (settings).map((setting) => settingRow(screen, setting, tables, refresh));
    const [first, ...rest] = grouped(rows, (row) => row.now().group);
    const game = screen.game(chosenSystem(screen.table) ?? "");
    const rank = (/** @type {{ heading: string }} */ { heading }) => (game && heading.startsWith(game) ? 0 : 1);
    rest.sort((one, other) => rank(one) - rank(other) || one.heading.localeCompare(other.heading));
    const groups = [first, ...rest].map((group) => {
      const list = h("ul", "rules-list", ...group.items.map((row) => row.element));
      return { ...group, element: h("section", "block", h("h3", {}, group.heading), list) };
    });
    const filter = () => {
      for (const { element, now } of rows) {
        const { group, title, about, path, house, value, default: usual } = now();
        const isWanted = { all: true, house, changed: !isSame(value, usual) }[which.value];
        element.hidden = !(isWanted && search.finds(`${group} ${title} ${about} ${path.at(-1)}`));
      }
      for (const { element, items } of groups) element.hidden = items.every((row) => row.element.hidden);
      none.hidden = groups.some(({ element }) => !element.hidden);
    };
    const search = searchBox("Search settings", filter);
    /** @type {[string, string][]} */
    const kinds = [
      ["all", "All"],
      ["changed", "Changed"],
      ["house", "House guesses"],
    ];
    const which = select(kinds, "all", { "aria-label": "Show", onchange: filter });
    const none = h("p", { class: "hint", hidden: true }, "No setting matches.");
    return [
      h("div", "rules-bar", search.element, which),
      h("p", "hint", "A change takes effect at once. A house guess fills a gap that the game's rules leave open."),
      warningsView(screen, warnings),
      groups.map(({ element }) => element),
      none,
    ];
  });
}

/** @param {Screen} screen @param {Fields} setting @param {Fields[]} tables @param {() => Promise<void>} refresh */
function settingRow(screen, setting, tables, refresh) {
  const [titleId, aboutId, controlId] = [newId(), newId(), newId()];
  const schema = resolved(setting.type, setting.type.$defs);
  const isSwitch = schema.type === "boolean";
  const [words, holder] = [h("div", "rules-words"), h("div", "rules-control")];
  const status = h("div", { class: "rules-status", role: "status" });
  const fromPack = () => setting.set_by.findLast((/** @type {Fields} */ { kind }) => kind !== "campaign");
  /** @type {Input | undefined} */
  let input;

  const save = async (/** @type {unknown} */ value) => {
    // What would hold anyway is taken out of the campaign's file, so that a pack can set it later.
    const isIdle = setting.path.length > 1 && isSame(value, fromPack()?.value ?? setting.default);
    render(status, h("span", "hint", "Saving…"));
    try {
      await screen.call("campaign.configure", nested(setting.path, isIdle ? null : value));
      await refresh();
      render(status, h("span", "saved", "Saved"));
    } catch (error) {
      render(status, h("span", "form-fault", "Not saved. ", screen.fault(screen.reworded(error, "it"))));
    }
  };
  const typed = () => input?.read() ?? input?.blank ?? setting.default;
  const wayBack = (/** @type {string} */ verb, /** @type {unknown} */ value) => {
    const back = async () => {
      await save(value);
      /** @type {HTMLElement | null} */ (holder.querySelector("summary, button, input, select"))?.focus();
    };
    return !isSame(value, setting.value) && button(verb, back, { class: "small", key: verb });
  };
  const drawControl = () => {
    if (isSwitch) {
      render(holder, toggle(setting.value ? "On" : "Off", setting.value, save));
      holder.firstElementChild?.setAttribute("aria-labelledby", titleId);
    } else if (!input || !isSame(input.read() ?? input.blank, setting.value)) {
      input = inputOf(screen, setting, schema, tables);
      const summary = h("summary", { "aria-describedby": titleId }, "Change the list");
      const apply = button("Save the list", () => save(typed()), { class: "primary" });
      if (input.layout === "group") holder.replaceChildren(h("details", {}, summary, input.element, apply));
      else holder.replaceChildren(input.element);
      holder.onchange = () => void (input?.layout === "group" || save(typed()));
      const control = input.layout !== "group" && holder.querySelector("input, select, textarea");
      if (control) control.id = controlId;
      if (control) control.setAttribute("aria-describedby", aboutId);
    }
  };
  const show = (now = setting) => {
    setting = now;
    const isList = Array.isArray(setting.value);
    render(
      words,
      h(
        "div",
        "row wrap",
        h("label", { id: titleId, for: controlId }, setting.title),
        setting.house && tag("house guess", "house"),
        !isSame(setting.value, setting.default) && tag("changed", "changed"),
        sourceTags(setting.set_by),
      ),
      h("p", { id: aboutId }, screen.words(setting.about)),
      h(
        "div",
        { class: "row wrap", key: "default" },
        h("span", "hint", isList && `Now: ${shown(setting.value)}. `, `Default: ${shown(setting.default)}.`),
        wayBack("Use the default", setting.default),
        fromPack() && !isSame(fromPack().value, setting.default) && wayBack("Use the pack's", fromPack().value),
      ),
    );
    const hadFocus = holder.contains(document.activeElement);
    drawControl();
    if (hadFocus && !holder.contains(document.activeElement)) {
      /** @type {HTMLElement | null} */ (holder.querySelector("summary, button, input, select"))?.focus();
    }
  };
  show();
  return { element: h("li", "rules-setting", words, holder, status), show, now: () => setting };
}

/** @param {Screen} screen @param {Fields} setting @param {Fields} schema @param {Fields[]} tables @returns {Input} */
function inputOf(screen, { path, value, default: usual }, schema, tables) {
  const values = listedValues(formsOf(schema));
  if (values) {
    const element = select(
      values.map((each, at) => [String(at), titled(inWords(each))]),
      String(values.indexOf(value)),
    );
    return { element, read: () => values[Number(element.value)] };
  }
  const titles = new Map(tables.map((each) => [each.path.slice(1).join("."), `${gameOf(each)}: ${each.title}`]));
  const isOfTables = Array.isArray(usual) && usual.some((each) => titles.has(each));
  const items = isOfTables ? [...new Set([...value, ...titles.keys()])] : listedValues(formsOf(schema.items ?? {}));
  if (!items) return inputFor(path.at(-1), schema, value, NO_HINTS);
  /** @type {[any, string][]} */
  const options = items.map((each) => [each, titles.get(each) ?? titled(screen.words(String(each)))]);
  const ticks = ticksInput(
    options.sort((one, other) => one[1].localeCompare(other[1])),
    value,
  );
  // In the default's order, so that the same ticks are the same list.
  const order = [...new Set([...usual, ...items])];
  return { ...ticks, read: () => order.filter((each) => ticks.read()?.includes(each)) };
}

/** @param {unknown} value */
function shown(value) {
  if (typeof value === "boolean") return value ? "on" : "off";
  return Array.isArray(value) && value.length > MOST_ITEMS_SHOWN ? `${value.length} of them` : inWords(value);
}
