/** The first view: joins the controls, the connection and the drawing. */

import type { Cause, ClientEvent, Gait } from "move-wasm";
import type { Backdrop } from "./backdrop";
import { Connection } from "./connection";
import { Den } from "./den";
import { buttonsOf, element, markChosen, onClick, setText, watchSlider } from "./dom";
import { Graph } from "./graph";
import { Input } from "./input";
import { stallLeft } from "./link";
import { Log } from "./log";
import { type Frame, Stage } from "./stage";

/** Keeps the connection going between frames, and while the other view is shown. */
const STEP_EVERY_MS = 50;
const STATES: Gait["state"][] = ["walk", "run", "sprint", "gallop"];
const CORRECTIONS: Partial<Record<Cause, string>> = {
  hold: "Rooted",
  forced: "Knocked back",
  teleport: "Teleported",
  led: "Led",
  terrain: "Blocked",
};

export class Play {
  private readonly connection: Connection;
  private readonly stage: Stage;
  private readonly input: Input;
  private readonly graph = new Graph();
  private readonly den = new Den();
  private readonly log = new Log();
  private preset = "default";
  private state: Gait["state"] = "run";
  private pullBacks = 0;
  private meteredAt = 0;

  constructor(
    private readonly map: Backdrop,
    token: string,
  ) {
    this.stage = new Stage(map, this.den);
    element("door", HTMLElement).hidden = !map.hasDoor;
    this.connection = new Connection(map, token, (event) => {
      this.hear(event);
    });
    const jump = (): void => {
      this.attempt(() => {
        this.connection.client.jump();
      });
    };
    this.input = new Input(
      this.stage.canvas,
      (x, y) => {
        this.travel(...this.stage.pointAt(x, y));
      },
      jump,
    );
    this.stage.minimap.addEventListener("click", (event) => {
      this.travel(...this.stage.pointOnMinimap(event.offsetX, event.offsetY));
    });
    // A second finger makes no click while the first one steers.
    element("jump", HTMLButtonElement).addEventListener("pointerdown", jump);
    element("jump", HTMLButtonElement).addEventListener("click", ({ detail }) => {
      if (detail === 0) jump();
    });
    this.wireMoves();
    this.wirePanel();
    setInterval(() => {
      this.step();
    }, STEP_EVERY_MS);
    addEventListener("pagehide", () => {
      this.connection.leave();
    });
  }

  draw(): void {
    this.step();
    const { client, witness, conditions } = this.connection;
    const [now, hero, ghost] = [performance.now(), client.ownPose(), witness.observedPose()];
    const others = witness.poses().filter(({ unit }) => unit !== hero?.unit);
    const frame = { now, hero, ghost, others, goal: client.goal(), stick: this.input.stick };
    this.stage.draw(frame);
    const speeds = { you: (hero?.speed ?? 0) * this.connection.clockRate, ghost: ghost?.speed ?? 0 };
    this.graph.draw({ at: now, ...speeds, isStalled: stallLeft(conditions, now) > 0 });
    setText("speed", Math.round(speeds.you));
    setText("ghost-speed", Math.round(speeds.ghost));
    this.showReadings(frame);
  }

  private step(): void {
    const { client } = this.connection;
    this.connection.step();
    if (client.status()) {
      client.steer(this.input.heading);
      // Each time, so that it also holds for a new hero, and after the server has set a gait.
      client.setGait({ state: this.state });
    }
    if (this.input.heading !== undefined) element("hint", HTMLElement).classList.add("read");

    const { state, trouble } = this.connection;
    element("connection", HTMLElement).dataset.state = state;
    setText("connection", { connecting: "Connecting", connected: "Connected", lost: "Offline" }[state]);
    const isStalled = state === "connected" && client.isStalled;
    element("banner", HTMLElement).hidden = state !== "lost" && !isStalled;
    setText("banner", isStalled ? "Your link has stalled. Keep playing: your moves still count." : trouble);
  }

  private showReadings({ now, hero, others }: Frame): void {
    setText("position", hero ? `${Math.round(hero.position.x)}, ${Math.round(hero.position.z)}` : "–");
    element("position", HTMLElement).dataset.height = String(Math.round(hero?.position.y ?? 0));
    setText("in-view", `${others.length} units`);
    element("ride", HTMLElement).setAttribute("aria-pressed", String(this.isMounted()));
    const seconds = (now - this.meteredAt) / 1000;
    if (seconds < 1) return;
    for (const way of ["up", "down"] as const) {
      setText(way, `${Math.round(this.connection.bytes[way] / seconds)} B/s`);
      this.connection.bytes[way] = 0;
    }
    this.meteredAt = now;
  }

