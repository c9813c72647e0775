/** Plays on a Surefoot server, and keeps a child node for each unit in view. */

import { _decorator, Asset, BufferAsset, CCInteger, Component, error, Game, game, instantiate } from "cc";
import { Node, Prefab, TextAsset, Vec3, warn } from "cc";
import { Client, Connection, Grid, load, Mesh, PoseTable } from "./engine";
import type { ClientEvent, ConnectionState, Options, Point, PoseRow } from "./engine";
import { Figures } from "./Figures";

const { ccclass, property } = _decorator;

/** While there are no frames. The server drops a client that is silent for 15 s. */
const KEEP_ALIVE_MS = 1000;

@ccclass("Surefoot")
export class Surefoot extends Component {
  /** Emitted on this node with each `ClientEvent`. */
  static readonly EVENT = "surefoot-event";
  /** Emitted on this node with each `ConnectionState`, and why the last connection was lost. */
  static readonly STATE = "surefoot-state";

  @property({ tooltip: "The server's WebSocket address. Phones need wss." })
  url = "ws://127.0.0.1:7601/ws";

  @property({ tooltip: "The server's join token, or the player's login. It is read at each try." })
  token = "";

  @property({ type: CCInteger, tooltip: "Where a new player starts." })
  scene = 0;

  @property({
    type: [Asset],
    tooltip: "Each scene's map: a grid as .txt, or a mesh as .bin. The first serves the rest.",
  })
  maps: Asset[] = [];

  @property({ type: CCInteger, tooltip: "The side of a grid's cell, in world units." })
  cellSize = 100;

  @property({ type: [Prefab], tooltip: "What to show for each tag. The first serves the rest." })
  prefabs: Prefab[] = [];

  @property({ tooltip: "Off: the map's z runs down the screen, and height lifts a node." })
  is3D = false;

  @property({ tooltip: "Creator's units to one of the world's: 0.01 turns centimetres into metres." })
  unitScale = 1;

  @property({ tooltip: "Turns a model's +z, or a sprite's +x, the way that its unit faces." })
  turnsNodes = true;

  @property({ tooltip: "Degrees to add, for art that faces another way." })
  facingOffset = 0;

  @property({ tooltip: "Off: call connect() once the player has logged in." })
  connectsOnStart = true;

  /** For the next `connect`. */
  options: Options = { travelNear: true };
  /** Called in each frame for each node, to choose its animation. Do not keep the pose. */
  onPose: ((node: Node, pose: PoseRow) => void) | null = null;

  /** Replace it to load maps on demand. What it returns is freed once the client has a copy. */
  loadMap = (scene: number): Grid | Mesh | Promise<Grid | Mesh> => {
    return mapOf(entryOrFirst(this.maps, scene), this.cellSize);
  };

  /** Replace this and `dropNode` to pool nodes. Null shows nothing. */
  makeNode = (pose: PoseRow): Node | null => {
    const prefab = entryOrFirst(this.prefabs, pose.tag);
    return prefab ? instantiate(prefab) : null;
  };

  dropNode = (node: Node): void => {
    node.destroy();
  };

  private connection: Connection | null = null;
  private readonly poses = new PoseTable();
  private readonly figures = new Figures(this);
  private hasHero = false;
  private timer: ReturnType<typeof setInterval> | undefined;
  /** Counts calls of `connect` and `disconnect`, so that a load that one of them has overtaken is dropped. */
  private attempt = 0;

  /** For every other command and query. It is null until the map has loaded. */
  get client(): Client | null {
    return this.connection?.client ?? null;
  }

  get state(): ConnectionState {
    return this.connection?.state ?? "ended";
  }

  get heroNode(): Node | null {
    return this.figures.hero;
  }

  /** By the `unit` of a pose or an event. */
  nodeOf(unit: string): Node | null {
    return this.figures.nodeOf(unit);
  }

  /** Loads the first map, and joins as a new player. From then on it reconnects by itself. */
  async connect(): Promise<void> {
    this.disconnect();
    const attempt = this.attempt;
    await load();
    const map = await this.loadMap(this.scene);
    try {
      if (attempt !== this.attempt) return;
      const options = { ...this.options, scene: this.scene, awaitMaps: true };
      this.open(map instanceof Mesh ? Client.onMesh(map, options) : new Client(map, options));
    } finally {
      map.free();
    }
  }

