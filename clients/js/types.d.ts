/** Fields depend on the campaign's plugins. `rpc.discover` describes them. */
export type Fields = Record<string, any>;

/** The answer to `hello`. */
export interface Welcome {
  campaign: string;
  seat: string;
  role: "gm" | "player" | "overlay";
  log: string;
  seq: number;
  resumed: boolean;
  operator?: true;
  /** What the campaign was called before it was renamed, the latest first. */
  former_names?: string[];
}

/** Something that happened, with a sentence about it in `text`. */
export interface GameEvent {
  type: string;
  data: Fields;
  text: string;
}

/** A document's new value, which is null once it is gone or out of this seat's sight. */
export interface Change {
  kind: string;
  id: string;
  value: Fields | null;
}

/** All that one command did, as far as this seat may know. */
export interface Entry {
  seq: number;
  time: string;
  seat: string;
  events: GameEvent[];
  changes: Change[];
  method?: string;
  label?: string;
  visibility?: "private" | "blind";
  /** For GMs: it has events that `log.reveal` could tell the table. */
  revealable?: boolean;
  by_hand?: boolean;
  follows?: number;
  trace?: Fields[];
}

/** `missed` is true of an entry that was made before this connection's welcome, and so is not live. */
export interface Arrival {
  missed: boolean;
}

/** The result of `state.snapshot`. */
export interface Snapshot {
  seq: number;
  documents: { kind: string; id: string; value: Fields }[];
}

/** The value of a document of kind `choice`. Its `owner` is null if it is for GMs. */
export interface Choice {
  owner: string | null;
  type: string;
  prompt: string;
  options: { value: any; text: string }[];
  schema: Fields;
  data: Fields;
}

/** An `offline` client keeps trying, and a `closed` one has ended. `error` says why, except after `close()`. */
export interface Status {
  state: "connecting" | "online" | "offline" | "closed";
  error?: BridgeError;
}

export interface ClientOptions {
  /** Such as `ws://127.0.0.1:8765/ws`. */
  url: string;
  /** Decides the campaign, the seat and the role. */
  token: string;
  /** Event types, or `prefix.*`, to narrow the entries to. */
  events?: readonly string[];
  /** First deliver the entries after this `seq`. */
  since?: number;
  /** The id of the log that `since` belongs to. */
  log?: string;
  /** Join with only an overlay's rights and view, whatever the token. */
  public?: boolean;
  /** Also receive the GM's cues for overlays, and word of each reload of the rules. */
  cues?: boolean;
  /** The `@msgpack/msgpack` module, to speak msgpack in place of JSON. */
  msgpack?: { encode(value: unknown): Uint8Array; decode(bytes: Uint8Array): unknown };
  /** A WebSocket class, such as that of the `ws` package, where there is no global one. */
  WebSocket?: new (url: string, protocols: string[]) => object;
  /** How many seconds a call keeps trying. The default is 30. */
  timeout?: number;
}

export interface ClientListeners {
  entry: (entry: Entry, arrival: Arrival) => unknown;
  status: (status: Status) => unknown;
  /** Entries were lost for good: take a new snapshot. */
  reset: () => unknown;
  cue: (cue: { cue: "clear" | "sample" | "reloaded" | "rule_failed"; text?: string }) => unknown;
}

export interface MirrorListeners {
  /** Called with each entry once it has been applied, and with null after each snapshot. */
  change: (entry: Entry | null, arrival: Arrival) => unknown;
}

/** A request failed, or the link did. `kind` is one of the protocol's, or `blocked` if the browser forbids the URL. */
export class BridgeError extends Error {
  constructor(kind: string, message: string, data?: Fields);
  readonly kind: string;
  readonly data: Fields;
}

/** One seat's link to a bridge. It starts connecting at once, and reconnects, resumes and retries by itself. */
export class Client {
  constructor(options: ClientOptions);
  /** The first welcome. It rejects only if the client ends before there is one. */
  readonly ready: Promise<Welcome>;
  /** The latest welcome. */
  readonly welcome: Welcome | undefined;
  readonly status: Status;
  /**
   * Send a request, which takes effect once however often it has to be sent. It rejects with a `BridgeError`.
   * After `unavailable` the outcome is unknown, and `error.data.request_key` is the key to try again with.
   */
  call(method: string, params?: Fields): Promise<any>;
  /** Returns a function that stops the listener. */
  on<Name extends keyof ClientListeners>(name: Name, listener: ClientListeners[Name]): () => void;
  /** Listen for event types, or `prefix.*`. Returns a function that stops the listener. */
  subscribe(types: string | readonly string[], listener: (event: GameEvent, entry: Entry) => unknown): () => void;
  close(): void;
}

/** Documents by kind and id. */
export class Documents {
  /** Replace everything. */
  load(snapshot: Pick<Snapshot, "documents">): void;
  apply(changes: readonly Change[]): void;
  get(kind: string, id: string): any;
  all(kind: string): ReadonlyMap<string, any>;
  kinds(): string[];
}

/** Documents that keep themselves equal to what the client's seat may see on the server. */
export class Mirror extends Documents {
  // `load` and `apply` are for its own use: after either, it no longer matches the server.
  constructor(client: Client);
  /** The last entry that the documents reflect. */
  readonly seq: number;
  /** Resolves after the first snapshot. It rejects only if the client ends before there is one. */
  readonly ready: Promise<void>;
  /** Returns a function that stops the listener. */
  on(name: "change", listener: MirrorListeners["change"]): () => void;
}
