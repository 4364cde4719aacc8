import { describe, expect, it } from "vitest";
import { defineAsyncLeaf, loadTree, z } from "../../src/index.js";
import { document } from "../runtime/harness.js";

function load(run) {
  const leaf = defineAsyncLeaf({ id: "Fetch", inputs: { n: z.int() }, outputs: { twice: z.int() }, run });
  return loadTree(document('<Fetch n="2" twice="{twice}"/>'), { leaves: [leaf] });
}

describe("an async leaf", () => {
  it("is run after the tick, and writes its outputs", async () => {
    let runs = 0;
    const tree = load(async ({ n }) => ++runs && { twice: 2 * n });
    expect([tree.tick(), runs]).toEqual(["RUNNING", 0]);
    await expect.poll(() => tree.tick()).toBe("SUCCESS");
    expect([tree.blackboard.get("twice"), runs]).toEqual([4, 1]);
  });

  it.each([
    ["ASYNC_ERROR", "down: refused", () => Promise.reject(new Error("down", { cause: new Error("refused") }))],
    ["ASYNC_ERROR", "JSON", () => JSON.parse("{")],
    ["ASYNC_ERROR", "twice is a Date", async () => ({ twice: new Date() })],
    ["ASYNC_ERROR", "an object of outputs", async () => 4],
    ["BAD_INPUT", "twice", async () => ({ twice: "four" })],
    ["BAD_INPUT", "thrice", async () => ({ thrice: 6 })],
  ])("fails with %s, and says %s", async (code, said, run) => {
    const tree = load(run);
    await expect.poll(() => tree.tick()).toBe("FAILURE");
    expect(tree.reason).toMatchObject({ code, message: expect.stringContaining(said) });
  });

  it("has its signal aborted by its timeout", async () => {
    const signals = [];
    const run = (_, { signal }) => new Promise<void>(() => signals.push(signal));
    const clock = { ms: 0 };
    const leaves = [defineAsyncLeaf({ id: "Hang", timeoutS: 2, run })];
    const tree = loadTree(document("<Hang/>"), { leaves, nowMs: () => clock.ms });
    tree.tick();
    await expect.poll(() => signals.length).toBe(1);
    clock.ms = 2000;
    expect([tree.tick(), tree.reason?.code]).toEqual(["FAILURE", "TIMEOUT"]);
    await expect.poll(() => signals[0].aborted).toBe(true);
  });

  it("has its signal aborted by a halt, and its late result ignored", async () => {
    const calls = [];
    const tree = load((_, { signal }) => new Promise((resolve) => calls.push({ signal, resolve })));
    tree.tick();
    await expect.poll(() => calls.length).toBe(1);
    tree.halt();
    tree.tick();
    calls[0].resolve({ twice: 1 });
    await expect.poll(() => calls.map(({ signal }) => signal.aborted)).toEqual([true, false]);
    expect([tree.tick(), tree.blackboard.has("twice")]).toEqual(["RUNNING", false]);
  });
});
