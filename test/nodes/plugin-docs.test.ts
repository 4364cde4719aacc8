import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { check } from "../../src/cli/commands/check.js";
import { nodes } from "../../src/cli/commands/nodes.js";
import { render } from "../../src/cli/commands/render.js";
import * as api from "../../src/node-api.js";

const page = readFileSync("docs/plugins.md", "utf8");
const pages = page + readFileSync("docs/plugin-examples.md", "utf8");
const folder = mkdtempSync(join(tmpdir(), "bt-bridge-"));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const examples = [...pages.matchAll(/```js\n\/\/ (\S+)\n([\s\S]*?)```\s+```yaml\n([\s\S]*?)```/g)];
const scenarios = examples.map(([, name, code, scenario]) => write(name, code) && write(`${name}.yaml`, scenario));

/** In a process of its own: vitest would resolve a plugin's imports itself. */
function cli(...args) {
  const env = { ...process.env, AMENT_PREFIX_PATH: "", NO_COLOR: "1" };
  return spawnSync(process.execPath, ["--import", "tsx", "src/cli/main.ts", ...args], { env, encoding: "utf8" });
}

describe("docs/plugins.md", { timeout: 120_000 }, () => {
  it("has examples that pass their scenarios", () => {
    expect(examples.length).toBe(pages.match(/```js/g).length);
    const { status, stdout, stderr } = cli("test", ...scenarios);
    expect(status, stdout + stderr).toBe(0);
  });

  it("has a decorator and a control that are listed, checked and drawn", async () => {
    const code = readFileSync(join(folder, "parents.mjs"), "utf8");
    const plugin = [write("here.mjs", code.replace('"bt-bridge"', JSON.stringify(resolve("src/index.ts"))))];
    const tree = (body) => write("tree.xml", `<root BTCPP_format="4"><BehaviorTree>${body}</BehaviorTree></root>`);
    const out = vi.spyOn(process.stdout, "write").mockReturnValue(true);
    onTestFinished(() => out.mockRestore());
    const said = (command) => command().then(() => out.mock.lastCall[0]);
    const options = { plugin, leaves: [], models: [] };
    expect(await said(() => nodes({ ...options, palette: true }))).toMatch(
      /<Decorator ID="Cooldown".*<Control ID="Race"/s,
    );
    expect(await said(() => check([tree("<Race><Spin/></Race>")], options))).toContain("takes 2 or more children");
    const whole = tree("<Cooldown><Race><Spin/><Wait/></Race></Cooldown>");
    expect(await said(() => render(whole, options))).toMatch(/Cooldown.*Race.*Spin/s);
  });

  it("names every export and every member of the context, and has an example of each", () => {
    const source = (file) => readFileSync(`src/${file}.ts`, "utf8");
    const exported = [...source("node-api").matchAll(/\{([^}]*)\}/g)]
      .flatMap(([, names]) => names.match(/\w+/g))
      .filter((name) => name !== "type");
    const interfaces = ["node-context", "host", "define-parent", "action-client", "service-client"].flatMap((file) =>
      source(`nodes/${file}`).match(/^export interface (?!LeafHost)[^{]*\{\n[\s\S]*?^\}/gm),
    );
    const members = [...interfaces.join("\n").matchAll(/^ {2}(?:readonly )?([a-z]\w*)\??[:(<]/gm)].map(
      ([, name]) => name,
    );
    const code = page
      .replace(/```[\s\S]*?```/g, "")
      .match(/`[^`\n]+`/g)
      .join(" ");
    expect(members.length).toBeGreaterThan(50);
    const missingFrom = (text, names) => names.filter((name) => !new RegExp(`\\b${name}\\b`).test(text));
    expect(missingFrom(code, [...exported, ...members])).toEqual([]);
    // The fields of `robot` are parameters, which differ only in their names.
    const parameters = /interface RobotSettings[^}]*/.exec(source("nodes/host"))[0];
    const shown = examples.map(([, , example]) => example).join();
    expect(missingFrom(shown + parameters, [...Object.keys(api), ...members])).toEqual([]);
  });
});