  private isMounted(): boolean {
    return typeof this.connection.client.ownPose()?.mount === "number";
  }

  /** Does what the player asked for at this instant, or says why the client will not. */
  private attempt(act: () => void): void {
    this.connection.step();
    try {
      act();
    } catch (error) {
      this.log.add("refusal", "Not sent", error instanceof Error ? error.message : String(error));
    }
    this.connection.step();
  }

  private travel(x: number, z: number): void {
    element("hint", HTMLElement).classList.add("read");
    this.attempt(() => {
      this.connection.client.travel(x, z);
    });
  }

  private wish(text: string): void {
    this.attempt(() => {
      this.connection.wish(text);
    });
  }

  private setState(state: Gait["state"]): void {
    this.state = state;
    markChosen("gaits", state);
  }

  /** Only a horse gallops, and only a person sprints. */
  private wireMoves(): void {
    this.setState(this.state);
    for (const button of buttonsOf("gaits")) {
      button.addEventListener("click", () => {
        if (button.value === "gallop" && !this.isMounted()) this.wish("mount");
        if (button.value === "sprint" && this.isMounted()) this.wish("dismount");
        this.setState(STATES.find((state) => state === button.value) ?? "run");
      });
    }
    onClick("ride", () => {
      this.wish(this.isMounted() ? "dismount" : "mount");
      if (this.state !== "walk") this.setState("run");
    });
  }

  private wirePanel(): void {
    const { connection } = this;
    watchSlider("delay", "ms", (value) => (connection.conditions.delayMs = value));
    watchSlider("jitter", "ms", (value) => (connection.conditions.jitterMs = value));
    watchSlider("stall", "ms", (value) => (connection.conditions.stallMs = value));
    onClick("drop", () => {
      connection.cut("Connection lost.");
    });
    const hack = element("hack", HTMLInputElement);
    hack.checked = false;
    hack.addEventListener("change", () => (connection.isHacked = hack.checked));
    markChosen("presets", this.preset);
    for (const button of buttonsOf("presets")) {
      button.addEventListener("click", () => {
        this.preset = button.value;
        markChosen("presets", this.preset);
        if (connection.state === "connected") this.wish(`preset ${this.preset}`);
      });
    }
    for (const button of buttonsOf("effects"))
      button.addEventListener("click", () => {
        this.wish(button.value);
      });
  }

  private hear(event: ClientEvent): void {
    const { connection } = this;
    if (event.type === "spawned" && connection.state === "connected") {
      this.map.readDoors(connection.client);
      // After a restart, the server knows nothing of this choice.
      connection.wish(`preset ${this.preset}`);
    } else if (event.type === "ground_changed") {
      this.map.readDoors(connection.client);
      this.log.add("correction", "Door", "moved by the server");
    } else if (event.type === "link_taken") {
      this.log.add("correction", "Link", "taken");
    } else if (event.type === "pong") {
      setText("round-trip", `${Math.round(event.roundTripMs / connection.clockRate)} ms`);
    } else if (event.type === "refused") {
      this.log.refuse(event.reason);
    } else if (event.type === "complaint") {
      this.log.add("refusal", event.fault, event.text);
    } else if (event.type === "game") {
      this.hearGame(new TextDecoder().decode(new Uint8Array(event.bytes)));
    } else if (event.type === "corrected" && event.cause !== "spawn") {
      this.showCorrection(event.cause);
    }
  }

  private hearGame(message: string): void {
    if (!message.startsWith("{")) {
      this.log.explain(message);
      return;
    }
    const news = this.den.hear(message);
    if (news === undefined) return;
    this.log.add("correction", "Fight", news);
    const hero = this.connection.client.ownPose();
    if (hero) this.stage.mark(hero.position, news);
  }

  private showCorrection(cause: Cause): void {
    const { client, witness } = this.connection;
    // The den says what a fear is, and its every leg is a correction.
    if (cause !== "pull_back" && client.ownPose()?.hold === "fear") return;
    // The hero glides to its new place, so the ghost says where that is. A teleport is the exception.
    const [title, pose] = [CORRECTIONS[cause], cause === "teleport" ? client.ownPose() : witness.observedPose()];
    if (cause === "pull_back") setText("pull-backs", ++this.pullBacks);
    else this.log.add("correction", title ?? cause, "by the server");
    if (pose) this.stage.mark(pose.position, title ?? "Pulled back");
  }
}
