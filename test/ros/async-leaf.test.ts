import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { Child } from "./support/child.js";
import { it } from "./support/rig.js";
import { until } from "./support/until.js";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const PLUGIN = `import { defineAsyncLeaf, z } from "bt-bridge";
export default defineAsyncLeaf({
  id: "FetchOrder",
  inputs: { url: z.string() },
  outputs: { order: z.unknown() },
  run: async ({ url }, { signal }) => ({ order: await (await fetch(url, { signal })).json() }),
});`;

it("an async leaf asks an HTTP server, a halt hangs up, and neither a replay nor its test asks again", async ({
  rig,
}) => {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.url);
    if (request.url === "/never") response.on("close", () => seen.push("hung up"));
    else response.end(request.url === "/next" ? '{"to":"dock"}' : "not JSON");
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  const fetchFrom = (path, ports = "") =>
    `<FetchOrder url="http://127.0.0.1:${server.address().port}/${path}" ${ports}/>`;
  const [plugin, record] = [rig.file("plugin.mjs", PLUGIN), join(rig.folder, "recordings")];
  const bridge = rig.bridge({
    peer: rig.peer(),
    tree: `<Fallback>${fetchFrom("bad")}<Timeout msec="2000">${fetchFrom("never")}</Timeout>${fetchFrom("next", 'order="{order}"')}</Fallback>`,
    parameters: { plugins: [plugin], record },
  });
  const { state, failures } = await bridge.finishes();
  expect([state, failures[0].code]).toEqual(["succeeded", "ASYNC_ERROR"]);
  await bridge.shows("blackboard", ({ values }) => values.order?.to === "dock");
  await until(() => seen.includes("hung up"));
  bridge.signal("SIGINT");
  expect(await bridge.exited).toBe(0);

  const replay = rig.own(new Child(process.execPath, [MAIN, "replay", record, "--plugin", plugin, "--json"], rig.env));
  expect(await replay.exited, replay.stdout + replay.stderr).toBe(0);
  expect(JSON.parse(replay.stdout)).toMatchObject({ difference: null, reachedExit: true, unrecorded: [] });
  const scenario = join(rig.folder, "run.yaml");
  for (const command of [
    ["extract", record, "--plugin", plugin, "-o", scenario],
    ["verify", scenario, "--faults", "1"],
  ]) {
    const child = rig.own(new Child(process.execPath, [MAIN, ...command], rig.env));
    expect(await child.exited, child.stdout + child.stderr).toBe(0);
  }
  expect(seen.toSorted()).toEqual(["/bad", "/never", "/next", "hung up"]);
});
