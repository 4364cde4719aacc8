import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { demo } from "../../src/cli/commands/demo.js";
import { extract } from "../../src/cli/commands/extract.js";
import { test } from "../../src/cli/commands/test.js";
import { SCENARIOS } from "../../src/sim/scenarios.js";
import { recordNode } from "../record/support.js";
import { serve } from "../runtime/harness.js";
import { printed, scenarioFolder } from "./support.js";

const { folder } = scenarioFolder();

describe("extract", { timeout: 120_000 }, () => {
  it.each(Object.keys(SCENARIOS))("gives a short test that passes for the demo %s", async (name) => {
    const [record, output] = [join(folder, `${name}.mcap`), join(folder, `${name}.yaml`)];
    const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
    await printed(() => demo(name, { record }));
    write.mockRestore();
    expect(await printed(() => extract(record, { output }))).toMatchObject({
      code: 0,
      text: expect.stringContaining("It passes."),
    });
    expect(await printed(() => test([output], {}))).toMatchObject({
      code: 0,
      text: expect.stringContaining("1 passed"),
    });
    expect(readFileSync(output, "utf8").split("\n").length).toBeLessThan(100);
  });

  it.each([
    { what: "were queued before the run", gapMs: 0, autostart: false },
    { what: "came at a steady pace", gapMs: 1500, autostart: true },
  ])("plays each of the orders that $what, and no more", async ({ gapMs, autostart }) => {
    const tree = `<KeepRunningUntilFailure><Sequence>
      <Timeout msec="4000"><NextOrder/></Timeout><Work order="1"/></Sequence></KeepRunningUntilFailure>`;
    const node = await recordNode(tree, { parameters: { autostart } });
    serve(node.graph, "/work", { durationMs: 100 });
    for (const data of ["a", "b", "c", "d"]) {
      await node.advance(gapMs);
      node.runtime.step({ kind: "message", topic: "/orders", message: { data } });
    }
    if (!autostart) node.call("start");
    await node.advance(6000);
    const [record, output] = [await node.shutDown(), join(node.files.folder, "orders.yaml")];
    expect(await printed(() => extract(record, { output }))).toMatchObject({ code: 0 });
    expect(readFileSync(output, "utf8")).toMatch(/succeeded,\s+succeeded,\s+succeeded/);
  });

  it("reads a recording of format 1", async () => {
    const recording = new URL("../record/fixtures/format-1.mcap", import.meta.url).pathname;
    const { code } = await printed(() => extract(recording, { output: join(folder, "old.yaml") }));
    expect(code).toBe(0);
  });

  it("writes no test under a name that test would not read", async () => {
    await expect(extract("a.mcap", { output: "a.txt" })).rejects.toThrow("must end in .yaml");
  });
});
