// The Packs tab: the campaign's packs and those that it could have, each with a switch.

import { h, render } from "../../parts/dom.js";
import { titled } from "../../parts/words.js";
import { button, section, toggle } from "../controls.js";
import { confirmed } from "../dialog.js";
import { labelled } from "../forms/fields.js";
import { requestForm } from "../forms/form.js";
import { textInput } from "../forms/inputs.js";
import { Drafts } from "./drafts.js";
import { packEditor } from "./editor.js";
import { downloadPack, inBase64, packName } from "./files.js";
import { doesView, tag, warningsView } from "./parts.js";
import { tomlText } from "./rule-text.js";

/** @import { Fields } from "../../js/types.js" */
/** @import { Child } from "../../parts/dom.js" */
/** @import { Screen } from "./screen.js" */
/**
 * A pack as `pack.list` gives it, with `isOn`, `isSaved`, and the `original` text of one that comes with the bridge.
 * @typedef {Fields} Pack
 */

/** @param {Screen} screen */
export function packsTab(screen) {
  return screen.loading("pack.list", (listing) => new PackList(screen, listing).element);
}

class PackList {
  element = h("div", "rules-pane");
  #status = h("div", { class: "rules-status", role: "status" });
  #picker = h("input", { type: "file", hidden: true, "aria-label": "Pack file", onchange: () => this.#upload() });
  #screen;
  #listing;
  #drafts;

  /** @param {Screen} screen @param {Fields} listing */
  constructor(screen, listing) {
    this.#screen = screen;
    this.#listing = listing;
    this.#drafts = new Drafts(screen.table);
    const open = this.#packs.find(({ name }) => name === this.#drafts.open);
    if (open && this.#drafts.text(open.name) !== undefined) this.#edit(open.name);
    else this.#draw();
  }

  /** Each name once: the text in use, or else the one last turned off, or else the bridge's. @returns {Pack[]} */
  get #packs() {
    /** @type {Record<string, Pack[]>} */
    const { packs, removed, bundled } = this.#listing;
    const unsaved = this.#drafts.names.map((name) => ({ name, title: titled(name.replaceAll("-", " ")), does: [] }));
    /** @type {Pack[]} */
    const every = [...packs, ...removed, ...bundled, ...unsaved];
    return every
      .filter((pack) => pack === every.find(({ name }) => name === pack.name))
      .map((pack) => ({
        ...pack,
        isOn: packs.includes(pack),
        isSaved: "text" in pack,
        original: bundled.find(({ name }) => name === pack.name)?.text,
      }))
      .sort((/** @type {Pack} */ one, /** @type {Pack} */ other) => one.title.localeCompare(other.title));
  }

