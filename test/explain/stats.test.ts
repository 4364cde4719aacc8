import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { commands, recordFor, recordNode } from "../record/support.js";
import { serve } from "../runtime/harness.js";

const { stats } = commands;
const near = (value) => expect.closeTo(value, 0.7);

/** Work takes 4 s and succeeds one time in four. Drive takes 1 s and always succeeds. Dock is never reached. */
function fourRuns() {
  const graph = new MemoryGraph();
  serve(graph, "/work", (_, index) => ({ durationMs: 3980, outcome: index === 0 ? "succeeded" : "aborted" }));
  serve(graph, "/drive", { durationMs: 980 });
  const tree = '<Repeat num_cycles="4"><Fallback><Work order="1"/><Drive/><Dock/></Fallback></Repeat>';
  return recordFor(20_000, tree, { graph });
}

describe("stats", () => {
  it("gives each alternative's record, the time saved and the fastest order", async () => {
    const { fallbacks } = await stats.json([await fourRuns()]);
    expect(fallbacks).toEqual([
      {
        tree: "Main",
        node: "Repeat/Fallback",
        alternatives: [
          { name: "Work", tries: 4, successes: 1, failures: 3, halts: 0, successRate: 0.25, meanS: near(4) },
          { name: "Drive", tries: 3, successes: 3, failures: 0, halts: 0, successRate: 1, meanS: near(1) },
          { name: "Dock", tries: 0, successes: 0, failures: 0, halts: 0, successRate: null, meanS: null },
        ],
        earlyExits: 4,
        savedS: near(1),
        savedUnknown: ["Dock"],
        expectedS: near(4.75),
        bestOrder: ["Drive", "Work", "Dock"],
        bestExpectedS: near(1),
      },
    ]);
  });

  it("adds recordings up, counts none twice, and calls an untried cost unknown", async () => {
    const [first, second] = [await fourRuns(), await fourRuns()];
    const { text } = await stats([first, second, first]);
    expect(text).toContain("Recordings: 2. Runs: 2.");
    expect(text).toMatch(/Work +8 +0 +25% +4\.00 s\n.*\n +Dock +0 +0 +unknown +unknown/);
    expect(text).toContain("Early exits: 8, which saved 2.00 s, plus the unknown cost of Dock.");
    expect(text).toMatch(/in the order Drive, Work, Dock\.\n.*advice only/);
  });

  it.each([
    ['<PipelineSequence><RateController hz="10">FALLBACK</RateController><Sleep msec="2000"/></PipelineSequence>', 1],
    ['<ForEach items="1;2;3">FALLBACK</ForEach>', 3],
    ['<ReactiveSequence><ForEach items="1;2;3">FALLBACK</ForEach><Sleep msec="2000"/></ReactiveSequence>', 3],
  ])("counts the same answer in %s as %i tries", async (tree, tries) => {
    const recording = await recordFor(3000, tree.replace("FALLBACK", "<Fallback><AlwaysSuccess/><Dock/></Fallback>"));
    expect((await stats.json([recording])).fallbacks[0].alternatives[0].tries).toBe(tries);
  });

  it("counts a halt as neither success nor failure, and a guard's answer once for as long as it stays the same", async () => {
    const tree = '<ReactiveFallback><ScriptCondition code="fix"/><Sleep msec="5000"/></ReactiveFallback>';
    const node = await recordNode(tree, { parameters: { blackboard: [["fix", false]] } });
    await node.advance(190);
    node.send("set_blackboard", { fix: true });
    await node.advance(100);
    const [fallback] = (await stats.json([await node.shutDown()])).fallbacks;
    expect(fallback).toMatchObject({
      alternatives: [
        { tries: 2, successRate: 0.5, meanS: 0 },
        { tries: 1, halts: 1, successRate: null, meanS: null },
      ],
      savedS: null,
      expectedS: null,
      bestOrder: ["ScriptCondition", "Sleep"],
    });
  });

  it("counts a guard anew in each pass of a loop", async () => {
    const tree = '<Repeat num_cycles="3"><Fallback><AlwaysFailure/><Sleep msec="100"/></Fallback></Repeat>';
    const [{ alternatives }] = (await stats.json([await recordFor(1000, tree)])).fallbacks;
    expect(alternatives.map(({ tries }) => tries)).toEqual([3, 3]);
  });

  it("leaves a pause out of a try's time", async () => {
    const node = await recordNode('<Fallback><Sleep msec="1000"/><AlwaysSuccess/></Fallback>');
    for (const service of ["pause", "resume"]) {
      await node.advance(service === "pause" ? 500 : 5000);
      node.call(service);
    }
    await node.advance(1000);
    const [{ alternatives }] = (await stats.json([await node.shutDown()])).fallbacks;
    expect(alternatives[0]).toMatchObject({ tries: 1, meanS: near(1) });
  });

  it("advises no change of order that gains nothing", async () => {
    const file = await recordFor(100, "<Fallback><AlwaysFailure/><AlwaysSuccess/></Fallback>");
    expect((await stats([file])).text).toMatch(/Early exits: none\.\n.*No other order/);
  });
});
