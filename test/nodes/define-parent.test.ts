import { runInThisContext } from "node:vm";
import { describe, expect, it } from "vitest";
import { defineControl, defineDecorator, defineLeaf, loadTree } from "../../src/index.js";
import { document, serve, startNode } from "../runtime/harness.js";
import { ending } from "./support.js";

describe("a mistake in a decorator", () => {
  it.each([
    ["returns IDLE", 'return "IDLE"', /it returned "IDLE", but .*plugin\.mjs:1/],
    ["returns nothing", "return", /it returned undefined, but .*plugin\.mjs:1/],
    ["leaves its child running", 'return "SUCCESS"', /while its child Work was running.*plugin\.mjs:1/],
    ["keeps a Map", 'node.memory.seen = [new Map()]; return "RUNNING"', /memory\.seen\[0\] is a Map.*plugin\.mjs:1/],
    ["keeps a circle", 'node.memory.me = node.memory; return "RUNNING"', /goes round in a circle.*plugin\.mjs:1/],
    ["replaces its memory", "node.memory = {}", /Change the fields instead.*plugin\.mjs:2/],
    ["writes a port that it lacks", "node.write({ x: 1 })", /not one of its outputs.*plugin\.mjs:2/],
    ["throws", 'throw new Error("oh")', /oh \(plugin\.mjs:2\)/],
  ])("that %s ends the run, with its place, and orphans no goal", (_, mistake, said) => {
    const code = `(define) => define({ id: "Odd", tick(node) { if (node.elapsedS < 1) return node.child.tick();\n${mistake} } })`;
    const odd = runInThisContext(code, { filename: "/robot/plugin.mjs" })(defineDecorator);
    const node = startNode("<Odd><Work/></Odd>", { leaves: [odd] });
    const server = serve(node.graph, "/work");
    expect([ending(node), server.seen]).toMatchObject(["EXCEPTION", [{ status: "canceled" }]]);
    expect(node.runtime.status.reason).toMatchObject({ node: "Odd", message: expect.stringMatching(said) });
  });

  it("is refused before any tick if it ticks its child in setup, or declares memory that cannot be saved", () => {
    const eager = defineDecorator({ id: "Eager", setup: (node) => node.child.tick(), tick: () => "SUCCESS" });
    expect(() => startNode("<Eager><Work/></Eager>", { leaves: [eager] })).toThrow('outside its "tick"');
    expect(() => defineDecorator({ id: "A", memory: { at: new Date() }, tick: () => "SUCCESS" })).toThrow("is a Date");
    expect(() => defineControl({ id: "A", async tick() {} })).toThrow('the control A: "tick" is async');
  });
});

describe("loadTree", () => {
  const halts = [];
  const TakeTurns = defineControl({
    id: "TakeTurns",
    memory: { turn: { next: 0 } },
    tick: ({ memory, children }) => children[memory.turn.next++ % children.length].tick(),
    halt: ({ memory }) => void halts.push(memory.turn.next),
  });
  const Refuse = defineLeaf({ id: "Refuse", create: () => () => ({ code: "NO", message: "Not today." }) });
  const load = (body, options = {}) => loadTree(document(body), { leaves: [TakeTurns, Refuse], ...options });

  it("gives each node its own memory, which outlasts the node's end", () => {
    const xml = "<TakeTurns><AlwaysSuccess/><Refuse/></TakeTurns>";
    const [first, second] = [load(xml), load(xml)];
    expect([first.tick(), first.tick(), first.tick(), second.tick()]).toEqual([
      "SUCCESS",
      "FAILURE",
      "SUCCESS",
      "SUCCESS",
    ]);
  });

  it("tells a control of a halt once, and only while it runs", () => {
    const tree = load('<TakeTurns><Sleep msec="60000"/></TakeTurns>');
    tree.halt();
    tree.tick();
    tree.halt();
    expect(halts).toEqual([1]);
  });

  it("tells its listener of each change, and keeps the reason of a failure until the next tick", () => {
    const heard = [];
    const listener = ({ node, status, reason }) => status === "FAILURE" && heard.push([node, reason?.code]);
    const tree = load("<TakeTurns><Refuse/><AlwaysSuccess/></TakeTurns>", { listener });
    expect([tree.tick(), tree.reason]).toEqual([
      "FAILURE",
      { node: "TakeTurns/Refuse", code: "NO", message: "Not today." },
    ]);
    expect(heard).toEqual([
      ["TakeTurns/Refuse", "NO"],
      ["TakeTurns", undefined],
    ]);
    expect([tree.tick(), tree.reason]).toEqual(["SUCCESS", null]);
  });
});
