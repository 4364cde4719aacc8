import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { test } from "../../src/cli/commands/test.js";
import { printed, scenarioFolder } from "../testing/support.js";

const { folder, write } = scenarioFolder();
writeFileSync(
  join(folder, "leaves.yaml"),
  `Work: { kind: action, type: a/action/W, name: work, inputs: { n: n }, ports: { n: 1 } }
Dock: { kind: action, type: a/action/W, name: dock }
Pour: { kind: action, type: a/action/W, name: pour, repeatable: false }
Say: { kind: publish, type: a/msg/S, name: speech }
Ask: { kind: service, type: a/srv/A, name: ask }
Pay: { kind: service, type: a/srv/A, name: pay, repeatable: false }
IsOk: { kind: topic, type: a/msg/B, name: ok, outputs: { ok: data }, succeed_if: ok }
AwaitOk: { kind: topic, type: a/msg/B, name: ok, wait: true, outputs: { ok: data }, succeed_if: ok }
Next: { kind: event, type: a/msg/S, name: orders, queue: 5, timeout: 5 }`,
);

const isOk = (at, data) => ({ at, topics: { ok: { message: { data } } } });
const BREAKS = ["pause", "restart"];
const breakAt = (at, how) => [
  { at, [how]: true },
  { at: 10, resume: true },
];

/** Each test is a scenario, with its own `expect`. */
async function expectToPass(shared, tests = [{}]) {
  const plugins = join(import.meta.dirname, "paused-leaves.mjs");
  const lines = Object.entries({ plugins, ...shared, tests }).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  const { code, text } = await printed(() => test([write(lines.join("\n"))], {}));
  expect(code, text).toBe(0);
}

describe("a service leaf that has finished under a reactive node", () => {
  const moments = [0.12, 0.6, 2.99, 3.01, 3.03, 3.05, 3.5, 4.2];
  it.each(["<SequenceWithMemory><Pay/><Work/></SequenceWithMemory>", "<RunOnce><Pay/></RunOnce><Work/>"])(
    "is not called again by a resume, in %s",
    (rest) =>
      expectToPass(
        {
          tree: `<ReactiveSequence><Fallback><IsOk/><Dock/></Fallback>${rest}</ReactiveSequence>`,
          topics: { ok: { message: { data: true } } },
          services: { pay: { delay: 0.05 } },
          actions: { dock: { duration: 5 }, work: { duration: 6 } },
          expect: { state: "succeeded", calls: { pay: 1 } },
        },
        BREAKS.flatMap((how) =>
          moments.map((at) => ({ timeline: [isOk(3, false), ...breakAt(at, how), isOk(12, true)] })),
        ),
      ),
  );

  it("does not open the gripper of deliver.xml on the way to the dock", () => {
    const order = { orders: { rate: 0, message: { data: '{"from": "a", "to": "b"}' } } };
    const battery = (percentage) => ({ battery_state: { rate: 1, message: { percentage } } });
    const before = [
      { at: 1, topics: order },
      { at: 2, topics: order },
      { at: 25, topics: { confirmation: { rate: 0 } } },
      { at: 42, topics: battery(0.1) },
    ];
    return expectToPass(
      {
        tree: "deliver.xml",
        blackboard: { places: { a: "1;0", b: "2;0" } },
        topics: battery(0.8),
        actions: { navigate_to_pose: { duration: 10 }, dock_robot: { duration: 5 } },
        services: { gripper: { delay: 1 } },
        run_for: 50,
        expect: { calls: { gripper: [{ data: true }, { data: false }, { data: true }] } },
      },
      BREAKS.map((how) => ({ timeline: [...before, { at: 42.04, [how]: true }, { at: 45, resume: true }] })),
    );
  });
});

