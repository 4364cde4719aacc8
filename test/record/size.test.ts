import { statSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { demo } from "../../src/cli/commands/demo.js";
import { printed } from "../testing/support.js";
import { chunksOf, commands, scratch } from "./support.js";

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

it("records the demo patrol in under 100 kB, even when it runs in real time", async () => {
  const record = join(scratch().folder, "patrol.mcap");
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const { advance } = MemoryGraph.prototype;
  vi.spyOn(MemoryGraph.prototype, "advance").mockImplementation(function (ms) {
    advance.call(this, ms);
    vi.advanceTimersByTime(ms);
  });
  vi.spyOn(process.stdout, "write").mockReturnValue(true);
  await printed(() => demo("patrol", { record }));
  const { ok, seconds } = await commands.replay.json(record);
  expect([ok, seconds > 20]).toEqual([true, true]);
  expect((await chunksOf(record)).length).toBeGreaterThan(10);
  expect(statSync(record).size).toBeLessThan(100_000);
});