  #draw() {
    this.#drafts.open = undefined;
    const list = (/** @type {string} */ title, /** @type {Pack[]} */ packs) =>
      packs.length > 0 && section(title, h("ul", "rules-packs", ...packs.map((pack) => this.#card(pack))));
    const packs = this.#packs;
    render(
      this.element,
      h(
        "div",
        "rules-bar",
        h("p", "hint", "A pack is a set of house rules. Turn one on, change it, or make your own."),
        h(
          "div",
          "row",
          button("New pack", () => this.#askTitle(), { class: "primary" }),
          button("Upload", () => this.#picker.click()),
        ),
      ),
      this.#picker,
      this.#status,
      list(
        "Your own",
        packs.filter(({ original }) => original === undefined),
      ),
      list(
        "Ready made",
        packs.filter(({ original }) => original !== undefined),
      ),
    );
  }

  /** @param {Pack} pack */
  #card(pack) {
    const { name, title, about, mistake, isOn, isSaved, original, text } = pack;
    const draft = this.#drafts.text(name);
    const power = isSaved && toggle(isOn ? "On" : "Off", isOn, () => this.#turn(pack));
    if (power) power.setAttribute("aria-label", title);
    const named = (/** @type {string} */ verb) => ({ class: "small", key: verb, "aria-label": `${verb} ${title}` });
    return h(
      "li",
      { class: isOn ? "rules-pack on" : "rules-pack", key: name, "data-pack": name },
      h(
        "div",
        "row spread",
        h(
          "h4",
          "row wrap",
          title,
          original !== undefined && original !== text && tag("changed", "changed"),
          draft !== undefined && tag("unsaved draft", "changed"),
        ),
        power,
      ),
      about && h("p", {}, this.#screen.words(about)),
      mistake && h("p", "form-fault", this.#screen.fault(new Error(mistake))),
      doesView(this.#screen, pack.does),
      h(
        "div",
        "rules-actions",
        button("Edit", () => this.#edit(name), named("Edit")),
        button("Download", () => downloadPack(name, text ?? draft), named("Download")),
      ),
    );
  }

  /** @param {Pack} pack */
  async #turn({ name, title, text, isOn }) {
    this.#say(h("span", "hint", "Saving…"));
    try {
      const { warnings } = await this.#screen.call(
        isOn ? "pack.remove" : "pack.save",
        isOn ? { name } : { name, text },
      );
      const news = isOn ? `${title} is off. Its text, and what it put on sheets, are kept.` : `${title} is on.`;
      await this.#return(name, news, warnings, "[role=switch]");
    } catch (error) {
      this.#say(h("span", "form-fault", this.#screen.fault(error)));
    }
  }

  /** Show the list afresh, with the focus on one pack. @param {string} name @param {string} news @param {string[]} warnings */
  async #return(name, news, warnings, control = ".rules-actions button") {
    this.#listing = await this.#screen.call("pack.list").catch(() => this.#listing);
    this.#draw();
    this.#say([news && h("span", "saved", news), warningsView(this.#screen, warnings)]);
    const found = this.element.querySelector(`[data-pack="${CSS.escape(name)}"] ${control}`);
    /** @type {HTMLElement | null} */ (found ?? this.element.querySelector("button"))?.focus();
  }

  /** @param {Child} words */
  #say(words) {
    render(this.#status, words);
  }

  /** @param {string} name */
  #edit(name) {
    const pack = /** @type {Pack} */ (this.#packs.find((each) => each.name === name));
    const leave = (news = "", /** @type {string[]} */ warnings = []) => this.#return(name, news, warnings);
    this.#drafts.open = name;
    this.element.replaceChildren(packEditor(this.#screen, pack, this.#drafts, leave));
    this.element.querySelector("button")?.focus();
  }

  #askTitle() {
    const title = textInput([{ type: "string" }], "", "Our house rules", undefined);
    const submit = async () => {
      const words = (title.read() ?? "Our house rules").slice(0, 100);
      const taken = this.#packs.map(({ name }) => name.toLowerCase());
      let name = packName(words);
      for (let count = 2; taken.includes(name); count++) name = `${packName(words)}-${count}`;
      this.#drafts.keep(name, `title = ${tomlText(words)}\n`);
      dialog.close();
      this.#edit(name);
    };
    const form = requestForm(this.#screen.table, "Start", submit, labelled("title", {}, title, false));
    const dialog = this.#screen.openDialog("New pack", form);
  }

  /** An upload becomes a draft, so that the GM sees what it does before it is in force. */
  async #upload() {
    const file = this.#picker.files?.[0];
    if (!file) return;
    const wanted = packName(file.name);
    const name = this.#packs.find((pack) => pack.name.toLowerCase() === wanted)?.name ?? wanted;
    try {
      const { pack } = await this.#screen.call("pack.try", { name, file: await inBase64(file) });
      const isFree = [undefined, pack.text].includes(this.#drafts.text(name));
      if (isFree || (await confirmed("Replace your draft?", `You have an unsaved draft of ${name}.`, "Replace"))) {
        this.#drafts.keep(name, pack.text);
        this.#edit(name);
      }
    } catch (error) {
      this.#say(h("span", "form-fault", this.#screen.fault(error)));
    } finally {
      this.#picker.value = "";
    }
  }
}
