import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { openScenarioFile } from "../../../src/app/scenario-file.js";
import { test } from "../../../src/cli/commands/test.js";
import { verify } from "../../../src/cli/commands/verify.js";
import { judgeSearch, tellVerdict } from "../../../src/testing/verify/verdict.js";
import { printed, scenarioFolder, searchHere } from "../support.js";

const { folder, write, open } = scenarioFolder();
const inRepository = (path: string) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const GRIPPER = inRepository("test/fixtures/cases/verify/open-gripper.yaml");
const PATIENTLY = { timeout: 120_000 };

function cli(...args: string[]) {
  return spawnSync(process.execPath, ["--import", "tsx", inRepository("src/cli/main.ts"), ...args], {
    encoding: "utf8",
  });
}

async function told(text: string, faults: number, options?) {
  const file = await open(text);
  return tellVerdict(judgeSearch(file.scenarios[0], await searchHere(file, faults, options), file.play)).join("\n");
}

describe("verify", PATIENTLY, () => {
  it("finds the open gripper with one fault, and writes a test that fails", async () => {
    const [output, junit] = [join(folder, "found.yaml"), join(folder, "report.xml")];
    const { status, stdout } = cli("verify", GRIPPER, "-o", output, "--junit", junit);
    expect(stdout).toMatch(
      /with 1 fault.*! +10\.\d\d s +battery_state says.*goal dock_robot.*x .* the rule is broken/s,
    );
    expect(status).toBe(1);
    expect(readFileSync(junit, "utf8")).toContain('tests="1" failures="1"');
    expect(await printed(() => test([output], {}))).toMatchObject({
      code: 1,
      text: expect.stringContaining("broken at 10."),
    });
  });

  it("passes the mended tree with two", async () => {
    const mended = readFileSync(GRIPPER, "utf8")
      .replace("../leaves.yaml", JSON.stringify(inRepository("test/fixtures/cases/leaves.yaml")))
      .replace("<GoToDock/>", '<Grip width="0"/><GoToDock/>');
    writeFileSync(join(folder, "mended.yaml"), mended);
    const found = await searchHere(await openScenarioFile(join(folder, "mended.yaml")), 2);
    expect(found).toMatchObject({ violations: [], isComplete: true, faults: 2 });
  });

  it("says what a pass covers", async () => {
    const text = await told(
      `tree: <Fallback><Work/><Ask/><Sequence><Say/></Sequence></Fallback>\nactions: { work: {} }\nservices: { ask: {} }`,
      1,
    );
    expect(text).toMatch(
      /^\d+ runs tried, of at most 300 s, with up to 1 fault of: abort, reject, no_answer, silence.\nNever reached:\n {2}Fallback\/Sequence$/,
    );
  });

  it("names a rule that never had a value to judge", async () => {
    const text = await told(
      `tree: <Fallback><Work/><Say/></Fallback>\nactions: { work: {} }\nnever: ["last('speech').data == ''", "count('work') > 1"]`,
      0,
    );
    expect(text.match(/The rule ".*" proves nothing/g)).toEqual([
      `The rule "last('speech').data == ''" proves nothing`,
    ]);
  });

  it("reports an exception with no rule given", async () => {
    const text = await told(
      `tree: <Sequence><ForceSuccess><Work got="{n}"/></ForceSuccess><Script code="n += 1"/></Sequence>\nactions: { work: { result: { n: 1 } } }`,
      2,
    );
    expect(text).toMatch(/Never an exception. It happens with 1 fault.*an exception in Sequence\/Script: .*"n"/s);
  });

  it.each([
    ["late_accept", "live('work') && running('Sleep')", "takes 3 s to accept"],
    ["refuse_cancel", "{ when: live('work'), for: 5.5 }", "refuses to cancel"],
    ["dead_server", "code == 'SERVER_LOST'", "the server of work dies"],
    ["restart", "count('work') > 1", "the node is killed"],
  ])("tries %s only on request", async (kind, rule, story) => {
    const scenario =
      `tree: <Fallback><Timeout msec="5000"><Work error="{code}"/></Timeout><Sleep msec="3000"/></Fallback>
actions: { work: { duration: ${kind === "refuse_cancel" ? 9 : kind === "dead_server" ? 4 : 1} } }
never:\n  - ${rule}\n`.replace("5000", kind === "dead_server" ? "9000" : "5000");
    expect(await told(scenario, 1)).not.toContain("It happens");
    expect(await told(`${scenario}faults: [${kind}]`, 1)).toContain(story);
  });

  it("tells a server's change as it was written", async () => {
    const text = await told(
      `tree: <Sequence><Sleep msec="100"/><Work error="{code}"/></Sequence>\nactions: { work: {} }\nfaults: []
anytime: [{ actions: { work: { outcome: aborted } } }]\nnever: ["code == 'ABORTED'"]`,
      1,
    );
    expect(text).toContain('work answers from now on with {"outcome":"aborted"}');
  });

  it("does not call a search that ran out of time a pass", async () => {
    let checks = 0;
    const text = await told("tree: <Sequence><Work/><Work/><Work/></Sequence>\nactions: { work: {} }", 2, {
      isOutOfTime: () => ++checks > 3,
    });
    expect(text).toMatch(/The time ran out .* with 1 fault.*This is not a pass/);
  });

  it("gives up on a leaf that never returns, with exit code 2", () => {
    const plugin =
      'import { defineLeaf } from "bt-bridge";\nexport default defineLeaf({ id: "Hang", create: () => () => { for (;;); } });';
    writeFileSync(join(folder, "hang.mjs"), plugin);
    const { status, stdout } = cli(
      "verify",
      write("plugins: hang.mjs\ntree: <Fallback><Work/><Hang/></Fallback>\nactions: { work: {} }"),
      "--budget",
      "1",
    );
    expect({ status, stdout }).toEqual({ status: 2, stdout: expect.stringContaining("This is not a pass") });
  });

  it.each([
    ["never: [\"live('wrok')\"]", /test.yaml:4:9.*did you mean "work"/s],
    ["anytime: [{ topics: { okk: off } }]", /test.yaml:4:.*the tree does not use this name/s],
  ])("refuses %s, which would pass every run", async (line, message) => {
    await expect(
      verify([write(`tree: <Work/>\nactions: { work: {} }\n${line}`)], { faults: 1, budget: 9 }),
    ).rejects.toThrow(message);
  });
});

