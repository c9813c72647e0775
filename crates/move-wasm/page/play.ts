/** The first view: joins the controls, the connection and the drawing. */

import type { ClientEvent } from "move-wasm";
import type { Backdrop } from "./backdrop";
import { Connection } from "./connection";
import { Den } from "./den";
import { element, setText } from "./dom";
import { GaitBar } from "./gaits";
import { Graph } from "./graph";
import { Input } from "./input";
import { stallLeft } from "./link";
import { News } from "./news";
import { Notices } from "./notices";
import { Panel } from "./panel";
import { type Frame, Stage } from "./stage";
import { asSentence, DISMOUNT, NEW_HERO } from "./words";

/** Keeps the connection going between frames, and while the other view is shown. */
const STEP_EVERY_MS = 50;

export class Play {
  private readonly connection: Connection;
  private readonly stage: Stage;
  private readonly input: Input;
  private readonly news: News;
  private readonly gaits: GaitBar;
  private readonly panel: Panel;
  private readonly graph = new Graph();
  private readonly notices = new Notices();
  private meteredAt = 0;

  constructor(
    private readonly map: Backdrop,
    token: string,
  ) {
    const den = new Den();
    this.stage = new Stage(map, den);
    element("door", HTMLElement).hidden = !map.hasDoor;
    this.connection = new Connection(map, token, (event) => {
      this.hear(event);
    });
    this.news = new News(this.connection, this.stage, den, this.notices);
    const wish = (text: string): boolean =>
      this.attempt(() => {
        this.connection.wish(text);
      });
    this.gaits = new GaitBar(this.connection.client, wish);
    this.panel = new Panel(this.connection, this.notices, wish);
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
    // A jump cannot wait for the finger to lift.
    element("jump", HTMLButtonElement).addEventListener("pointerdown", jump);
    element("jump", HTMLButtonElement).addEventListener("click", ({ detail }) => {
      if (detail === 0) jump();
    });
    setInterval(() => {
      this.step();
    }, STEP_EVERY_MS);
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
    this.gaits.draw();
    this.showReadings(frame);
  }

  private step(): void {
    const { client } = this.connection;
    this.connection.step();
    if (client.status()) {
      client.steer(this.input.heading);
      this.gaits.apply();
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
    const seconds = (now - this.meteredAt) / 1000;
    if (seconds < 1) return;
    for (const way of ["up", "down"] as const) {
      setText(way, `${Math.round(this.connection.bytes[way] / seconds)} B/s`);
      this.connection.bytes[way] = 0;
    }
    this.meteredAt = now;
  }

  /** Does what the player asked for at this instant, or says why the client will not. Returns whether it did. */
  private attempt(act: () => void, reason?: string): boolean {
    this.connection.step();
    try {
      act();
    } catch (error) {
      this.news.notSent(reason ?? asSentence(error instanceof Error ? error.message : String(error)));
      return false;
    }
    this.connection.step();
    return true;
  }

  private travel(x: number, z: number): void {
    element("hint", HTMLElement).classList.add("read");
    const reason = this.gaits.isMounted && this.map.isWater(x, z) ? DISMOUNT : undefined;
    this.attempt(() => {
      this.connection.client.travel(x, z);
    }, reason);
  }

  private hear(event: ClientEvent): void {
    if (event.type === "welcome" && this.connection.hasLostHero) {
      this.notices.post(NEW_HERO);
      this.gaits.want("run");
    }
    if (event.type === "spawned") this.panel.sendPreset();
    if (event.type === "spawned" || event.type === "ground_changed") this.map.readDoors(this.connection.client);
    this.news.hear(event);
  }
}
