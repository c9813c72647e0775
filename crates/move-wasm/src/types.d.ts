/** Which of a client's units is meant. */
export type Role = "hero" | "pet" | "puppet" | "cart";
/** What covers a cell. */
export type Surface = "ground" | "wall" | "water";
/** Why a unit may not move. A number is a reason of the game's own. */
export type Hold = "death" | "carried" | "stun" | "root" | "fear" | "confusion" | number;
/** Why the server moved one of the client's units. */
export type Cause = "spawn" | "pull_back" | "hold" | "forced" | "teleport" | "led" | "terrain";

/** In world units. y is up. */
export interface Point { x: number; y: number; z: number }

/** A convex piece of a mesh. `borders[n]` says whether the edge from corner n to the next has no neighbour. */
export interface MeshPolygon { corners: Point[]; borders: boolean[]; area: number; water: boolean }
/** A way across a gap in a mesh, in one direction. */
export interface MeshLink { id: number; from: Point; to: Point; kind: "jump" | "teleport" }

/** How a unit carries itself, which decides its speed. */
export interface Gait {
  attitude: "stand" | "swim" | "ride" | "vehicle";
  state: "walk" | "run" | "gallop" | "sprint";
  speedType: "general" | "combat";
}

/** How a client joins, moves and shows things. The defaults suit the server's. */
export interface Options {
  /** The server's join token, if it has one. */
  token?: string;
  /** Where a new player starts. Default 0. */
  scene?: number;
  /** The `sessionKey` of an earlier client, whose player this one takes up: after a reload, say. */
  sessionKey?: string;
  /** In another scene, wait for `setGrid`, `setMesh` or `keepMap`. Default false: every scene has the same map. */
  awaitMaps?: boolean;
  /** Ramp to each new speed. Default true. */
  accelerate?: boolean;
  /** Slow to a stop at the end of a route. Default false. */
  brake?: boolean;
  /** A moving unit that has sent nothing for this long reports its position. Default 1000. */
  progressEveryMs?: number;
  /** How far ahead a joystick's path goes. Default 1000. */
  steerAheadMs?: number;
  /** The least time between two turns of a joystick. Default 100. */
  steerEveryMs?: number;
  /** A smaller turn than this, in radians, waits three times as long. Default 15°. */
  steerAngle?: number;
  /** How far past the waterline a path may go before the attitude changes. Default 80. */
  shore?: number;
  /** The time in which a correction to one of its own units is smoothed out. Default 200. */
  blendOwnMs?: number;
  /** The same for a surprise from another unit. Default 100. */
  blendOthersMs?: number;
  /** A longer jump than this is not smoothed. Default 1000. */
  blendDistanceMax?: number;
  /** Shows other units this much in the past. Default 45. */
  delayOthersMs?: number;
  /** A click on a wall, or on ground that cannot be reached, goes as near as it can. Default false: it throws. */
  travelNear?: boolean;
  /** With no heartbeat for this long, the link counts as stalled. Default 1000. */
  stalledAfterMs?: number;
}

/** A unit as it is to be drawn in this frame. */
export interface Pose {
  /** Names this unit and no later one. */
  unit: string;
  /** The game's number for it, such as which model to draw. */
  tag: number;
  position: Point;
  /** In radians from +z towards +x. */
  facing: number;
  /** Over the ground, in units per second. */
  speed: number;
  gait: Gait;
  /** The jump or special move that it is in. */
  flight: "jump" | "knockback" | "dash" | "pull" | "leap" | "blink" | null;
  /** The mount or vehicle to show. */
  mount: number | null;
  hold: Hold | null;
  /** It runs on the spot against a wall. */
  nearBlock: boolean;
  wandering: boolean;
  /** The last number that its client gave to `passThrough`. */
  passThrough: number | null;
  /** The unit that the host keeps it facing. `facing` already allows for that. */
  faces: string | null;
  /** The slot of the unit that it rides on, which is the number before the `v` in that one's `unit`. */
  carrierSlot?: number | null;
}

/** What a unit may do. */
export interface Status {
  /** The gaits that are granted. One with no speed keeps the speed that the unit has. */
  gaits: { gait: Gait; speed: number | null }[];
  /** The gait that the server has put it in, if it has. */
  gait?: Gait | null;
  /** It must ramp to each new speed, whatever `accelerate` says. */
  rampRequired?: boolean;
  hold: Hold | null;
  jump: { distance: number; height: number; durationMs: number } | null;
  /** Once it is in water, it may not leave it. */
  waterOnly: boolean;
  /** The shares of its speed that it keeps while it does not face the way that it goes. */
  strafe: { sidewaysPercent: number; backwardsPercent: number } | null;
  /** For a rider, the highest speed through water. */
  wadingSpeed: number | null;
}