describe.each(BREAKS)("after a %s", (how) => {
  it.each([
    '<IsOk topic_name="{topic}"/>',
    '<AwaitOk topic_name="{topic}"/>',
    "<Ask/><IsFree/>",
    "<Sequence><Ask/><IsFree/></Sequence>",
    '<Parallel success_count="2"><IsFree/><Ask/></Parallel>',
    "<ReactiveSequence><Ask/><IsFree/></ReactiveSequence>",
    '<ForEach items="ask;door" item="{name}"><Ask server_name="{name}"/></ForEach>',
  ])("the guard %s leaves its branch where it was", (guard) =>
    expectToPass({
      tree: `<ReactiveSequence>${guard}<Sequence><Pour/><Work/></Sequence></ReactiveSequence>`,
      blackboard: { topic: "fine" },
      topics: { fine: { message: { data: true } } },
      services: { ask: { delay: 0.1 }, door: { delay: 0.2 }, IsFree: { delay: 0.3 } },
      actions: { pour: { duration: 1 }, work: { duration: 5 } },
      timeline: breakAt(4, how),
      expect: { state: "succeeded", outcomes: { pour: ["succeeded"], work: ["canceled", "succeeded"] } },
    }),
  );

  it.each([
    '<ForEach items="ask;door" item="{name}"><Ask server_name="{name}"/></ForEach>',
    '<Parallel success_count="2"><Ask server_name="door"/><IsFree/></Parallel>',
  ])("no goal leaves if %s has become false", (guard) =>
    expectToPass({
      tree: `<ReactiveSequence>${guard}<Work _onHalted="halted := true"/></ReactiveSequence>`,
      services: { ask: { delay: 0.1 }, door: { delay: 0.2 }, IsFree: { delay: 0.3 } },
      actions: { work: { duration: 5 } },
      timeline: [...breakAt(4, how), { at: 6, services: { door: { delay: 0.2, response: { success: false } } } }],
      expect: { reason: "CONDITION_FALSE", goals: { work: 1 }, blackboard: { halted: true } },
    }),
  );

  it.each([
    { pour: { duration: 2, cancel_after: 1.5 }, reason: null },
    { pour: { duration: 2 }, reason: "INTERRUPTED" },
  ])("a leaf that is not repeatable outlasts a guard that fails at the resume, with $reason", ({ pour, reason }) =>
    expectToPass({
      tree: `<ReactiveSequence><Fallback><IsOk/><Dock/></Fallback>
        <SequenceWithMemory><Timeout msec="9000"><Pour/></Timeout><Work/></SequenceWithMemory></ReactiveSequence>`,
      topics: { ok: { message: { data: true } } },
      actions: { pour, dock: { duration: 3 }, work: {} },
      timeline: [{ at: 1, pause: true }, ...breakAt(4, how), isOk(5, false), isOk(12, true)],
      expect: { reason, goals: { pour: 1, dock: 1 } },
    }),
  );

  it("NavigateDirect drives on, though a check of its line was under way", () =>
    expectToPass(
      {
        tree: '<NavigateDirect goal="2;0"/>',
        robot: { x: 0, y: 0 },
        services: { is_path_valid: { response: { is_valid: true }, delay: 0.3 } },
        actions: { follow_path: { duration: 6 } },
        expect: { state: "succeeded", outcomes: { follow_path: ["canceled", "succeeded"] } },
      },
      [2, 2.1, 2.3].map((at) => ({
        timeline: [
          { at, pause: true },
          { at: at + 0.05, [how]: true },
          { at: at + 0.1, resume: true },
        ],
      })),
    ));
});

describe("random guards, paused and restarted at random moments,", () => {
  const { guard } = fc.letrec((tie) => ({
    guard: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(
        "<Ask/>",
        "<IsFree/>",
        '<IsOk topic_name="{topic}"/>',
        '<Sequence><Script code="n += 1"/><Ask timeout="{n}"/></Sequence>',
        '<ForEach items="ask;door" item="{name}"><Ask server_name="{name}"/></ForEach>',
        '<ForEach items="1;2"><Sequence><Script code="n += 1"/><Ask server_name="door" timeout="{n}"/></Sequence></ForEach>',
      ),
      fc
        .tuple(fc.constantFrom("Sequence", "ReactiveSequence", "Parallel"), tie("guard"), tie("guard"))
        .map(([id, first, second]) => `<${id}>${first}${second}</${id}>`),
    ),
  }));
  const tree = fc.tuple(guard, guard, fc.boolean()).map(([outer, inner, isWhile]) => {
    const work = `<ReactiveSequence>${inner}<Sequence><Say/><ForceSuccess><Pour/></ForceSuccess><Work/></Sequence></ReactiveSequence>`;
    return isWhile
      ? `<WhileDoElse>${outer}${work}<AlwaysFailure/></WhileDoElse>`
      : `<ReactiveSequence>${outer}${work}</ReactiveSequence>`;
  });
  const breaks = fc.array(fc.tuple(fc.constantFrom(...BREAKS), fc.constantFrom(0.05, 0.15, 0.35, 0.9, 1.7)), {
    minLength: 1,
    maxLength: 4,
  });

  it("never cost their branch its place", () => {
    const tests = fc.sample(fc.tuple(tree, breaks), { seed: 12, numRuns: 100 }).map(([tree, breaks]) => {
      let at = 0;
      const timeline = breaks.flatMap(([how, afterS]) => {
        at += afterS + 1;
        return [
          { at: at - 1, [how]: true },
          { at, resume: true },
        ];
      });
      return { tree, timeline };
    });
    return expectToPass(
      {
        blackboard: { topic: "fine", n: 5 },
        topics: { fine: { message: { data: true } } },
        services: { ask: { delay: 0.1 }, door: { delay: 0.2 }, IsFree: { delay: 0.3 } },
        actions: { pour: { duration: 1 }, work: { duration: 8 } },
        expect: { state: "succeeded", published: { speech: 1 }, goals: { pour: { min: 0, max: 1 } } },
      },
      tests,
    );
  });
});

