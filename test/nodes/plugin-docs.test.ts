import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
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

describe("docs/plugins.md", { timeout: 60_000 }, () => {
  it("has examples that pass their scenarios", () => {
    expect(examples.length).toBe(pages.match(/```js/g).length);
    const { status, stdout, stderr } = cli("test", ...scenarios);
    expect(status, stdout + stderr).toBe(0);
  });

  it("has a decorator and a control that are listed, checked and drawn", () => {
    const plugin = ["--plugin", join(folder, "parents.mjs")];
    const tree = (body) => write("tree.xml", `<root BTCPP_format="4"><BehaviorTree>${body}</BehaviorTree></root>`);
    expect(cli("nodes", "--palette", ...plugin).stdout).toMatch(/<Decorator ID="Cooldown"[\s\S]*<Control ID="Race"/);
    expect(cli("check", tree("<Race><Spin/></Race>"), ...plugin).stdout).toContain("takes 2 or more children");
    const drawn = cli("render", tree("<Cooldown><Race><Spin/><Wait/></Race></Cooldown>"), ...plugin);
    expect(drawn.stdout).toMatch(/Cooldown[\s\S]*Race[\s\S]*Spin/);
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
