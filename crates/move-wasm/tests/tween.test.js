import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { afterEach, test } from "node:test";
import { advanceTweens, Animation, tween, Tween } from "move-wasm/plain";
import { Color, Node, Vec3 } from "./cc.js";
import { file } from "./harness.js";
import { seeded } from "./seeded.js";

afterEach(Tween.stopAll);

const near = (value, wanted, slack = 1e-9) => assert.ok(Math.abs(value - wanted) <= slack, `${value} is not ${wanted}`);

function play(seconds, frames = 1) {
  for (let frame = 0; frame < frames; frame++) advanceTweens(seconds / frames);
}

/** The same random tree as a tween and as action-system's data. */
function tree(random, depth, calls) {
  const pick = (count) => Math.floor(random() * count);
  const duration = pick(8) / 16;
  const children = () => Array.from({ length: 1 + pick(3) }, () => tree(random, depth - 1, calls));
  switch (pick(depth ? 7 : 3)) {
    case 0: {
      const [x, [easing, curve]] = [pick(200) - 100, pick(2) ? ["linear", "linear"] : ["backOutIn", "back_out_in"]];
      return [
        tween().by(duration, { x }, { easing }),
        { ease: { curve, action: { move_by: { duration, delta: [x, 0] } } } },
      ];
    }
    case 1:
      return [tween().delay(duration), { delay: duration }];
    case 2: {
      const signal = pick(1000);
      return [tween().call(() => calls.push(signal)), { signal }];
    }
    case 3: {
      const [times, [inner, action]] = [1 + pick(3), tree(random, depth - 1, calls)];
      return [tween().repeat(times, inner), { repeat: { times, action } }];
    }
    case 4: {
      const [inner, action] = tree(random, depth - 1, calls);
      return [tween().then(tween().then(inner).timeScale(2)), { speed: { factor: 2, action } }];
    }
    case 5: {
      const [[inner, action], signal] = [tree(random, depth - 1, calls), pick(1000)];
      const beside = tween()
        .delay(duration + 0.001)
        .call(() => calls.push(signal));
      return [
        tween().parallel(inner, beside),
        { spawn: [action, { sequence: [{ delay: duration + 0.001 }, { signal }] }] },
      ];
    }
    default: {
      const parts = children();
      return [tween().sequence(...parts.map(([part]) => part)), { sequence: parts.map(([, action]) => action) }];
    }
  }
}

test("values and calls are action-system's, at any frame rate", () => {
  const random = seeded(3);
  for (let round = 0; round < 300; round++) {
    const [calls, signals, target] = [[], [], { x: 0 }];
    const [steps, action] = tree(random, 4, calls);
    const [animation, playing] = [new Animation(action), steps.clone(target).start()];
    near(playing.duration * 1000, animation.durationMs, 1e-3);
    for (let ms = 0; playing.running;) {
      const frame = Math.ceil(random() * 10 ** (3 * random()));
      advanceTweens(frame / 1000);
      signals.push(...animation.advanceTo((ms += frame)));
      near(target.x, animation.node().position[0], 0.01);
      assert.deepEqual(calls, signals, JSON.stringify(action));
    }
  }
});

test("every easing that Creator declares is there", () => {
  const declared = readFileSync(file("../node_modules/@cocos/creator-types/engine/cc.d.ts"), "utf8");
  const names = JSON.parse(`[${/type TweenEasing = (.*);/.exec(declared)[1].replaceAll("|", ",")}]`);
  const targets = names.map((easing) => tween({ x: 0 }).to(1, { x: 1 }, { easing }).start().getTarget());
  play(0.337);
  assert.equal(new Set(targets.map(({ x }) => x)).size, 44);
  near(targets[names.indexOf("elasticOut")].x, 2 ** -3.37 * Math.sin((0.237 * 2 * Math.PI) / 0.4) + 1);
});