it.each(["<ReactiveSequence>", "<WhileDoElse>"])("a guard of a %s that a pause cut off is asked afresh", (parent) =>
  expectToPass({
    tree: `${parent}<Ask/><Work/>${parent.replace("<", "</")}`,
    services: { ask: { delay: 0.4 } },
    actions: { work: {} },
    timeline: [...breakAt(0.1, "pause"), { at: 5, services: { ask: { response: { success: false } } } }],
    expect: { reason: "CONDITION_FALSE", goals: { work: 0 } },
  }),
);

describe("a plugin of several steps", () => {
  it.each([
    { tree: "<Dose/>", paused: { calls: { ask: 1 } }, resumed: { calls: { ask: 3 } } },
    {
      tree: "<Eject/>",
      paused: { published: { speech: 0 } },
      resumed: { published: { speech: 1 }, goals: { work: 1 } },
    },
  ])("$tree starts none during a pause, and each once", ({ tree, paused, resumed }) =>
    expectToPass({ tree, services: { ask: { delay: 2 } }, actions: { work: { duration: 2, cancel_after: 1.5 } } }, [
      { timeline: [{ at: 1, pause: true }], run_for: 9, expect: paused },
      { timeline: breakAt(1, "pause"), expect: { state: "succeeded", ...resumed } },
    ]),
  );

  it("repeats only the call that a crash cut off", () =>
    expectToPass({
      tree: "<Dose/>",
      services: { ask: { delay: 0.2 } },
      timeline: breakAt(0.55, "restart"),
      expect: { state: "succeeded", calls: { ask: 4 } },
    }));

  it("has a list saved that it changed in place and wrote again", () =>
    expectToPass({
      tree: '<Repeat num_cycles="3"><Sequence><Pop list="{list}" item="{n}"/><Work n="{n}"/></Sequence></Repeat>',
      blackboard: { list: [1, 2, 3] },
      actions: { work: { duration: 2 } },
      timeline: breakAt(3, "restart"),
      expect: { goals: { work: [{ n: 1 }, { n: 2 }, { n: 2 }, { n: 3 }] } },
    }));

  it("can switch something off at a pause, though a cancel is refused", () =>
    expectToPass({ tree: "<WithBlade><Work/></WithBlade>", services: { ask: {} }, run_for: 12 }, [
      {
        actions: { work: { duration: 99, cancel: "refuse" } },
        timeline: [{ at: 1, pause: true }],
        expect: { calls: { ask: [{ on: true }, { on: false }] } },
      },
      {
        actions: { work: { duration: 99 } },
        timeline: breakAt(1, "pause"),
        expect: { calls: { ask: [{ on: true }, { on: false }, { on: true }] } },
      },
    ]));
});

describe("a guard stops the work", () => {
  it.each(["ask", "door"])("when %s of a loop says no", (name) =>
    expectToPass({
      tree: '<ReactiveSequence><ForEach items="ask;door" item="{s}"><Ask server_name="{s}"/></ForEach><Work/></ReactiveSequence>',
      services: { ask: { delay: 0.05 }, door: { delay: 0.05 } },
      actions: { work: { duration: 20 } },
      timeline: [{ at: 2, services: { [name]: { response: { success: false } } } }],
      expect: { reason: "CONDITION_FALSE", outcomes: { work: ["canceled"] } },
    }),
  );

  it("when it says no, though its inputs change on every tick", () =>
    expectToPass({
      tree: '<ReactiveSequence><Script code="n += 1"/><Ask timeout="{n}"/><Work/></ReactiveSequence>',
      blackboard: { n: 5 },
      services: { ask: { delay: 0.1 } },
      actions: { work: { duration: 20 } },
      timeline: [{ at: 2, services: { ask: { delay: 0.1, response: { success: false } } } }],
      expect: { reason: "CONDITION_FALSE", outcomes: { work: ["canceled"] } },
    }));

  it("as the condition of a WhileDoElse, which never resets it", () =>
    expectToPass({
      tree: "<WhileDoElse><Ask/><Work/></WhileDoElse>",
      services: { ask: { delay: 0.05 } },
      actions: { work: { duration: 20 } },
      timeline: [{ at: 2, services: { ask: { response: { success: false } } } }],
      expect: { reason: "CONDITION_FALSE", outcomes: { work: ["canceled"] } },
    }));

  it("when an async one with no timeout hangs", () =>
    expectToPass({
      tree: "<ReactiveSequence><IsFree/><Work/></ReactiveSequence>",
      services: { IsFree: [{ delay: 6 }, { delay: 999 }] },
      actions: { work: { duration: 200 } },
      expect: { reason: "TIMEOUT", outcomes: { work: ["canceled"] } },
    }));
});