describe("test", () => {
  const SUITE = `
tree: <Fallback><Timeout msec="500"><Work name="a &lt;b&gt;"/></Timeout><Ask/><Say/></Fallback>
services: { ask: {} }
tests:
  - { name: quick & <sure>, actions: { work: { duration: 0.1 } }, expect: { state: succeeded } }
  - { actions: { work: {} }, expect: { state: failed } }
  - { actions: { work: {} } }`;

  it("shows what each node never did, in words and in colour", async () => {
    const output = join(folder, "coverage.svg");
    const { text } = await printed(() => test([write(SUITE)], { coverage: true, output }));
    expect(text).toMatch(
      /4 of 5 nodes ran.*Timeout +never halted\n +a <b> +never failed\n +Ask +never failed, halted\n +Say +never ran/s,
    );
    expect(readFileSync(output, "utf8")).toMatch(/fill="#f9d0cd".*never ran/);
    expect(readFileSync(output, "utf8")).toContain("a &lt;b&gt;");
  });

  it("writes a JUnit report", async () => {
    const junit = join(folder, "tests.xml");
    await printed(() => test([write(SUITE)], { junit }));
    const text = readFileSync(junit, "utf8");
    expect(text).toContain('<testsuites name="bt-bridge" tests="3" failures="1" errors="0" skipped="1">');
    expect(text).toContain('name="quick &amp; &lt;sure&gt;"></testcase>');
    expect(text).toMatch(/<failure message=".*test.yaml:7: state">.*expected &quot;failed&quot;/s);
  });
});
