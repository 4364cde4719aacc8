import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { serveScripted } from "../../src/adapters/memory/scripted-service.js";
import { parseDefinition } from "../../src/adapters/rcl/definition.js";
import { conform } from "../../src/ros/conform.js";
import { serve } from "../runtime/harness.js";
import { declare, ending, publisher, startDeclared } from "./support.js";

const noTypes = () => undefined;
const say = (rest) => `Say: { kind: publish, type: lab/msg/All, name: all, ${rest} }`;

function published(rest, attributes = "", options = {}) {
  const node = startDeclared(say(rest), `<Say ${attributes}/>`, options);
  return ending(node) === "succeeded" ? node.published("/all")[0] : node.runtime.status.reason;
}

describe("a declared input", () => {
  it.each([
    ["flag", "false", { flag: false }],
    ["small", "255", { small: 255 }],
    ["big", "9007199254740993", { big: 9007199254740993n }],
    ["level", "-inf", { level: -Infinity }],
    ["text", "007", { text: "007" }],
    ["text", "[not json", { text: "[not json" }],
    ["values", "1;2.5;", { values: [1, 2.5] }],
    ["values", "[1, 2.5]", { values: [1, 2.5] }],
    ["values", "", { values: [] }],
    ["words", "a;b", { words: ["a", "b"] }],
    ["three[1]", "7", { three: [0, 7, 0] }],
    ["words[1]", "b", { words: ["", "b"] }],
    ["point.y", "2", { point: { y: 2 } }],
    ["point", "1;2;3", { point: { x: 1, y: 2, z: 3 } }],
    ["point", 'json:{"z": 3}', { point: { z: 3 } }],
    ["time", "1.5", { time: { sec: 1, nanosec: 5e8 } }],
    ["pose", "1;2;0", { pose: { header: { frame_id: "map" }, pose: { position: { y: 2 }, orientation: { w: 1 } } } }],
    ["pose", "0;odom;1;2;0;0;0;0;1", { pose: { header: { frame_id: "odom" } } }],
    ["poses", "1;2 | 3;4", { poses: [{ header: { frame_id: "map" } }, { pose: { position: { x: 3 } } }] }],
    ["poses[1].pose.position.x", "3", { poses: [{}, { pose: { position: { x: 3 } } }] }],
    [".", 'json:{"small": 1}', { small: 1 }],
  ])("fills %s from %s", (field, text, message) => {
    expect(published(`inputs: { value: "${field}" }`, `value='${text}'`)).toMatchObject(message);
  });

  it.each([
    ["small", "256", "is a uint8, and cannot hold 256"],
    ["small", "1.5", "cannot hold 1.5"],
    ["level", "", "is a number"],
    ["flag", "maybe", "true or false"],
    ["three", "1;2", "cannot hold 2 items"],
    ["point", "1;2", '"x;y;z"'],
    ["point", 'json:{"zz": 1}', 'no field "zz"'],
    ["point", "json:{", "not JSON"],
    ["time", "5 s", "number of seconds"],
    ["pose", "1,2", '"x;y;yaw"'],
  ])("refuses at load to fill %s from %s", (field, text, said) => {
    expect(() => published(`inputs: { value: "${field}" }`, `value='${text}'`)).toThrow(said);
  });

  it("fails with BAD_INPUT on a blackboard value that does not fit, or on none", () => {
    for (const blackboard of [{ key: -1 }, {}]) {
      expect(published("inputs: { value: small }", 'value="{key}"', { blackboard }).code).toBe("BAD_INPUT");
    }
    expect(published("inputs: { value: small }").code).toBe("BAD_INPUT");
  });

  it("sends a field's declared default, and fails on a value that is past its field's bounds", () => {
    const describe = (type) => parseDefinition(type, "string<=3 text\nfloat32 level\nint32 count 1", noTypes);
    const send = (field, key) =>
      published(`inputs: { value: ${field} }`, 'value="{key}"', { describe, blackboard: { key } });
    expect(conform(describe("lab/msg/All"), send("text", "abc"))).toEqual({ text: "abc", level: 0, count: 1 });
    expect([send("text", "abcd").code, send("level", 1e39).code]).toEqual(["BAD_INPUT", "BAD_INPUT"]);
  });

  it("lets a constant override one field of an input, and leaves the blackboard's value as it was", () => {
    const blackboard = { key: Object.freeze({ x: 1, y: 2 }) };
    const message = published("constants: { point.y: 5 }, inputs: { at: point }", 'at="{key}"', { blackboard });
    expect(message.point).toEqual({ x: 1, y: 5 });
  });

  it("takes its default from ports", () => {
    const rest = "inputs: { a: values, b: big, c: small }, ports: { a: [1, 2], b: 9007199254740993, c: '{key}' }";
    expect(published(rest, "", { blackboard: { key: 4 } })).toMatchObject({
      values: [1, 2],
      big: 9007199254740993n,
      small: 4,
    });
  });

  it.each([
    ["constants: { text: 1.10 }", { text: "1.10" }],
    ["constants: { words: [007, True, 1e3], small: 0x10 }", { words: ["007", "True", "1e3"], small: 16 }],
    ["constants: { header: { frame_id: 01 } }", { header: { frame_id: "01" } }],
    ["inputs: { dock: text }, ports: { dock: 007 }", { text: "007" }],
  ])("sends the text in %s as it was written", (rest, message) => {
    expect(published(rest)).toMatchObject(message);
  });

  it("stamps a header with the ROS time, unless the stamp is given", () => {
    expect(published("constants: { header.frame_id: a }").header).toMatchObject({
      stamp: { sec: 1000 },
      frame_id: "a",
    });
    expect(published("constants: { header.stamp: 7 }").header.stamp.sec).toBe(7);
  });

  it("takes text by its look where the type is not known", () => {
    const inputs = "inputs: { a: a, b: b, c: c, d: d, e: e }, ports: { e: dock }";
    const message = published(inputs, 'a="1.5" b="True" c="[1]" d="[WARN] go" e="7"', { describe: noTypes });
    expect(message).toEqual({ a: 1.5, b: true, c: [1], d: "[WARN] go", e: "7" });
  });
});