/** Later versions may add types. Texts come from the network, so show them only as text. */
export type ClientEvent =
  | { type: "welcome"; scene: number; resumed: boolean }
  | { type: "goodbye"; reason: string; text: string }
  | { type: "complaint"; fault: string; text: string }
  | { type: "game"; bytes: number[] }
  | { type: "pong"; roundTripMs: number }
  | { type: "spawned"; role: Role; unit: string }
  | { type: "released"; role: Role }
  | { type: "arrived"; role: Role; position: Point }
  | { type: "gave_up"; role: Role }
  | { type: "corrected"; role: Role; cause: Cause }
  | { type: "refused"; role: Role; code: number; reason: string; hold: Hold | null }
  | { type: "entered"; unit: string }
  | { type: "left"; unit: string }
  | { type: "link_taken"; role: Role; id: number }
  | { type: "ground_changed" }
  | { type: "wrong_map" }
  | { type: "stalled" }
  | { type: "recovered" };

export type Vec2 = [number, number];
export type Vec3 = [number, number, number];

/** The properties of a Cocos sprite. Angles are in degrees, y is up, and opacity and colour go up to 255. */
export interface ActionNode {
  position: Vec2;
  rotation: number;
  scale: Vec2;
  skew: Vec2;
  opacity: number;
  color: Vec3;
  visible: boolean;
  flip: [boolean, boolean];
  frame: number;
}

/** An easing curve. An elastic one takes its period, and `in`, `out` and `in_out` take a power. */
export type Curve =
  | "linear" | "smooth" | "fade" | "constant"
  | `${"sine" | "quad" | "cubic" | "quart" | "quint" | "expo" | "circ" | "back" | "bounce"}_${"in" | "out" | "in_out" | "out_in"}`
  | { elastic_in: number } | { elastic_out: number } | { elastic_in_out: number } | { elastic_out_in: number }
  | { in: number } | { out: number } | { in_out: number }
  | { bezier: [number, number, number, number] } | { css_bezier: [number, number, number, number] };

/** action-system's `ActionData`, in which times are in seconds. */
export type Action =
  | "show" | "hide" | "toggle_visibility"
  | { move_by: { duration: number; delta: Vec2 } }
  | { move_to: { duration: number; to: Vec2 } }
  | { move_by_at_speed: { speed: number; delta: Vec2 } }
  | { move_to_at_speed: { speed: number; to: Vec2 } }
  | { jump_by: { duration: number; delta: Vec2; height: number; jumps: number } }
  | { jump_to: { duration: number; to: Vec2; height: number; jumps: number } }
  | { bezier_by: { duration: number; control1: Vec2; control2: Vec2; delta: Vec2 } }
  | { bezier_to: { duration: number; control1: Vec2; control2: Vec2; to: Vec2 } }
  | { cardinal_spline_by: { duration: number; points: Vec2[]; tension: number } }
  | { cardinal_spline_to: { duration: number; points: Vec2[]; tension: number } }
  | { catmull_rom_by: { duration: number; points: Vec2[] } }
  | { catmull_rom_to: { duration: number; points: Vec2[] } }
  | { rotate_by: { duration: number; delta: number } }
  | { rotate_to: { duration: number; to: number } }
  | { scale_by: { duration: number; factor: Vec2 } }
  | { scale_to: { duration: number; to: Vec2 } }
  | { skew_by: { duration: number; delta: Vec2 } }
  | { skew_to: { duration: number; to: Vec2 } }
  | { tint_by: { duration: number; delta: Vec3 } }
  | { tint_to: { duration: number; to: Vec3 } }
  | { fade_to: { duration: number; to: number } }
  | { fade_in: { duration: number } }
  | { fade_out: { duration: number } }
  | { blink: { duration: number; times: number } }
  | { shake: { duration: number; strength: Vec2; shakes: number; seed: number } }
  | { punch: { duration: number; strength: Vec2; swings: number } }
  | { animate: { per_frame: number; frames: number[] } }
  | { delay: number }
  | { place: Vec2 }
  | { flip_x: boolean }
  | { flip_y: boolean }
  | { signal: number }
  | { sequence: Action[] }
  | { spawn: Action[] }
  | { stagger: { interval: number; actions: Action[] } }
  | { repeat: { times: number; action: Action } }
  | { repeat_forever: Action }
  | { speed: { factor: number; action: Action } }
  | { ease: { curve: Curve; action: Action } }
  | { reverse: Action }
  | { take_over: Action }
  | { yoyo: Action };