test("many nodes move in 3D, and a hand-over through a callback loses no time", () => {
  for (const frames of [1, 7, 90]) {
    const nodes = Array.from({ length: 200 }, () => new Node());
    for (const [index, node] of nodes.entries()) {
      const onwards = () =>
        tween(node)
          .by(1, { position: new Vec3(0, 10, 0) })
          .start();
      tween(node)
        .to(1, { position: new Vec3(index, 0, -index), eulerAngles: { y: 90 } })
        .call(onwards)
        .start();
    }
    play(1.5, frames);
    for (const [index, { position, eulerAngles }] of nodes.entries()) {
      near(position.y, 5);
      assert.deepEqual([position.x, position.z + index, eulerAngles.y], [index, 0, 90]);
    }
  }
});

test("callbacks of all tweens come in order of time, and see their target as it is then", () => {
  const [seen, target] = [[], { x: 0, y: 0 }];
  tween(target).to(1, { x: 100 }).start();
  for (const wait of [0.75, 0.25, 0.5])
    tween(target)
      .delay(wait)
      .call(() => seen.push(Math.round(target.x)))
      .start();
  tween(target)
    .delay(0.9)
    .call(() => Tween.stopAllByTarget(target))
    .start();
  play(5);
  assert.deepEqual([seen, Math.round(target.x), Tween.getRunningCount(target)], [[25, 50, 75], 90, 0]);
});

test("the newest takes a property over, and the older goes on with the rest", () => {
  const [target, ended] = [{ x: 0, y: 0 }, []];
  tween(target)
    .to(4, { x: 400, y: 400 }, { onComplete: () => ended.push("old") })
    .start();
  play(1);
  tween(target)
    .to(1, { x: 0 }, { onComplete: () => ended.push("new") })
    .start();
  play(0.5);
  near(target.x, 50);
  play(9);
  assert.deepEqual([target, ended], [{ x: 0, y: 400 }, ["new", "old"]]);
});

test("colours, texts, flags and values with options of their own", () => {
  const target = { color: new Color(250, 0, 0), score: "10", isLit: false, spot: { r: 1 }, slow: 0, list: [0, 0] };
  const [shared, heard] = [target.color, []];
  const spot = {
    value: { r: 3 },
    legacyProgress: false,
    clone: (value) => ({ ...value }),
    progress: (start, end, _, ratio) => ({ r: start.r * end.r ** ratio }),
    onStart: ({ start, end }) => heard.push(start.r, end.r),
  };
  const goals = {
    color: new Color(0, 100, 0),
    score: { value: 20, toFixed: 1 },
    isLit: true,
    spot,
    list: () => [2, 4],
  };
  const options = { onStart: () => heard.push("start"), onUpdate: (_, ratio) => heard.push(ratio.toFixed(1)) };
  tween(target)
    .to(2, { ...goals, slow: { value: 8, easing: "quadIn" } }, options)
    .start();
  play(1);
  near(target.slow, 2);
  near(target.spot.r, Math.sqrt(3));
  assert.deepEqual(
    [target.color.r, target.color.g, shared.r, target.score, target.isLit],
    [125, 50, 250, "15.0", false],
  );
  play(3);
  assert.deepEqual([target.list, target.isLit, heard], [[2, 4], true, [1, 3, "start", "0.5", "1.0"]]);
});

test("repeat takes the last step, union all, and reverse undoes", () => {
  const walk = () => tween({ x: 0, y: 0 }).by(1, { x: 1 }).id(7).by(1, { y: 1 });
  const cases = [
    [walk().repeat(3), [1, 3]],
    [walk().union().repeat(3), [3, 3]],
    [walk().repeat(0), [1, 0]],
    [walk().reverse(), [-1, -1]],
    [walk().reverse(7), [0, 1]],
    [walk().reverse(tween().parallel(tween().by(1, { x: 5 }), tween().by(2, { y: 5 }))), [-4, -4]],
    [walk().reverseTime(), [1, 0]],
    [walk().set({ x: 9 }).union(7).repeat(2), [9, 2]],
    [walk().union().repeatForever(), [5, 5]],
    [walk().timeScale(0.15), [1, 0.5]],
  ];
  for (const [steps] of cases) steps.start();
  const late = walk().start(1.25);
  play(0);
  near(late.getTarget().y, 0.25);
  play(10, 7);
  for (const [steps, wanted] of cases)
    Object.values(steps.getTarget()).forEach((value, axis) => near(value, wanted[axis]));
});

