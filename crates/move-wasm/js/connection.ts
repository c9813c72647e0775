/** Keeps a client connected. The game supplies the sockets and the clock. */

import type { Client, ClientEvent } from "./generated/bindings.js";
import type { Socket } from "./socket.js";

/** Trying again would get the same answer, or fight the player's other device. */
const FINAL_REASONS = ["wrong_token", "wrong_version", "replaced", "kicked"];

/** With no `update` for this long, a message brings one about. Browsers slow a hidden tab's timers, but not its sockets. */
const NEGLECT_MS = 1000;

export interface ConnectionOptions {
  /** Opens a socket: `() => new WebSocket(url)`. */
  open: () => Socket;
  /** The time in milliseconds: `() => performance.now()`. */
  now: () => number;
  /** Called with each of the client's events. */
  onEvent?: (event: ClientEvent) => void;
  /** Called when `state` has changed. */
  onState?: (state: ConnectionState) => void;
  /** The longest wait before the first retry. It doubles with each failure. Default 500. */
  retryFirstMs?: number;
  /** The longest that it gets. Default 8000. */
  retryMaxMs?: number;
  /** A socket that brings nothing for this long is given up. Default 15000, when the server gives up too. */
  silenceMs?: number;
}

/** `waiting` is between two tries. After `ended`, only `reconnect` tries again. */
export type ConnectionState = "waiting" | "connecting" | "joined" | "ended";

/** Joins, feeds and drains a client, and after a lost connection takes the same units up again. */
export class Connection {
  private current: ConnectionState = "waiting";
  private lastTrouble = "";
  private socket: Socket | undefined;
  private isOpen = false;
  /** Why the socket is of no more use. What it brought is read first, since that may be the server's goodbye. */
  private fault: string | undefined;
  private heardAt = 0;
  private updatedAt = 0;
  private retryAt = -Infinity;
  private failures = 0;

  /** The first `update` opens a socket. Throws if a span is not above zero. */
  constructor(
    readonly client: Client,
    private readonly options: ConnectionOptions,
  ) {
    for (const name of ["retryFirstMs", "retryMaxMs", "silenceMs"] as const) {
      const span = options[name] ?? 1;
      if (!(span > 0)) throw new RangeError(`\`${name}\` is ${span}, and must be above 0`);
    }
  }

  get state(): ConnectionState {
    return this.current;
  }

  /** Why the last connection was lost. It may hold the server's text, so show it only as text. */
  get trouble(): string {
    return this.lastTrouble;
  }

  /** Advances the client, reports its events, and sends. Call it each frame, and from a timer while there are none. */
  update(): void {
    const now = (this.updatedAt = this.options.now());
    this.client.advanceTo(now);
    this.report();
    if (this.socket && now - this.heardAt > (this.options.silenceMs ?? 15_000)) this.fault ??= "the server is silent";
    if (this.fault !== undefined) this.drop(this.fault, "waiting");
    if (this.current === "waiting" && now >= this.retryAt) this.open(now);
    this.send();
  }

  /** Sends what the player has done since `update`, a frame sooner than the next one would. */
  send(): void {
    // Polling is also how the client notices a stall.
    const bytes = this.client.pollBytes();
    if (!bytes || !this.isOpen) return;
    try {
      // WeChat takes no typed array. These bytes fill their buffer.
      this.socket?.send(bytes.buffer);
    } catch (error) {
      this.fault ??= `cannot send: ${String(error)}`;
    }
  }

  /** Has the next `update` try at once, if there is no socket: when the game comes to the front, or has a new token. */
  reconnect(): void {
    if (this.socket) return;
    [this.retryAt, this.failures] = [-Infinity, 0];
    this.enter("waiting");
  }

  /** Says goodbye, so that the server removes the player at once, and closes the socket. */
  leave(): void {
    this.client.leave();
    this.send();
    this.drop("the player left", "ended");
  }

  private report(): void {
    for (let event = this.client.pollEvent(); event; event = this.client.pollEvent()) {
      if (event.type === "welcome" && this.socket) {
        this.failures = 0;
        this.enter("joined");
      } else if (event.type === "goodbye" && this.socket) {
        this.drop(`${event.reason}: ${event.text}`, FINAL_REASONS.includes(event.reason) ? "ended" : "waiting");
      } else if (event.type === "wrong_map") {
        this.drop("the server has another map", "ended");
      }
      this.options.onEvent?.(event);
    }
  }

  private open(now: number): void {
    let socket: Socket;
    try {
      socket = this.options.open();
    } catch (error) {
      this.drop(`cannot open a socket: ${String(error)}`, "waiting");
      return;
    }
    [this.socket, this.heardAt] = [socket, now];
    // A socket that was dropped may go on calling.
    const whileCurrent =
      <Event>(handle: (event: Event) => void) =>
      (event: Event) => {
        if (this.socket === socket && this.fault === undefined) handle(event);
      };
    socket.binaryType = "arraybuffer";
    socket.onopen = whileCurrent(() => {
      this.isOpen = true;
      this.client.join();
      this.send();
    });
    socket.onmessage = whileCurrent((message: { data: ArrayBuffer | string }) => {
      this.receive(message.data);
    });
    socket.onerror = whileCurrent(() => (this.fault = "the socket failed"));
    socket.onclose = whileCurrent(() => (this.fault = "the socket closed"));
    this.enter("connecting");
  }

  private receive(data: ArrayBuffer | string): void {
    this.heardAt = this.options.now();
    try {
      if (typeof data === "string") throw new Error("it is text");
      this.client.advanceTo(this.heardAt);
      this.client.handleBytes(new Uint8Array(data));
    } catch (error) {
      this.fault = `cannot read the server's message: ${String(error)}`;
    }
    if (this.heardAt - this.updatedAt > NEGLECT_MS) this.update();
  }

  private drop(trouble: string, state: "waiting" | "ended"): void {
    const { socket, options } = this;
    [this.socket, this.isOpen, this.fault, this.lastTrouble] = [undefined, false, undefined, trouble];
    const longest = Math.min((options.retryFirstMs ?? 500) * 2 ** this.failures++, options.retryMaxMs ?? 8000);
    // At random, so that the players of a server that restarts do not all come back at once.
    this.retryAt = options.now() + (longest * (1 + Math.random())) / 2;
    socket?.close();
    this.enter(state);
  }

  private enter(state: ConnectionState): void {
    if (state === this.current) return;
    this.current = state;
    this.options.onState?.(state);
  }
}
