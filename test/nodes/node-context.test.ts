import { runInThisContext } from "node:vm";
import { describe, expect, it } from "vitest";
import { serveScripted } from "../../src/adapters/memory/scripted-service.js";
import { defineDecorator, defineLeaf } from "../../src/index.js";
import { serve, startNode } from "../runtime/harness.js";
import { ending, publisher } from "./support.js";

const WORK = "test_msgs/action/Fibonacci";

/** Runs `Odd` to the tree's end, and gives the requests that reached the service. */
function requestsOf(leaf, xml = "<Odd/>") {
  const node = startNode(`<Sequence><Sleep msec="100"/>${xml}</Sequence>`, { leaves: [leaf] });
  const heard = [];
  serveScripted(node.graph, { name: "/light", type: "any", respond: ({ on }) => ({ count: heard.push(on) }) });
  ending(node);
  node.graph.advance(100);
  return heard;
}
const withLight = (body) => defineLeaf({ id: "Odd", create: (leaf) => body(leaf.service("any", "light")) });

describe("a call that nothing waits for", () => {
  const lit = withLight(
    (light) =>
      function* () {
        try {
          yield* light.ask({ on: true });
          for (;;) yield;
        } finally {
          light.call({ on: false });
        }
      },
  );

  it("leaves from a leaf's finally block, on a halt", () => {
    expect(requestsOf(lit, '<Timeout msec="500"><Odd/></Timeout>')).toEqual([true, false]);
  });

  it("leaves from a decorator's halt", () => {
    const setup = (node) => node.service("any", "light");
    const halt = (_, light) => light.call({ on: false });
    const odd = defineDecorator({ id: "Odd", setup, tick: ({ child }) => child.tick(), halt });
    expect(requestsOf(odd, '<Timeout msec="500"><Odd><Sleep msec="900"/></Odd></Timeout>')).toEqual([false]);
  });

  it("leaves from the tick in which its leaf ends", () => {
    expect(requestsOf(withLight((light) => () => light.call({ on: true }) && "SUCCESS"))).toEqual([true]);
  });

  it("does not leave once it has been dropped", () => {
    expect(requestsOf(withLight((light) => () => light.drop(light.call({ on: true })) ?? "SUCCESS"))).toEqual([]);
  });

  it("does not leave if its leaf is halted after the tick that made it", () => {
    const xml = '<Parallel success_count="1"><Odd/><AlwaysSuccess/></Parallel>';
    expect(requestsOf(lit, xml)).toEqual([false]);
  });
});

describe("a mistake in a leaf", () => {
  const plugin = (create, filename = "/robot/plugin.mjs") =>
    runInThisContext(`(define) => define({ id: "Odd", create: ${create} })`, { filename })(defineLeaf);
  const client = `leaf.action("${WORK}", "work")`;

  it.each([
    [`yield ${client}.run({})`, /Write yield\* with the star \(plugin\.mjs:1\)/],
    ['leaf.log("debug", "a")', /log takes "info".*not "debug" \(plugin\.mjs:1\)/],
    ["yield Promise.resolve()", /yielded a promise.*defineAsyncLeaf \(plugin\.mjs:1\)/],
    [`yield* ${client}.run()`, /its goal must be an object.*\(plugin\.mjs:1\)/],
  ])("such as %s ends the run, with its place", (mistake, said) => {
    const node = startNode("<Odd/>", { leaves: [plugin(`(leaf) => function* () { ${mistake}; return "SUCCESS"; }`)] });
    expect([ending(node), node.runtime.status.reason.message]).toEqual(["EXCEPTION", expect.stringMatching(said)]);
  });

  it("has its place in a .js file too", () => {
    const node = startNode("<Odd/>", { leaves: [plugin("() =>\n() => null.x", "/robot/main.js")] });
    expect([ending(node), node.runtime.status.reason.message]).toEqual([
      "EXCEPTION",
      expect.stringMatching(/main\.js:2/),
    ]);
  });

  it("in create has its place", () => {
    expect(() => startNode("<Odd/>", { leaves: [plugin("() =>\nnull.x")] })).toThrow("(plugin.mjs:2)");
  });

  it("is refused at load if it sends a goal there, or takes a reserved field", () => {
    const eager = plugin(`(leaf) => ${client}.send({}) && (() => "SUCCESS")`);
    expect(() => startNode("<Odd/>", { leaves: [eager] })).toThrow("while it was not being ticked");
    expect(() => defineLeaf({ id: "A", memory: { $at: 0 }, create: () => () => "SUCCESS" })).toThrow("reserved");
  });

  it("in shared state names its line, cancels the goals and ends the node", () => {
    const listen = '({ subscribe }) => subscribe("any", "bump", { delivery: "every", onMessage: () => null.x })';
    const node = startNode("<Sequence><Odd/><Work/></Sequence>", {
      leaves: [plugin(`(leaf) => leaf.shared(${listen}) && (() => "SUCCESS")`)],
    });
    const work = serve(node.graph, "/work");
    node.until(() => work.live.length > 0);
    publisher(node.graph, "/bump")({});
    node.until(() => node.of("exit").length > 0);
    expect([node.logs("error")[0], work.seen]).toMatchObject([
      expect.stringContaining("plugin.mjs:1"),
      [{ status: "canceled" }],
    ]);
  });
});

it("a topic's newest message says when it came, in ROS time", () => {
  const Age = defineLeaf({
    id: "Age",
    create(leaf) {
      const topic = leaf.topic("any", "beat");
      return () => ({ code: `AGE_${Math.round(leaf.nowS - topic.latest.receivedS)}`, message: "" });
    },
  });
  const node = startNode('<Sequence><Sleep msec="3000"/><Age/></Sequence>', { leaves: [Age] });
  publisher(node.graph, "/beat")({});
  expect(ending(node)).toBe("AGE_3");
});
