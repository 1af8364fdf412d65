// Which bridge character an actor or a token stands for. Every player can read flags, so a link to a hidden
// character is kept in the GM's browser.

import { namesOf } from "../parts/campaign.js";
import { characterOf } from "../parts/characters.js";
import { host, ID, reported } from "./host.js";
import { save, saved } from "./saved.js";

/** @import { Session } from "./session.js" */
/** @typedef {{ campaign: string, id: string | null }} Link With no id, a token does not take its actor's link. */

/** The document that holds the link. Each unlinked token is a creature of its own. @param {any} thing */
export function holderOf(thing) {
  const document = thing.document ?? thing;
  if (document.documentName === "Actor") return document.token ?? document;
  return (document.actorLink && document.baseActor) || document;
}

/** @param {Session} session @param {any} thing An actor or a token. */
export function linkedCharacter(session, thing) {
  const holder = holderOf(thing);
  const link = linkOn(session, holder) ?? (holder.baseActor && linkOn(session, holder.baseActor));
  return characterOf(session.documents, link?.id);
}

/** @param {Session} session @param {any} thing @param {string | null} id */
export async function setLink(session, thing, id) {
  const holder = holderOf(thing);
  if (!holder.isOwner) throw new Error(`only an owner of ${holder.name} in Foundry can change its link.`);
  const character = characterOf(session.documents, id);
  if (id !== null && !character) throw new Error(`there is no character "${id}". /bridge link lists them.`);
  const link = { campaign: session.welcome.campaign, id };
  if (character?.hidden) {
    await keep(holder, link);
    if (holder.getFlag(ID, "link")) await holder.unsetFlag(ID, "link");
    return;
  }
  if (id || holder.baseActor) await holder.setFlag(ID, "link", link);
  else await holder.unsetFlag(ID, "link");
  await keep(holder, undefined);
}

/**
 * Move links between the flags and this browser, as their characters are hidden and revealed.
 * @param {Session} session
 */
export function followHiding(session) {
  if (session.welcome.role !== "gm" || !host.game.user.isGM) return undefined;
  const move = async () => {
    const { actors, scenes } = host.game;
    const tokens = scenes.contents.flatMap((/** @type {any} */ scene) => scene.tokens.contents);
    const kept = saved().links ?? {};
    for (const holder of [...actors.contents, ...tokens]) {
      const shared = holder.getFlag(ID, "link");
      // Another GM has linked it since.
      if (shared && kept[holder.uuid]) await keep(holder, undefined);
      const character = characterOf(session.documents, (shared || kept[holder.uuid]) && linkOn(session, holder)?.id);
      if (character && character.hidden === Boolean(shared)) await setLink(session, holder, character.id);
    }
  };
  let moving = reported(move);
  return session.documents.on("change", (entry) => {
    if (!entry || entry.changes.some(({ kind }) => kind === "subject")) moving = moving.then(() => reported(move));
  });
}

/** @param {Session} session @param {any} holder @returns {Link | undefined} */
function linkOn(session, holder) {
  const links = [holder.getFlag(ID, "link"), saved().links?.[holder.uuid]];
  return links.find((link) => namesOf(session.welcome).includes(link?.campaign));
}

/** @param {any} holder @param {Link | undefined} link */
function keep(holder, link) {
  const { [holder.uuid]: _, ...others } = saved().links ?? {};
  return save({ links: link ? { ...others, [holder.uuid]: link } : others });
}
