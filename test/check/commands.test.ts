import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it, vi } from "vitest";
import { check } from "../../src/cli/commands/check.js";
import { nodes } from "../../src/cli/commands/nodes.js";
import { render } from "../../src/cli/commands/render.js";
import { documentOf, tree } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "my trees "));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name: string, content: string | Buffer) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

async function outputOf(command: () => Promise<number>) {
  const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
  try {
    const code = await command();
    const [stdout = "", stderr = ""] = spies.map((spy) => spy.mock.calls.map(([text]) => text).join(""));
    return { code, stdout, stderr };
  } finally {
    vi.restoreAllMocks();
  }
}

const GOOD = saved("good.xml", documentOf('<NavigateDirect name="größe" goal="{goal}"/>'));
const BAD = saved("bad.xml", documentOf("<Beep/>"));
const LIBRARY = `<root BTCPP_format="4">${tree("Low", "<Beep/>")}${tree("High", '<SubTree ID="Low"/>')}</root>`;

describe("check", () => {
  it("takes a tree's ports from the Groot2 project beside it", async () => {
    const file = saved("nap.xml", `<root BTCPP_format="4">${tree("Nap", '<Sleep msec="{length}"/>')}</root>`);
    expect((await outputOf(() => check([file], {}))).stdout).toContain("unwritten-key");
    const model = '<TreeNodesModel><SubTree ID="Nap"><input_port name="length"/></SubTree></TreeNodesModel>';
    saved("all.btproj", `<root BTCPP_format="4"><include path="nap.xml"/>${model}</root>`);
    expect((await outputOf(() => check([file], {}))).stdout).toContain("no errors, no warnings");
  });

  it("takes enums and initial values from a parameter file", async () => {
    const file = saved("modes.xml", documentOf('<Sleep msec="LONG" _skipIf="mode == PARKED"/>'));
    const values = "    enums: { PARKED: 0, LONG: 900 }\n    blackboard.mode: 1\n";
    const paramsFile = [saved("robot.yaml", `/**:\n  ros__parameters:\n${values}`)];
    expect((await outputOf(() => check([file], {}))).code).toBe(1);
    expect((await outputOf(() => check([file], { paramsFile }))).stdout).toContain("no errors, no warnings");
    await expect(check([file], { paramsFile: [saved("flat.yaml", values)] })).rejects.toThrow("ros__parameters");
  });

  it("passes a good file, and one with only warnings", async () => {
    expect(await outputOf(() => check([GOOD], {}))).toMatchObject({
      code: 0,
      stdout: "Checked 1 file: no errors, no warnings.\n",
    });
    const warned = saved("warned.xml", documentOf('<Sleep msec="{t}"/>'));
    expect(await outputOf(() => check([warned], {}))).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("1 warning."),
    });
  });

  it("prints JSON, with a mistake in an included file once", async () => {
    const project = saved("all.btproj", '<root BTCPP_format="4"><include path="bad.xml"/></root>');
    const { code, stdout } = await outputOf(() => check([GOOD, BAD, project], { json: true }));
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toEqual([
      {
        file: BAD,
        line: 2,
        column: 1,
        severity: "error",
        code: "unknown-node",
        message: expect.stringContaining("Beep"),
      },
    ]);
  });

  it("takes nodes from a palette", async () => {
    const palette = saved("palette.xml", '<root><TreeNodesModel><Action ID="Beep"/></TreeNodesModel></root>');
    expect((await outputOf(() => check([BAD], { models: [palette] }))).code).toBe(0);
    expect((await outputOf(() => check([GOOD], { models: [GOOD] }))).stdout).toContain("no-models");
  });

  it.each(["utf16le", "latin1"] as const)(
    "says to save %s as UTF-8, and goes on to the next file",
    async (encoding) => {
      const text = (encoding === "utf16le" ? "\ufeff" : "") + readFileSync(GOOD, "utf8");
      const { code, stdout } = await outputOf(() => check([saved("saved.xml", Buffer.from(text, encoding)), BAD], {}));
      expect(code).toBe(2);
      expect(stdout).toMatch(/UTF-8[\s\S]*unknown-node/);
    },
  );
});

describe("render", () => {
  it("draws the top tree of a file that names none, unknown nodes included", async () => {
    const file = saved("library.xml", LIBRARY);
    expect(await outputOf(() => render(file, {}))).toEqual({ code: 0, stdout: "SubTree Low\n└─ Beep\n", stderr: "" });
    expect((await outputOf(() => render(file, { tree: "Low" }))).stdout).toBe("Beep\n");
  });

  it("writes an SVG, and never over a file of another kind", async () => {
    const output = join(folder, "good.svg");
    expect(await render(GOOD, { output })).toBe(0);
    expect(readFileSync(output, "utf8")).toMatch(/^<svg [\s\S]*größe/);
    await expect(render(GOOD, { output: GOOD })).rejects.toThrow("must end in .svg");
  });

  it("refuses a tree that contains itself", async () => {
    const output = join(folder, "circle.svg");
    const result = await outputOf(() => render(saved("circle.xml", documentOf('<SubTree ID="Main"/>')), { output }));
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("circular-subtree") });
    expect(existsSync(output)).toBe(false);
  });
});

it("nodes writes a palette that check accepts", async () => {
  const { stdout } = await outputOf(() => nodes({ palette: true }));
  expect(stdout).toContain('<Action ID="NavigateDirect">');
  expect((await outputOf(() => check([saved("ours.xml", stdout)], {}))).stdout).toContain("no errors, no warnings");
});
