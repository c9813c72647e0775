/** Keeps a client connected to the server that served the page. */

import type { Client, ClientEvent } from "move-wasm";
import type { Backdrop } from "./backdrop";
import { type Conditions, Link } from "./link";
import { recall, remember } from "./memory";

const RETRY_FIRST_MS = 1000;
const RETRY_MAX_MS = 5000;
const HACK_RATE = 2;
/** Trying again would get the same answer. */
const FINAL_REASONS = ["wrong_token", "wrong_version", "replaced"];

export class Connection {
  /** The player's client. */
  readonly client: Client;
  /** Hears the same bytes on an honest clock and sends nothing, so the ghost and the crowd stay true under the hack. */
  readonly witness: Client;
  readonly conditions: Conditions = { delayMs: 0, jitterMs: 0, stallMs: 0 };
  readonly bytes = { up: 0, down: 0 };
  isHacked = false;
  state: "connecting" | "connected" | "lost" = "connecting";
  /** Why the connection is lost. */
  trouble = "";
  /** The last welcome gave this tab a new hero in place of one that it had. */
  hasLostHero = false;

  private hasHadHero: boolean;
  private link: Link | undefined;
  private retryAt = 0;
  private retryMs = RETRY_FIRST_MS;
  private lastStep = 0;
  private gainedMs = 0;

  constructor(
    map: Backdrop,
    token: string,
    private readonly hear: (event: ClientEvent) => void,
  ) {
    const sessionKey = recall("key");
    this.hasHadHero = sessionKey !== undefined;
    this.client = map.newClient(sessionKey === undefined ? { token } : { token, sessionKey });
    this.witness = map.newClient();
    // The key is stored only between two loads, or a duplicate of this tab would take the hero away.
    remember("key");
    addEventListener("pageshow", () => {
      remember("key");
    });
    addEventListener("pagehide", () => {
      remember("key", this.client.sessionKey ?? sessionKey);
      this.cut("You left.");
    });
  }

  /** How fast the player's clock runs. */
  get clockRate(): number {
    return this.isHacked ? HACK_RATE : 1;
  }

  /** Brings both clients up to now, and moves the bytes that are due. */
  step(): void {
    const now = performance.now();
    this.gainedMs += (now - this.lastStep) * (this.clockRate - 1);
    this.lastStep = now;
    this.client.advanceTo(now + this.gainedMs);
    this.witness.advanceTo(now);

    if (!this.link && now >= this.retryAt) this.open();
    const isDead = this.link?.isDead(now) ?? false;
    // What a dead link still holds may be the goodbye.
    this.receive(isDead ? Infinity : now);
    this.witness.drainEvents();
    for (const event of this.client.drainEvents()) this.handle(event);
    if (isDead) this.cut("Connection lost.");

    const outgoing = this.link && this.client.pollBytes();
    this.bytes.up += outgoing?.length ?? 0;
    this.link?.send(outgoing, now);
  }

  /** Asks the playground's server for an effect or a preset. */
  wish(text: string): void {
    if (this.state !== "connected") throw new Error("there is no connection");
    this.client.sendGame(new TextEncoder().encode(text));
  }

  cut(trouble: string, isFinal = false): void {
    if (!this.link) return;
    this.link.close();
    this.link = undefined;
    [this.state, this.trouble] = ["lost", isFinal ? trouble : `${trouble} Reconnecting…`];
    this.retryAt = isFinal ? Infinity : performance.now() + this.retryMs;
    this.retryMs = Math.min(this.retryMs * 2, RETRY_MAX_MS);
  }

  private open(): void {
    const address = new URL("ws", location.href);
    address.protocol = location.protocol.replace("http", "ws");
    this.link = new Link(address, this.conditions, () => {
      this.step();
    });
    this.client.join();
    this.witness.join();
  }

  private receive(now: number): void {
    try {
      for (const bytes of this.link?.receive(now) ?? []) {
        this.bytes.down += bytes.length;
        this.client.handleBytes(bytes);
        this.witness.handleBytes(bytes);
      }
    } catch (error) {
      this.cut(`The server sent bad bytes (${String(error)}).`);
    }
  }

  private handle(event: ClientEvent): void {
    if (event.type === "welcome" && this.link) {
      [this.state, this.retryMs] = ["connected", RETRY_FIRST_MS];
      this.hasLostHero = this.hasHadHero && !event.resumed;
      this.hasHadHero = true;
    } else if (event.type === "goodbye") {
      this.cut(`Connection lost: ${event.text}.`, FINAL_REASONS.includes(event.reason));
    } else if (event.type === "wrong_map") {
      this.cut("The server now has another map. Reload the page.", true);
    } else if (event.type === "pong") {
      this.witness.handleRoundTrip(event.roundTripMs / this.clockRate);
    }
    this.hear(event);
  }
}
