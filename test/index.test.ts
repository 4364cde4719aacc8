import { describe, expect, expectTypeOf, it } from "vitest";
import { defineLeaf, defineTopicLeaf, loadTree, TickError, TreeLoadError, z } from "../src/index.js";
import { documentOf, tree, unmarked } from "./check/support.js";

function thrownBy(work: () => unknown) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}

describe("loadTree", () => {
  it("ticks a tree over the blackboard that it is given", () => {
    const loaded = loadTree(documentOf('<Script code="speed *= 2"/>'), { blackboard: { speed: 0.2 } });
    expect(loaded.tick()).toBe("SUCCESS");
    expect(loaded.blackboard.get("speed")).toBe(0.4);
    loaded.blackboard.set("speed", 1.5);
    loaded.tick();
    expect(loaded.blackboard.get("speed")).toBe(3);
  });

  it("shares nothing between trees, and treats __proto__ as an ordinary key", () => {
    const xml = documentOf('<Script code="__proto__ += 1; constructor := 2"/>');
    const blackboard = JSON.parse('{"__proto__": 1}');
    const [ticked, untouched] = [loadTree(xml, { blackboard }), loadTree(xml, { blackboard })];
    ticked.tick();
    expect([ticked.blackboard.get("__proto__"), untouched.blackboard.get("__proto__")]).toEqual([2, 1]);
    expect(untouched.blackboard.has("constructor")).toBe(false);
  });

  it("throws with every diagnostic", () => {
    const xml = documentOf('<Sequence><Nope/><Sleep msec="soon" _skipif="1"/></Sequence>');
    const error = thrownBy(() => loadTree(xml, { file: "mine.xml" }));
    expect(error).toBeInstanceOf(TreeLoadError);
    expect(error).toMatchObject({
      diagnostics: [{ code: "unknown-node" }, { code: "bad-literal" }, { code: "misspelt-guard" }],
      message: expect.stringMatching(/^mine.xml:2:11: error: unknown node[\s\S]*mine.xml:2:31: error/),
    });
  });

  it("throws a TickError that names the node", () => {
    const error = thrownBy(() => loadTree(documentOf('<Script name="sum" code="a + 1"/>')).tick());
    expect(error).toBeInstanceOf(TickError);
    expect(error).toMatchObject({ node: { path: "sum" } });
  });

  it("follows the clock that it is given, and starts afresh after a halt", () => {
    let now = 5000;
    const loaded = loadTree(documentOf('<Sleep msec="100"/>'), { nowMs: () => now });
    const tickAt = (ms: number) => {
      now = ms;
      return loaded.tick();
    };
    expect([tickAt(6000), tickAt(6099)]).toEqual(["RUNNING", "RUNNING"]);
    loaded.halt();
    expect([tickAt(6101), tickAt(6200), tickAt(6201)]).toEqual(["RUNNING", "RUNNING", "SUCCESS"]);
  });

  it("follows real time by default", async () => {
    const loaded = loadTree(documentOf('<Sleep msec="1"/>'));
    expect(loaded.tick()).toBe("RUNNING");
    await expect.poll(() => loaded.tick()).toBe("SUCCESS");
  });

  it("takes the main tree, the format and enums", () => {
    const xml = unmarked("<AlwaysFailure/>", tree("Other", '<ScriptCondition code="RED == 2"/>'));
    expect(loadTree(xml, { mainTree: "Other", format: 4, enums: { RED: 2 } }).tick()).toBe("SUCCESS");
  });

  it("runs a leaf of the user's", () => {
    const Double = defineLeaf({
      id: "Double",
      inputs: { of: z.number() },
      outputs: { result: z.number() },
      create: (leaf) => () => {
        expectTypeOf(leaf.read().of).toEqualTypeOf<number>();
        leaf.write({ result: 2 * leaf.read().of });
        return "SUCCESS";
      },
    });
    const loaded = loadTree(documentOf('<Double of="21" result="{answer}"/>'), { leaves: [Double] });
    expect([loaded.tick(), loaded.blackboard.get("answer")]).toEqual(["SUCCESS", 42]);
  });

  it("refuses a leaf that needs ROS", () => {
    const Hears = defineTopicLeaf({ id: "Hears", message: { type: "std_msgs/msg/Bool" }, topic: "t", maxAgeS: 1 });
    expect(() => loadTree(documentOf("<Hears/>"), { leaves: [Hears] })).toThrow("bt-bridge run");
  });

  it("has types that say what goes in and what comes out", () => {
    const loaded = loadTree(documentOf("<AlwaysSuccess/>"));
    expectTypeOf(loaded.tick).returns.toEqualTypeOf<"SUCCESS" | "FAILURE" | "RUNNING" | "SKIPPED">();
    expectTypeOf(loaded.blackboard.get).returns.toBeUnknown();
    // @ts-expect-error: the XML is text
    expect(() => loadTree(Buffer.from("<root/>"))).toThrow("as a string");
  });
});
