// Inviting people to the table, and removing them.

import { h, render } from "../../parts/dom.js";
import { button, section } from "../controls.js";
import { confirmed, openDialog } from "../dialog.js";
import { draftOf } from "../forms/drafts.js";
import { labelled } from "../forms/fields.js";
import { requestForm } from "../forms/form.js";
import { listInput, textInput } from "../forms/inputs.js";
import { seatName } from "../forms/seats.js";
import { inPlainWords } from "../notices.js";
import { act } from "../sending.js";
import { confirmHandover } from "../sheet/editor.js";
import { linkView, qrCode } from "./links.js";
import { onlyHere, reachLine } from "./network.js";

/** @import { Table } from "../table.js" */
/** @typedef {{ id: string, seat: string, role: string, connections: number, yours: boolean, operator: boolean }} Token */

const REFRESH_MS = 2000;

/** @param {Table} table */
export function openSeats(table) {
  const invitation = h("div", { class: "invitation", role: "status", tabindex: -1 });
  const [network, list] = [reachLine(table), h("ul", "seats")];
  const fault = h("div", { class: "form-fault", role: "alert" });
  const attempt = async (/** @type {() => Promise<unknown>} */ work) => {
    render(fault);
    await work().catch((error) => render(fault, inPlainWords(table, error)));
    await refresh();
  };
  const invite = async (/** @type {string} */ seat, /** @type {string} */ role) => {
    const { link, qr, reach, note } = await table.call("token.create", { seat, role });
    invitation.replaceChildren(
      h("h3", {}, `Link for ${seat}`),
      linkView(link, "Invitation link"),
      reach === "computer"
        ? onlyHere(table, "players", note, () => invite(seat, role).then(network.refresh))
        : qrCode(qr),
      h(
        "p",
        "hint",
        `Whoever has it sits as ${seat}. It keeps working until you remove the seat, and is shown only once.`,
      ),
    );
    invitation.focus();
  };
  /** @param {string} seat @param {Token[]} tokens */
  const remove = async (seat, tokens) => {
    const consequence = "The links stop working at once. Characters and the log are kept.";
    if (
      !(await confirmed(
        seat === table.welcome.seat ? "Revoke your other links?" : `Remove ${seat}?`,
        consequence,
        "Remove",
      ))
    )
      return;
    invitation.replaceChildren();
    for (const { id } of tokens) await table.call("token.revoke", { id });
  };

  const refresh = async () => {
    /** @type {Token[] | undefined} */
    const tokens = (await table.call("token.list").catch(() => undefined))?.tokens;
    if (!tokens) return;
    const party = table.characters().filter((each) => each.owner);
    const seats = [...new Set([...party.map((each) => String(each.owner)), ...tokens.map((each) => each.seat)])].sort();
    const rows = seats.map((seat) => {
      const own = tokens.filter((each) => each.seat === seat);
      const others = own.filter((each) => !each.yours && (table.welcome.operator || !each.operator));
      const role = own[0]?.role ?? "player";
      const plays = party.filter((each) => each.owner === seat).map((each) => each.name);
      const state = !own.length ? "not invited" : own.some((each) => each.connections) ? "here" : "away";
      const verb = own.length ? "New link" : "Invite";
      const revoke = own.length > others.length ? "Revoke other links" : "Remove";
      return h(
        "li",
        { key: seat },
        h(
          "span",
          "name",
          h("b", {}, seat),
          " ",
          h("span", `tag ${state}`, state),
          h("small", "hint", [role, ...plays].join(" · ")),
        ),
        button(verb, () => attempt(() => invite(seat, role)), { class: "small", "aria-label": `${verb}: ${seat}` }),
        others.length > 0 &&
          button(revoke, () => attempt(() => remove(seat, others)), {
            class: "danger small",
            "aria-label": `${revoke}: ${seat}`,
          }),
      );
    });
    render(list, rows);
  };

  const dialog = openDialog(
    "Seats",
    network,
    invitation,
    list,
    fault,
    section("Someone new", newSeat(table, invite, refresh)),
  );
  const timer = setInterval(() => table.status.state === "online" && refresh().then(network.refresh), REFRESH_MS);
  dialog.addEventListener("close", () => clearInterval(timer));
  refresh();
}

/** @param {Table} table @param {(seat: string, role: string) => Promise<void>} invite @param {() => Promise<void>} refresh */
function newSeat(table, invite, refresh) {
  const draft = draftOf(table, "seat");
  const name = textInput([{ type: "string" }], draft.saved?.name, "", undefined);
  const role = listInput([["gm", "GM"]], undefined, "Player");
  const cast = table
    .characters()
    .map(
      (each) =>
        /** @type {[string, string]} */ ([each.id, each.owner ? `${each.name} (played by ${each.owner})` : each.name]),
    );
  const plays = listInput(cast, undefined, "Nobody yet");
  const submit = async () => {
    const [typed, character] = [seatName(name.read()), table.character(plays.read())];
    // A character may have been given to this player before the seat was made.
    const seat = table.characters().find(({ owner }) => owner?.toLowerCase() === typed.toLowerCase())?.owner ?? typed;
    const { tokens } = await table.call("token.list");
    const namesake = tokens.find((/** @type {Token} */ each) => each.seat.toLowerCase() === seat.toLowerCase());
    if (namesake) throw new Error(`${namesake.seat} already has a seat; press New link above, or choose another name`);
    if (character && !(await confirmHandover(character, seat))) return;
    await invite(seat, role.read() ?? "player");
    if (character) await act(table, "character.update", { character: character.id, owner: seat });
    draft.discard();
    form.querySelector("input")?.removeAttribute("value");
    form.reset();
    await refresh();
  };
  const fields = [
    labelled("name", {}, name, true),
    labelled("role", {}, role, false),
    labelled("plays", {}, plays, false),
  ];
  const form = requestForm(table, "Invite", submit, h("div", "form-grid", fields));
  form.addEventListener("input", () => draft.save({ name: name.read() }));
  return form;
}
