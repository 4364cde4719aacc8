import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { readText, shippedFile, treeFiles } from "../../src/app/files.js";
import { leafSource, loadLeaves, SHIPPED_LEAF_FILES } from "../../src/app/leaf-catalog.js";
import { nodeParametersSchema } from "../../src/app/node-parameters.js";
import { startRuntime } from "../../src/app/start-runtime.js";
import { document } from "../runtime/harness.js";
import { declare, describeType } from "./support.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "bt-bridge leaves-"));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** The command line, in a process of its own: vitest would resolve a plugin's imports itself. */
function cli(...args) {
  const env = { ...process.env, AMENT_PREFIX_PATH: "" };
  return spawnSync(process.execPath, ["--import", "tsx", "src/cli/main.ts", ...args], {
    cwd: ROOT,
    env,
    encoding: "utf8",
  });
}

const hear = (id, topic = "a") => `${id}: { kind: topic, type: std_msgs/msg/Bool, name: ${topic} }\n`;

describe("the catalog of leaves", () => {
  it.each(SHIPPED_LEAF_FILES)("has no mistake in %s", (file) => {
    const { diagnostics } = declare(readText(file), () => undefined);
    expect(diagnostics.filter(({ code }) => code !== "unverified-type")).toEqual([]);
  });

  it("lets a user's leaf replace a shipped one", async () => {
    const file = write("own.yaml", hear("UseGPS", "own"));
    const { leaves, diagnostics } = await loadLeaves({ leaves: [file, file], plugin: [] });
    expect(leaves.filter(({ id }) => id === "UseGPS").map(({ ports }) => ports.topic_name.defaultText)).toEqual([
      "own",
    ]);
    expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  });

  it("refuses an ID that two files declare, and a file that is missing", async () => {
    const files = [write("one.yaml", hear("A")), write("two.yaml", hear("B") + hear("A")), "nowhere.yaml"];
    const { diagnostics } = await loadLeaves({ leaves: files, plugin: [] });
    expect(diagnostics.filter(({ severity }) => severity === "error")).toMatchObject([
      { file: "nowhere.yaml", code: "unreadable" },
      { file: files[1], line: 2, code: "duplicate-id", fix: expect.stringContaining("one.yaml:1") },
    ]);
  });

  it("declares an unchanged file only once, until a type that it lacked is installed", async () => {
    const source = await leafSource({
      leaves: [write("late.yaml", "A: { kind: publish, type: lab/msg/All, name: a, inputs: { n: small } }")],
      plugin: [],
    });
    const load = (describe) => source({ files: treeFiles, describe }).leaves.find(({ id }) => id === "A");
    const untyped = load(() => undefined);
    expect(load(() => undefined)).toBe(untyped);
    expect([untyped.ports.n.typeName, load(describeType).ports.n.typeName]).toEqual(["any", "uint8"]);
  });

  it("reads a leaf file again at each load", async () => {
    const parameters = nodeParametersSchema.parse({
      tree: write("tree.xml", document("<A/>")),
      leaves: write("changing.yaml", hear("A", "before")),
    });
    const runtime = await startRuntime({
      transport: new MemoryGraph().node("/n"),
      parameters,
      settleMs: 0,
      observers: [],
    });
    write("changing.yaml", hear("A", "after"));
    expect(runtime.load(parameters.tree).needs.endpoints).toMatchObject([{ name: "/after" }]);
    write("changing.yaml", hear("A", "not a name"));
    expect(() => runtime.load(parameters.tree)).toThrow("changing.yaml:1:");
  });
});

describe("a plugin outside the package", { timeout: 60_000 }, () => {
  const leaf = (id) => `defineLeaf({ id: "${id}", create: () => () => "SUCCESS" })`;
  const IMPORT = 'import { defineLeaf } from "bt-bridge";\n';

  it("runs from a folder with no node_modules", () => {
    cpSync(shippedFile("plugins/is-way-clear.mjs"), join(folder, "is-way-clear.mjs"));
    const scan = (ranges) => `{ scan: { message: { angle_min: -1, angle_increment: 1, ranges: [${ranges}] } } }`;
    const tests = `
tree: <IsWayClear distance="1"/>
plugins: is-way-clear.mjs
tests:
  - { topics: ${scan("0.1, .inf, 0.1")}, expect: { state: succeeded } }
  - { topics: ${scan("5, 0.9, 5")}, expect: { reason: CONDITION_FALSE } }
  - { topics: ${scan("5, .nan, 5")}, expect: { reason: CONDITION_FALSE } }`;
    expect(cli("test", write("way.yaml", tests))).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("3 passed"),
    });
  });

  it("may export lists, keep other exports, and bring its own zod", () => {
    const own = join(folder, "with-zod");
    cpSync(join(ROOT, "node_modules/zod"), join(own, "node_modules/zod"), { recursive: true });
    const plugin = write(
      "with-zod/plugin.mjs",
      `${IMPORT}import { z } from "zod";
      export const helper = 1, First = ${leaf("First")};
      const inputs = { count: z.int().default(3).describe("How many") };
      export default [First, defineLeaf({ id: "Second", inputs, create: () => () => "SUCCESS" })];`,
    );
    const { stdout, status } = cli(
      "nodes",
      "--palette",
      "--plugin",
      plugin,
      "--leaves",
      write("p.yaml", hear("Third")),
    );
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /ID="First".*ID="Second">\s*<input_port name="count" type="int" default="3">How many.*"Third"/s,
    );
  });

  it("has each of its mistakes named, with its line", () => {
    const plugins = [
      ["syntax", `${IMPORT}\nconst a = ;`, 3, "Unexpected token"],
      ["empty", "export const a = 1;", 1, "exports no leaf"],
      ["spec", '\nexport const A = { id: "A", topic: "a" };', 2, "is not a leaf"],
      ["bad", `${IMPORT}export default defineLeaf({ id: "A" });`, 2, '"create" is missing'],
      ["async", `${IMPORT}export default defineLeaf({ id: "A", async create() {} });`, 2, "never awaits"],
      ["builtin", `${IMPORT}export default ${leaf("Sequence")};`, 2, "a built-in node has that ID"],
      ["needs", 'import "left-pad";', 1, "install that package"],
      ["old", 'const { z } = require("bt-bridge");', 1, "import and export"],
      ["missing", undefined, 1, "no such file"],
    ].map(([name, text, line, said]) => ({
      file: text === undefined ? join(folder, `${name}.mjs`) : write(`${name}.mjs`, text),
      line,
      message: expect.stringContaining(said),
    }));
    const tree = write("plain.xml", document("<AlwaysSuccess/>"));
    const { stdout, stderr, status } = cli(
      "check",
      "--json",
      tree,
      ...plugins.flatMap(({ file }) => ["--plugin", file]),
    );
    expect([status, stderr]).toEqual([2, ""]);
    expect(JSON.parse(stdout)).toMatchObject(plugins);
  });
});