  /** Leaves the game, and removes the nodes. */
  disconnect(): void {
    const connection = this.connection;
    this.attempt++;
    this.connection = null;
    this.hasHero = false;
    clearInterval(this.timer);
    this.figures.clear();
    if (!connection) return;
    connection.leave();
    // Later, since this may be a listener that the connection is calling.
    void Promise.resolve().then(() => {
      connection.client.free();
    });
  }

  /**
   * Sends the hero to a point in Creator's world space. It does nothing while there is no hero.
   * It throws if there is no route: with `options.travelNear`, only for a hero in a wall, as on a wrong map.
   */
  travelTo(worldPoint: Vec3): void {
    const goal = this.toMap(worldPoint);
    if (!this.hasHero) return;
    if (this.is3D) this.client?.travelTo(goal);
    else this.client?.travel(goal.x, goal.z);
  }

  /** Holds the hero's stick, in radians from the map's +z towards +x. No heading lets go of it. */
  steer(heading?: number): void {
    if (this.hasHero) this.client?.steer(heading);
  }

  /** From Creator's world space to the map's. */
  toMap(worldPoint: Vec3): Point {
    const { x, y, z } = this.node.inverseTransformPoint(new Vec3(), worldPoint).multiplyScalar(1 / this.unitScale);
    return this.is3D ? { x, y, z } : { x, y: 0, z: -y };
  }

  protected onLoad(): void {
    game.on(Game.EVENT_HIDE, this.hide);
    game.on(Game.EVENT_SHOW, this.show);
  }

  protected start(): void {
    if (this.connectsOnStart) this.connect().catch(error);
  }

  protected update(): void {
    this.connection?.update();
    // A listener may have disconnected.
    if (!this.connection) return;
    this.poses.read(this.connection.client);
    this.figures.draw(this.poses);
  }

  protected lateUpdate(): void {
    this.connection?.send();
  }

  protected onDestroy(): void {
    game.off(Game.EVENT_HIDE, this.hide);
    game.off(Game.EVENT_SHOW, this.show);
    this.disconnect();
  }

  private open(client: Client): void {
    const connection = new Connection(client, {
      open: () => {
        client.setToken(this.token);
        return new WebSocket(this.url);
      },
      now: () => game.totalTime,
      onEvent: (event) => {
        if (this.connection === connection) this.hear(client, event);
      },
      onState: (state) => {
        const isLost = this.connection === connection && (state === "waiting" || state === "ended");
        if (isLost) warn(`Surefoot has no connection to ${this.url}: ${connection.trouble}`);
        this.node.emit(Surefoot.STATE, state, connection.trouble);
      },
    });
    this.connection = connection;
    this.timer = setInterval(() => {
      connection.update();
    }, KEEP_ALIVE_MS);
  }

  private hear(client: Client, event: ClientEvent): void {
    if ((event.type === "spawned" || event.type === "released") && event.role === "hero") {
      this.hasHero = event.type === "spawned";
    } else if (event.type === "welcome" && client.awaitedScene === event.scene) {
      this.changeMap(client, event.scene).catch((thrown: unknown) => {
        error(thrown);
        if (this.client === client) this.disconnect();
      });
    }
    this.node.emit(Surefoot.EVENT, event);
  }

  private async changeMap(client: Client, scene: number): Promise<void> {
    const map = await this.loadMap(scene);
    try {
      if (this.client !== client || client.awaitedScene !== scene) return;
      if (map instanceof Mesh) client.setMesh(map);
      else client.setGrid(map);
    } finally {
      map.free();
    }
  }

  /** The finger will be gone, and nothing would say so. A route goes on. */
  private readonly hide = (): void => {
    this.steer();
    this.connection?.update();
  };

  private readonly show = (): void => {
    this.connection?.update();
    if (this.connection?.state === "waiting") this.connection.reconnect();
  };
}

/** The editor leaves null in a list's empty places. */
function entryOrFirst<Entry>(list: (Entry | null)[], index: number): Entry | null {
  return list[index] ?? list[0] ?? null;
}

function mapOf(asset: Asset | null, cellSize: number): Grid | Mesh {
  if (asset instanceof TextAsset) return Grid.parse(asset.text, cellSize);
  if (asset instanceof BufferAsset) return Mesh.fromBytes(new Uint8Array(asset.buffer()));
  throw new Error("Surefoot's `maps` needs a grid as a .txt asset, or a mesh as a .bin asset");
}