describe("a declared action", () => {
  const yaml = (rest = "") => `
Count:
  kind: action
  type: lab/action/Count
  name: count
  inputs: { order: order }
  outputs: { numbers: result.sequence, last: "result.sequence[-1]", code: result.error_code, so_far: feedback.reached }
  ${rest}`;
  const tree = '<Count order="3" numbers="{numbers}" last="{last}" code="{code}" so_far="{so_far}"/>';
  const script = { durationMs: 500, feedback: { reached: 2 }, result: { sequence: [1, 1, 2], error_code: 0 } };

  it("sends its goal, and writes feedback and then the result", () => {
    const node = startDeclared(yaml(), tree);
    const server = serve(node.graph, "/count", script);
    node.until(() => node.get("so_far") === 2);
    expect(node.get("numbers")).toBeUndefined();
    expect(ending(node)).toBe("succeeded");
    expect([server.seen[0].goal, node.get("numbers"), node.get("last")]).toEqual([{ order: 3 }, [1, 1, 2], 2]);
  });

  it("writes the result of an aborted goal, and fails", () => {
    const node = startDeclared(yaml(), tree);
    serve(node.graph, "/count", { durationMs: 10, outcome: "aborted", result: { error_code: 104 } });
    expect([ending(node), node.get("code")]).toEqual(["ABORTED", 104]);
  });

  it.each([
    ["succeed_if: last == so_far && order == 3", "succeeded"],
    ["succeed_if: last > order", "CONDITION_FALSE"],
    ["timeout: 0.2", "TIMEOUT"],
  ])("with %s ends as %s", (rest, expected) => {
    const node = startDeclared(yaml(rest), tree);
    serve(node.graph, "/count", script);
    expect(ending(node)).toBe(expected);
  });

  it("lets the tree override its server and its timeout", () => {
    const node = startDeclared(yaml("timeout: 60"), '<Count order="1" server_name="other" timeout="1"/>');
    const server = serve(node.graph, "/other");
    expect([ending(node), server.seen[0].status]).toEqual(["TIMEOUT", "canceled"]);
    expect(node.graph.nowMs).toBeLessThan(1200);
  });
});

describe("a declared service", () => {
  it.each([
    ["outputs: { sum: sum }", true, "succeeded"],
    ["outputs: { sum: response.sum }", false, "CONDITION_FALSE"],
    ["outputs: { sum: sum }, succeed_if: sum == 5", false, "succeeded"],
  ])("with %s and success %s ends as %s", (rest, success, expected) => {
    const yaml = `Add: { kind: service, type: lab/Add, name: add, inputs: { a: a }, constants: { b: 3 }, ${rest} }`;
    const node = startDeclared(yaml, '<Add a="2" sum="{sum}"/>');
    const respond = ({ a, b }) => ({ sum: a + BigInt(b), success });
    serveScripted(node.graph, { name: "/add", type: "lab/srv/Add", respond });
    expect([ending(node), node.get("sum")]).toEqual([expected, 5n]);
  });
});

describe("a declared topic condition", () => {
  function hear(rest, message, attributes = "") {
    const graph = new MemoryGraph();
    publisher(graph, "/all", "lab/msg/All")(message);
    const yaml = `Hear: { kind: topic, type: lab/msg/All, name: all, ${rest} }`;
    const node = startDeclared(yaml, `<Hear ${attributes}/>`, { graph });
    return [ending(node), node.runtime.status.reason?.message];
  }
  const level = "outputs: { level: level }, ports: { min: 0.7 }, succeed_if: level >= min";

  it("compares a float32 as it was written, with a port that the tree can set", () => {
    expect(hear(level, { level: 0.7 })[0]).toBe("succeeded");
    expect(hear(level, { level: 0.7 }, 'min="0.8"')).toEqual([
      "CONDITION_FALSE",
      "/all: level >= min is false, level is 0.7, min is 0.8.",
    ]);
  });

  it("fails on an item that the array does not have", () => {
    expect(hear("outputs: { v: 'values[2]' }, succeed_if: v != 1", { values: [5] })).toEqual([
      "CONDITION_FALSE",
      "/all: there is no values[2].",
    ]);
  });

  it.each([
    ["", "", "STALE"],
    ["max_age: 10", "", "succeeded"],
    ["max_age: .inf", "", "succeeded"],
    ["max_age: .inf", 'max_age="1"', "STALE"],
  ])("with '%s' and '%s' judges a message that is 6 s old as %s", (rest, attributes, expected) => {
    expect(hear(rest, { header: { stamp: { sec: 994 } } }, attributes)[0]).toBe(expected);
  });
});

