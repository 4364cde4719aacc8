import { describe, expect, it } from "vitest";
import { readScenarioFile } from "../../src/app/scenario-file.js";
import { scenarioFolder } from "./support.js";

const { write } = scenarioFolder();
const MISSION = `
tree: <Sequence><Work name="Lift" n="3"/><Script code="up := true"/><Ask/><Say/><Timeout msec="500"><Work n="4"/></Timeout></Sequence>
actions: { work: { duration: 2, cancel_after: 1 } }
services: { ask: {} }
`;

async function judge(text: string) {
  const [test] = await readScenarioFile(write(MISSION + text));
  const { ok, notes } = test();
  return ok ? "ok" : notes[0].replace(/^.*?:(?=\d)/, "");
}

describe("expect.order", () => {
  it.each([
    ["goal work, end work, call ask, publish speech, goal work, cancel work, end work", "ok"],
    ["goal work, cancel /work", "ok"],
    ["call ask, goal work, publish speech", '6: order: there was no "publish speech" after "goal work"'],
    ["cancel work, cancel work", 'there was no "cancel work" after "cancel work"'],
    ["goal wrok", 'the tree does not use this name; did you mean "work"'],
    ["call work", "the tree does not use this name"],
  ])("[%s]", async (order, verdict) => {
    expect(await judge(`expect: { order: [${order}] }`)).toContain(verdict);
  });

  it("refuses an event of another kind", async () => {
    await expect(judge("expect: { order: [send work] }")).rejects.toThrow(
      /:6:19.*write goal, cancel, end, call, publish/s,
    );
  });
});

describe("never", () => {
  it.each([
    ["live('work') && running('Ask')", "ok"],
    ["count('work') > 2", "ok"],
    ["up && running('Lift')", "ok"],
    ["running('Lift') && live('work')", "broken at 0.00 s"],
    ["last('work').n == 4", `broken at 2.04 s. last('work') is {"n":4}`],
    ["count('ask') == 1 && count('speech') == 0", "broken at 2.02 s"],
    ["last('speech').data == 'hello' && up", "up is 1"],
    // The leaf has been halted, and its server is still stopping.
    ["live('work') && !running('Work')", "broken at 2.5"],
    ["last('work').m == 4", `cannot be worked out at 0.00 s: last('work') has no field "m": it has n`],
    ["live('wrok')", 'did you mean "work"'],
    ["live('ask')", "the tree does not use this name"],
    ["running('Lfit')", 'did you mean "Lift"'],
    ["upp", 'the root blackboard has no key "upp"'],
  ])("%s", async (rule, verdict) => {
    expect(await judge(`never: ["${rule}"]`)).toContain(verdict);
  });

  it.each([
    [1.9, "never hang: broken at 1.90 s. For 1.9 s, live('work') is true"],
    [2.1, "ok"],
  ])("for %d s counts without a break", async (seconds, verdict) => {
    expect(await judge(`never: [{ name: hang, when: live('work'), for: ${seconds} }]`)).toContain(verdict);
  });

  it.each([
    ["", "broken at 32.0"],
    ["run_for: 20", "ok"],
    ["timeline: [{ at: 9, blackboard: { up: false } }]", "ok"],
  ])("goes on counting once the run has ended: %s", async (more, verdict) => {
    expect(await judge(`never: [{ when: up, for: 30 }]\n${more}`)).toContain(verdict);
  });

  it("shows the log up to the break, and not what came long after it", async () => {
    const [test] = await readScenarioFile(write(`${MISSION}never: [up]`));
    expect(test().notes.at(-1)).toContain("Run 1 started");
  });

  it.each([
    ["up = 1", "a rule cannot assign"],
    ["up and live('work')", "write && for and"],
    ["live(work)", "put it in single quotes"],
    ["live('a b')", "is not a ROS name"],
    ["live('work') &&", "expected a value"],
  ])("refuses %s at its line", async (rule, message) => {
    await expect(judge(`never: ["${rule}"]`)).rejects.toThrow(new RegExp(`test.yaml:6:.*${message}`, "s"));
  });
});
