// Which character a token stands for. An item's metadata goes to every player, so a link to a hidden character is
// kept in the GM's browser instead.

import { namesOf } from "../parts/campaign.js";
import { ID } from "./room.js";
import { OBR } from "./sdk.js";

/** @import { Table } from "../table/table.js" */
/** @import { Item } from "./sdk.js" */
/** @import { Link, Shared } from "./shared.js" */

const KEY = `${ID}/link`;

export class Links {
  #table;
  #shared;

  /** @param {Table} table @param {Shared} shared */
  constructor(table, shared) {
    this.#table = table;
    this.#shared = shared;
  }

  /** The character, if this seat knows of it. @param {Item | undefined} token */
  characterOf(token) {
    return token && (this.#resolve(this.#shared.state.links[token.id]) ?? this.published(token));
  }

  /** By the link that every player has. @param {Item} token */
  published(token) {
    return this.#resolve(token.metadata[KEY]);
  }

  /** @param {Item} token @param {string} character */
  async link(token, character) {
    // Ask the server, since this page's documents may be behind.
    const { hidden } = await this.#table.call("character.get", { character });
    const link = { campaign: this.#table.welcome.campaign, character };
    if (hidden) this.#keep(token, link);
    await publish(token, hidden ? undefined : link);
    if (!hidden) this.#keep(token, undefined);
  }

  /** @param {Item} token */
  async unlink(token) {
    this.#keep(token, undefined);
    await publish(token, undefined);
  }

  /** Move each link whose character has since been hidden or revealed. @param {Item[]} tokens */
  async settle(tokens) {
    for (const token of tokens) {
      const character = this.characterOf(token);
      const isKept = this.#resolve(this.#shared.state.links[token.id]);
      const isMisplaced = character?.hidden ? !isKept || this.published(token)?.hidden : isKept && token.visible;
      if (character && isMisplaced) await this.link(token, character.id);
    }
  }

  /** Any player can write metadata, so this may be anything. @param {any} link */
  #resolve(link) {
    const isOurs = namesOf(this.#table.welcome).includes(link?.campaign) && typeof link.character === "string";
    return isOurs ? this.#table.character(link.character) : undefined;
  }

  /** @param {Item} token @param {Link | undefined} link */
  #keep({ id }, link) {
    const { [id]: former, ...others } = this.#shared.state.links;
    // Any change sets off `settle`, which would never rest if the host kept refusing it.
    if (JSON.stringify(link) === JSON.stringify(former)) return;
    this.#shared.set({ links: link ? { ...others, [id]: link } : others });
  }
}

/** @param {Item} token @param {Link | undefined} link */
function publish(token, link) {
  return OBR.scene.items.updateItems([token.id], (drafts) => {
    for (const { metadata } of drafts) {
      if (link) metadata[KEY] = link;
      else delete metadata[KEY];
    }
  });
}