describe("a leaf file with mistakes", () => {
  const hearIf = (condition) =>
    `A:\n  kind: topic\n  type: lab/msg/All\n  name: a\n  outputs: { f: flag }\n  succeed_if: ${condition}`;

  it("reports each in one run, with its place and a fix, and still gives the leaves", () => {
    const { leaves, diagnostics } = declare(`\
Count:
  kind: action
  type: lab/action/Count
  name: my count
  resorce: arm
  max_age: 1
  inputs: { order: ordr, name: order }
  outputs: { a: sequence, b: result.sequence, c: "feedback.reached[0]" }
  succeed_if: b > 0 && limit
Hear:
  kind: topics
  type: lab/msg/Al
  max_age: 1 s
Say:
  kind: publish
  type: lab/msg/All
  name: all
  constants: { small: 300, "three[3]": 1, poses.header: {}, text: a }
  inputs: { text: text }
Sequence: { kind: service, type: lab/msg/All, name: a, succeed_if: 1 > }
`);
    expect(leaves.map(({ id }) => id)).toEqual(["Count", "Hear", "Say"]);
    expect(diagnostics.map(({ line, column, code }) => `${line}:${column} ${code}`)).toEqual([
      ...["4:9 bad-value", "5:3 unknown-key", "6:3 unknown-key", "7:20 unknown-field", "7:26 bad-port"],
      ...["8:17 unknown-field", "8:50 unknown-field", "9:15 bad-value", "9:24 unknown-port"],
      ...["10:1 missing-key", "11:9 bad-value", "12:9 unknown-type", "13:12 bad-value"],
      ...["18:23 bad-value", "18:28 unknown-field", "18:43 unknown-field", "19:19 duplicate-field"],
      ...["20:1 bad-id", "20:34 unknown-type", "20:71 script-syntax"],
    ]);
    const fixes = diagnostics.map(({ fix }) => fix);
    expect(fixes).not.toContain(undefined);
    for (const name of ["resource", "order", "topic"]) expect(fixes).toContain(`did you mean "${name}"?`);
  });

  it.each([
    ["A:\n\tkind: topic", "2 yaml-syntax"],
    ["A:\n  succeed_if: !ok", "2 yaml-syntax"],
    ["A:\n  outputs: { v: values[0] }", "2 yaml-syntax"],
    ["A: *nowhere", "1 yaml-syntax"],
    [`${say("")}\n${say("")}`, "2 yaml-syntax"],
    ["", "1 bad-value"],
    ["- A", "1 bad-value"],
    ["A:", "1 bad-value"],
    [say("inputs: { a: __proto__.x }"), "1 unknown-field"],
    [say("inputs: { words: text }, ports: { wrods: a }"), "1 unused-port"],
    [say("inputs: { a: constructor }"), "1 unknown-field"],
    [say("inputs: { a: text }, ports: { a: }"), "1 bad-value"],
    [hearIf("f = 1"), "6 script-syntax"],
    [hearIf("! f"), "6 yaml-syntax"],
    [hearIf("! (f && f)"), "6 yaml-syntax"],
    [hearIf("|\n    f > 0\n    f < 2"), "6 script-syntax"],
    [hearIf("f > 0; f < 2"), "6 script-syntax"],
    [hearIf("f > 0 and f < 2"), "6 script-syntax"],
    ["A: { kind: publisher, type: lab/All, name: a }", "1 bad-value"],
  ])("refuses %j", (text, expected) => {
    expect(declare(text).diagnostics.map(({ line, code }) => `${line} ${code}`)).toEqual([expected]);
  });

  it.each(["\r\n", "\r"])("reads lines that end in %j", (end) => {
    const { leaves, diagnostics } = declare(["A:", "  kind: topic", "  type: lab/msg/All", "  name: a b"].join(end));
    expect([leaves.length, diagnostics]).toMatchObject([1, [{ line: 4, column: 9 }]]);
  });

  it("names a no-break space as the cause", () => {
    expect(declare("A:\n  kind:\u00a0topic\n  name: a").diagnostics[0].fix).toContain("no-break space");
  });

  it("says which type it could not verify where there is no ROS", () => {
    expect(declare(say("inputs: { a: anything }"), noTypes).diagnostics).toMatchObject([
      { severity: "warning", code: "unverified-type", message: expect.stringContaining("lab/msg/All") },
    ]);
  });
});