test("pausing, tags, and the state of the node", () => {
  const [node, other] = [new Node(), { x: 0 }];
  const turn = tween(node).by(10, { angle: 10 }).tag(1).start();
  tween(other).by(10, { x: 10 }).tag(2).start();
  const phases = [
    [() => turn.pause(), 0],
    [() => Tween.resumeAllByTarget(node), 1],
    [() => (node.active = false), 1],
    [() => (node.active = true), 2],
    [() => (turn.timeScale(3), Tween.stopAllByTag(2)), 5],
    [() => node.destroy(), 5],
  ];
  for (const [change, angle] of phases) {
    change();
    play(1, 3);
    near(node.angle, angle);
  }
  near(other.x, 4);
  assert.equal(turn.running, false);
});

test("update, updateUntil, and the steps of a node", () => {
  const [parent, node, heard] = [new Node(), new Node(), []];
  const renderer = { enabled: true };
  node.getComponentsInChildren = (name) => (name === "cc.Renderer" ? [renderer] : []);
  parent.addChild(node);
  let waited = 0;
  tween(node)
    .hide()
    .update(0.75, (_, ratio, name) => heard.push(`${name} ${ratio.toFixed(2)} ${renderer.enabled}`), "at")
    .show()
    .updateUntil((_, seconds) => (waited += seconds) > 1)
    .destroySelf()
    .start();
  play(1.5, 3);
  assert.deepEqual([heard, renderer.enabled, node.isValid], [["at 0.67 false", "at 1.00 false"], true, true]);
  play(0.5);
  near(waited, 1.25);
  assert.deepEqual([parent.children, node.isValid], [[], false]);
});

test("a fault stops its own tween, is thrown after the frame, and names its cause", () => {
  const again = () => tween({}).call(again).start();
  const faults = [
    [() => tween({}).to(1, { x: 1 }).start(), /has no `x`/],
    [() => tween({ x: 0 }).to(1, { x: NaN }).start(), /`x` cannot be tweened from 0 with NaN/],
    [() => tween({}).hide().start(), /`hide` needs a node/],
    [
      () =>
        tween({})
          .call(() => advanceTweens(1))
          .start(),
      /cannot be called from a tween/,
    ],
    [() => tween({}).delay(1e-9).repeatForever().start(), /over 100000 steps/],
    [again, /over 100000 steps/],
  ];
  for (const [start, message] of faults) {
    start();
    const sound = tween({ x: 0 }).to(1, { x: 1 }).start();
    assert.throws(() => play(1), { message });
    assert.equal(sound.getTarget().x, 1);
    play(1);
  }
  const mistakes = [
    [() => tween({}).to(-1, {}), /`duration` is -1/],
    [() => tween({}).to(1, {}, { easing: "wobbly" }), /no easing is named `wobbly`/],
    [() => tween({}).to(1, {}).reverse(), /a `to` has no reverse/],
    [() => tween({}).set({}).repeatForever(), /takes no time/],
    [() => tween({}).repeat(2), /`repeat` needs a step before it/],
    [() => tween({}).delay(1).union(4), /no step has the id 4/],
    [() => tween().delay(1).start(), /needs a target/],
    [() => advanceTweens(NaN), /`seconds` is NaN/],
  ];
  for (const [act, message] of mistakes) assert.throws(act, { message });
});
