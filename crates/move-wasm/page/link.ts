/** A WebSocket made as bad as the sliders say. Like TCP, it delays bytes but never drops or reorders them. */

type Bytes = Uint8Array<ArrayBuffer>;

export interface Conditions {
  delayMs: number;
  jitterMs: number;
  stallMs: number;
}

const STALL_EVERY_MS = 8000;
/** After a long stall, the server's unit needs time to catch up. */
const STALL_SHARE_MAX = 0.4;
/** The server answers a ping every 2 s, so this much silence means that the socket is dead. */
const SILENCE_MAX_MS = 15_000;

export function stallLeft({ stallMs }: Conditions, now: number): number {
  return Math.max(0, stallMs - (now % Math.max(STALL_EVERY_MS, stallMs / STALL_SHARE_MAX)));
}

/** One direction. The sliders bound how long anything stays in it. */
class Lane {
  private readonly queue: { due: number; bytes: Bytes }[] = [];

  constructor(private readonly conditions: Conditions) {}

  push(bytes: Bytes): void {
    const arrival = performance.now() + this.conditions.delayMs + Math.random() * this.conditions.jitterMs;
    this.queue.push({ due: arrival + stallLeft(this.conditions, arrival), bytes });
  }

  takeDue(now: number): Bytes[] {
    const waiting = this.queue.findIndex(({ due }) => due > now);
    return this.queue.splice(0, waiting < 0 ? this.queue.length : waiting).map(({ bytes }) => bytes);
  }
}

export class Link {
  private readonly socket: WebSocket;
  private readonly up: Lane;
  private readonly down: Lane;
  private lastHeard = performance.now();

  /** `wake` is called when bytes come, which goes on in a hidden tab, whose timers sleep. */
  constructor(address: URL, conditions: Conditions, wake: () => void) {
    [this.up, this.down] = [new Lane(conditions), new Lane(conditions)];
    this.socket = new WebSocket(address);
    this.socket.binaryType = "arraybuffer";
    this.socket.addEventListener("message", ({ data }) => {
      if (data instanceof ArrayBuffer) this.down.push(new Uint8Array(data));
      this.lastHeard = performance.now();
      wake();
    });
  }

  isDead(now: number): boolean {
    return this.socket.readyState === WebSocket.CLOSED || now - this.lastHeard > SILENCE_MAX_MS;
  }

  send(bytes: Bytes | undefined, now: number): void {
    if (bytes) this.up.push(bytes);
    if (this.socket.readyState === WebSocket.OPEN) for (const due of this.up.takeDue(now)) this.socket.send(due);
  }

  receive(now: number): Bytes[] {
    return this.down.takeDue(now);
  }

  close(): void {
    this.socket.close();
  }
}
