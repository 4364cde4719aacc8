import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { extract } from "../../src/cli/commands/extract.js";
import { printed } from "../testing/support.js";
import { commands, entriesOf, scratch } from "./support.js";

// Each file here was written by a release, and is never written again: every later release must open it whole.
const FORMAT_1 = join(import.meta.dirname, "fixtures/format-1.mcap");

describe.each([
  { demo: "sensors", inputs: 10, tree: "ChooseSensor" },
  { demo: "recover", inputs: 423, tree: "Recover" },
])("the demo $demo in format 1", ({ demo, inputs, tree }) => {
  const file = join(import.meta.dirname, `fixtures/format-1-${demo}.mcap`);

  it("replays, is explained and counted, and gives a test that passes", async () => {
    expect(await commands.replay.json(file)).toMatchObject({ ok: true, reachedExit: true, inputs });
    expect(await commands.why.json(file)).toMatchObject({ outcome: "succeeded", tree, gaps: [] });
    expect((await commands.stats.json([file])).fallbacks).not.toEqual([]);
    const output = join(scratch().folder, "run.yaml");
    expect(await printed(() => extract(file, { output }))).toMatchObject({ code: 0 });
  });
});

describe("a recording of format 1", () => {
  it("is read on every channel", async () => {
    const kinds = new Set((await entriesOf(FORMAT_1)).map(({ kind }) => kind));
    expect([...kinds].sort().join(" ")).toBe(
      "answer attempt blackboard changes command exit failure goal goals input log partEnd runEnded runStarted start status tree",
    );
  });

  it("replays with no difference", async () => {
    expect(await commands.replay.json(FORMAT_1)).toMatchObject({ ok: true, reachedExit: true, inputs: 58 });
  });

  it("is explained", async () => {
    expect(await commands.why.json(FORMAT_1)).toMatchObject({
      outcome: "succeeded",
      failures: [{ code: "ABORTED", count: 2, inputs: { order: 4 }, keys: { order: "size" } }, { code: "TIMEOUT" }],
      halts: [{ node: "Fallback/Timeout/Drive", by: "Fallback/Timeout" }],
      retries: [{ attempt: 2, of: 2, result: "failed" }],
      goals: [{ outcome: "aborted" }, { outcome: "aborted" }, { outcome: "canceled" }],
    });
  });

  it("is counted", async () => {
    const [{ alternatives }] = (await commands.stats.json([FORMAT_1])).fallbacks;
    expect(alternatives.map(({ successRate }) => successRate)).toEqual([0, 0, 1]);
  });
});

describe("a later part of a recording of format 2", () => {
  const file = join(import.meta.dirname, "fixtures/format-2.part0002.mcap");

  it("replays from its checkpoint, which has a goal that is being cancelled and a queued event", async () => {
    expect(await commands.replay.json(file)).toMatchObject({ ok: true, startedAt: ["2"], reachedExit: true });
  });

  it("is explained", async () => {
    expect(await commands.why.json(file)).toMatchObject({ run: "2", outcome: "succeeded" });
  });
});