it.each(["Fallback", "ReactiveFallback"])("a guard in a %s is asked afresh once its remedy has run", (fallback) =>
  expectToPass({
    tree: `<ReactiveSequence><${fallback}><Ask/><Dock/></${fallback}><Work/></ReactiveSequence>`,
    services: { ask: { delay: 0.05, response: { success: false } } },
    actions: { dock: { duration: 2 }, work: { duration: 5 } },
    timeline: [2.05, 4, 6.05].map((at) => ({
      at,
      services: { ask: { delay: 0.05, response: { success: at !== 4 } } },
    })),
    expect: { state: "succeeded", goals: { dock: 2 }, outcomes: { work: ["canceled", "succeeded"] } },
  }),
);

describe("a slow service keeps no other guard from stopping the robot", () => {
  const world = {
    topics: { ok: { message: { data: true } }, charged: { message: { data: true } } },
    actions: { dock: { duration: 30 }, work: { duration: 30 } },
    never: [{ when: "!last('ok').data && (live('work') || live('dock'))", for: 0.3 }],
    run_for: 20,
  };
  it("when the work that it guards has just changed", () =>
    expectToPass({
      ...world,
      tree: '<ReactiveSequence><Ask/><IsOk/><Fallback><IsOk topic_name="charged"/><Dock/></Fallback><Work/></ReactiveSequence>',
      services: { ask: { delay: 4 } },
      timeline: [{ at: 5, topics: { charged: { message: { data: false } } } }, isOk(5.3, false)],
      expect: { outcomes: { work: ["canceled"], dock: ["canceled"] } },
    }));

  it("when it is asked afresh after its remedy", () =>
    expectToPass({
      ...world,
      tree: "<ReactiveSequence><Fallback><Ask/><Dock/></Fallback><IsOk/><Work/></ReactiveSequence>",
      actions: { ...world.actions, dock: { duration: 1 } },
      services: { ask: [{ response: { success: false } }, { delay: 4 }] },
      timeline: [isOk(1.15, false)],
      expect: { outcomes: { work: ["canceled"] } },
    }));

  it.each([10, 10.01, 10.03])("when it begins a recovery at %s s, just after a resume", (at) =>
    expectToPass({
      ...world,
      tree: "<ReactiveSequence><Fallback><IsOk/><Sequence><Ask/><AlwaysFailure/></Sequence></Fallback><Work/></ReactiveSequence>",
      services: { ask: { delay: 3 } },
      never: [{ when: "!last('ok').data && live('work')", for: 0.1 }],
      timeline: [...breakAt(1, "pause"), isOk(at, false)],
      expect: { state: "failed" },
    }),
  );
});

it("a pause repeats no call of a branch that a condition has set off", () =>
  expectToPass({
    tree: '<ReactiveFallback><Sequence><IsOk/><Ask/><Ask server_name="door"/></Sequence><Work/></ReactiveFallback>',
    topics: { ok: { message: { data: true } } },
    services: { ask: {}, door: { delay: 2 } },
    timeline: breakAt(1, "pause"),
    expect: { state: "succeeded", calls: { ask: 1, door: 1 } },
  }));

it("a queue fills before its leaf's first tick, and after a restart, where a key names its topic", () => {
  const job = (at) => ({ at, topics: { jobs: { rate: 0, message: { data: "a" } } } });
  return expectToPass(
    {
      tree: '<Sequence><Script code="late := \'jobs\'"/><Work/><Next topic_name="{late}"/></Sequence>',
      actions: { work: { duration: 3 } },
      expect: { state: "succeeded" },
    },
    [{ blackboard: { late: "jobs" }, timeline: [job(1)] }, { timeline: [...breakAt(2, "restart"), job(5)] }],
  );
});
