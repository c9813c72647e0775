/** What both builds export. */

export type * from "./generated/bindings.js";
export { Animation, Client, Grid, Mesh, sampleCurve } from "./generated/bindings.js";
export { Connection, type ConnectionOptions, type ConnectionState } from "./connection.js";
export type { InitInput, InitOptions, InitOutput, Instantiate, SyncInitInput } from "./module.js";
export { fromSocketTask, type Socket, type SocketTask } from "./socket.js";
export { type PoseRow, PoseTable } from "./table.js";
export type { ITweenCustomProperty, ITweenOption, TweenEasing, TweenProperties } from "./tween/options.js";
export { advanceTweens } from "./tween/timeline.js";
export { tween, Tween } from "./tween/tween.js";
