/** A whole 2D game with no art. Add it to the Canvas of an empty scene, and give it the server's map. */

import { _decorator, Canvas, Color, Component, Graphics, log, Node, TextAsset, UITransform, Vec3, view } from "cc";
import { type ClientEvent, Grid } from "../engine";
import { Surefoot } from "../Surefoot";
import { tween } from "../tween";
import { ClickToMove } from "./ClickToMove";
import { Joystick } from "./Joystick";

const { ccclass, property } = _decorator;

const UNIT_SCALE = 0.3;
const STICK_RADIUS = 70;
const COLOURS = {
  wall: new Color(90, 90, 105),
  water: new Color(50, 100, 180),
  hero: new Color(255, 200, 60),
  other: new Color(220, 220, 220),
  stick: new Color(255, 255, 255, 60),
};

@ccclass("SurefootSample")
export class Sample extends Component {
  @property
  url = "ws://127.0.0.1:7601/ws";

  @property
  token = "";

  @property(TextAsset)
  map: TextAsset | null = null;

  private surefoot: Surefoot | null = null;

  protected start(): void {
    const map = this.map;
    if (!map) throw new Error("give the sample the server's map, as a .txt asset");
    const world = child(this.node);
    const surefoot = (this.surefoot = world.addComponent(Surefoot));
    [surefoot.url, surefoot.token, surefoot.unitScale] = [this.url, this.token, UNIT_SCALE];
    const ground = child(world).addComponent(Graphics);
    surefoot.loadMap = () => draw(Grid.parse(map.text), ground);
    surefoot.makeNode = (pose) => figure(world, pose.role === "hero" ? COLOURS.hero : COLOURS.other);
    world.on(Surefoot.STATE, log);
    world.on(Surefoot.EVENT, (event: ClientEvent) => {
      if (event.type === "arrived" && surefoot.heroNode) bounce(surefoot.heroNode);
    });

    const click = this.node.addComponent(ClickToMove);
    [click.surefoot, click.camera] = [surefoot, this.getComponent(Canvas)?.cameraComponent ?? null];

    const pad = disc(this.node, STICK_RADIUS, COLOURS.stick);
    const { width, height } = view.getVisibleSize();
    pad.setPosition(2 * STICK_RADIUS - width / 2, 2 * STICK_RADIUS - height / 2, 0);
    const stick = pad.addComponent(Joystick);
    [stick.surefoot, stick.radius, stick.knob] = [surefoot, STICK_RADIUS, disc(pad, 30, COLOURS.stick)];
  }

  /** Keeps the hero in the middle. */
  protected lateUpdate(): void {
    const hero = this.surefoot?.heroNode;
    if (hero) this.surefoot?.node.setPosition(-hero.position.x, -hero.position.y, 0);
  }
}

function child(parent: Node): Node {
  const node = new Node();
  node.layer = parent.layer;
  parent.addChild(node);
  return node;
}

function disc(parent: Node, radius: number, colour: Color): Node {
  const node = child(parent);
  node.addComponent(UITransform).setContentSize(2 * radius, 2 * radius);
  const pen = node.addComponent(Graphics);
  pen.fillColor = colour;
  pen.circle(0, 0, radius);
  pen.fill();
  return node;
}

function figure(parent: Node, colour: Color): Node {
  const body = disc(parent, 12, colour);
  disc(body, 5, colour).setPosition(13, 0, 0);
  return body;
}

function bounce(node: Node): void {
  tween(node)
    .to(0.1, { scale: new Vec3(1.4, 1.4, 1) })
    .to(0.4, { scale: new Vec3(1, 1, 1) }, { easing: "elasticOut" })
    .start();
}

/** One rectangle for each run of like cells in a row. */
function draw(grid: Grid, pen: Graphics): Grid {
  const side = grid.cellSize * UNIT_SCALE;
  pen.clear();
  for (let row = 0; row < grid.rows; row++) {
    for (let from = 0, to = 1; from < grid.columns; from = to++) {
      const surface = grid.surface(from, row);
      while (to < grid.columns && grid.surface(to, row) === surface) to++;
      if (surface === "ground") continue;
      pen.fillColor = COLOURS[surface];
      pen.fillRect(from * side, -(row + 1) * side, (to - from) * side, side);
    }
  }
  return grid;
}
