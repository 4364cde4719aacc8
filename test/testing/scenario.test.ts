import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { readText, shippedFile } from "../../src/app/files.js";
import { readScenarioFile } from "../../src/app/scenario-file.js";
import { scenarioFolder } from "./support.js";

const { write } = scenarioFolder();

async function run(text) {
  return (await readScenarioFile(write(text))).map((scenario) => scenario());
}

describe.each(readdirSync(shippedFile("trees")))("the shipped tree %s", (tree) => {
  it("passes its scenarios", { timeout: 30_000 }, async () => {
    const scenarios = await readScenarioFile(shippedFile(`tests/${tree.replace(".xml", ".yaml")}`));
    expect(scenarios.map((scenario) => scenario()).filter(({ ok }) => !ok)).toEqual([]);
  });
});

it("passes the scenarios that the manual shows", async () => {
  const page = readText(fileURLToPath(new URL("../../docs/testing.md", import.meta.url)));
  expect(await run(/```yaml\n(.*?)```/s.exec(page)[1])).toMatchObject([{ ok: true }, { ok: true }]);
});

describe("a scenario", () => {
  const work = "tree: <Work got='{got}'/>\nactions: { work: { result: { n: 7 } } }\n";

  it.each([
    ["timeline: [{ at: 50, pause: true }]", "test.yaml:5: the test was over at 1.02 s, before this change"],
    ["timeline: [{ at: 50, restart: true }]", "test.yaml:5: the test was over"],
    ["timeline: [{ at: 50, stop: true }]", undefined],
    ["timeline: [{ at: 0.5, pause: true }, { at: 2, resume: true }]", undefined],
  ])("fails if its pause or restart never comes: %s", async (timeline, note) => {
    const [{ notes }] = await run(`${work}expect: { state: succeeded }\n${timeline}`);
    expect(notes[0]).toEqual(note && expect.stringContaining(note));
  });

  it.each([
    "state: failed",
    "reason: ABORTED",
    "failures: [Work ABORTED]",
    "seconds: { max: 0.5 }",
    "outcomes: { work: [] }",
    "goals: { work: 2 }",
    "goals: { work: [{ n: 2 }] }",
    "goals: { work: [{ m: 1 }] }",
    "cancels: { work: { min: 1 } }",
    "blackboard: { got: '7' }",
    "blackboard: { got: null }",
    "blackboard: { got: {} }",
  ])("fails if %s does not hold", async (expectation) => {
    expect(await run(`${work}expect: { ${expectation} }`)).toMatchObject([{ ok: false }]);
  });

  it("has the robot's RoundRobin, which wraps around", async () => {
    const tree = '<Repeat num_cycles="3"><RoundRobin><Work n="1"/><Work n="2"/></RoundRobin></Repeat>';
    const expectation = "{ state: succeeded, goals: { work: [{ n: 1 }, { n: 2 }, { n: 1 }] } }";
    expect(await run(`tree: ${tree}\nactions: { work: {} }\nexpect: ${expectation}`)).toMatchObject([{ ok: true }]);
  });

  it("prints what was expected beside what happened, with the line and the node's log", async () => {
    const [{ notes }] = await run(`${work}expect:\n  state: succeeded\n  outcomes: { work: [canceled] }`);
    expect(notes[0]).toMatch(/test.yaml:6: outcomes work\n +expected \["canceled"\]\n +got +\["succeeded"\]$/);
    expect(notes.at(-1)).toMatch(/1\.\d+ s {2}Run 1 succeeded/);
  });

  it("does not let a misspelt name pass for silence", async () => {
    const [{ ok, notes }] = await run(`${work}expect: { goals: { wrok: 0 } }`);
    expect([ok, notes[0]]).toEqual([false, expect.stringContaining('did you mean "work"?')]);
  });

  it.each([
    ["tests: [{ actions: { wrok: { outcome: aborted } } }]", "test.yaml:5: actions wrok"],
    ["tests: [{ timeline: [{ at: 0.5, actions: { wrok: off } }] }]", "test.yaml:5: actions wrok"],
    ["timeline: [{ at: 0.5, services: { work: off } }]", "test.yaml:5: services work"],
  ])("does not pass without the fault that %s was meant to play", async (script, said) => {
    const [{ ok, notes }] = await run(`${work}expect: { state: succeeded }\n${script}`);
    expect([ok, notes[0]]).toEqual([false, expect.stringContaining(`${said}: the tree does not use this name`)]);
  });

  it("lets a test leave a script at the top of the file unused", async () => {
    expect(await run(`${work}tests: [{ tree: <AlwaysSuccess/>, expect: { seconds: 0 } }]`)).toMatchObject([
      { ok: true },
    ]);
  });

  it.each([
    ["goals: { work: 0 }", false],
    ["goals: { work: 0 }, state: error", true],
  ])("whose run ends in an exception, and that expects %s, passes: %s", async (expectation, ok) => {
    const tree = "tree: <Sequence><Script code='a := unset + 1'/><Work/></Sequence>";
    expect(await run(`${tree}\nexpect: { ${expectation} }`)).toMatchObject([{ ok }]);
  });

  it("fails if the node shuts down, whatever it expects", async () => {
    const [{ ok, notes }] = await run("tree: navigate.xml\ntopics: { /tf: {} }\nexpect: { goals: { follow_path: 0 } }");
    expect([ok, notes[0]]).toEqual([false, expect.stringContaining("The node shut down")]);
  });

  it.each([
    ["{}", 2],
    ["{ twist: { twist: { linear: { x: 0.5 } } } }", 5],
  ])("reads the odometry %s, with the rest of its fields as 0", async (message, calls) => {
    const gate = "tree: <PipelineSequence><SpeedController><Ask/></SpeedController><Work/></PipelineSequence>";
    const world = `topics: { odom: { message: ${message} } }\nservices: { ask: {} }\nactions: { work: { duration: 4.5 } }`;
    expect(await run(`${gate}\n${world}\nexpect: { calls: { ask: ${calls} } }`)).toMatchObject([{ notes: [] }]);
  });

  it("records what happened if it expects nothing, in a form that then passes", async () => {
    const [{ ok, actual }] = await run(work);
    expect([ok, actual]).toMatchObject([null, { outcomes: { work: ["succeeded"] }, blackboard: { got: 7 } }]);
    expect(await run(`${work}expect: ${JSON.stringify(actual)}`)).toMatchObject([{ ok: true }]);
  });

  it("kills and restarts servers, answers calls in turn, and writes keys on the way", async () => {
    const results = await run(`
tests:
  - tree: <Retry num_attempts="2"><Work n="{n}"/></Retry>
    blackboard: { n: 1 }
    actions: { work: { duration: 5 } }
    timeline:
      - { at: 1, actions: { work: off }, blackboard: { n: 2 } }
      - { at: 2, actions: { work: {} } }
    expect: { state: succeeded, outcomes: { work: [lost, succeeded] }, goals: { work: [{ n: 1 }, { n: 2 }] } }
  - tree: <Retry num_attempts="5"><Ask/></Retry>
    services: { ask: [{ response: { success: false } }, { response: { success: true } }] }
    expect: { state: succeeded, calls: { ask: 2 } }
  - tree: navigate.xml
    blackboard: { goal: "1;1" }
    expect: { failures: [NavigateDirect NO_POSE, NavigateDetour SERVER_ABSENT, WaitAndRetry SERVER_ABSENT] }`);
    expect(results.map(({ notes }) => notes)).toEqual([[], [], []]);
  });

  it("has every mistake in its file named, with the line and a fix", async () => {
    const text = `\
tree: <Work/>
actions:
  work: { duraton: 2, outcome: abort }
  other: [{ accept_after: 3s }]
  not a name: {}
topics:
  scan:
expect: { stat: failed }`;
    const { message } = await run(text).catch((error) => error);
    expect(message.match(/test.yaml:\d+:\d+/g).map((place) => place.slice(10))).toEqual([
      "4:11",
      "4:32",
      "5:27",
      "6:3",
      "8:8",
      "9:11",
    ]);
    for (const name of ["duration", "state"]) expect(message).toContain(`did you mean "${name}"?`);
  });

  it.each([
    ["tests: [{ name: a }]", '"tree" is missing'],
    ["tree: <Wrok/>", 'did you mean "Work"'],
    ["tree: nowhere.xml", "test.yaml:2:7"],
    ["tree: <Work/>\nexpect: {}", "expect something"],
  ])("refuses %j", async (text, said) => {
    await expect(run(text)).rejects.toThrow(said);
  });
});
