import { expect, it } from "vitest";
import { test } from "../../../src/cli/commands/test.js";
import { verify } from "../../../src/cli/commands/verify.js";
import { printed, scenarioFolder, searchHere } from "../support.js";

const { open, write } = scenarioFolder();
const THROWS_ONCE = `tree: <Fallback><Work/><Script code="x := missing"/></Fallback>
actions: { work: [{ outcome: aborted }, {}] }`;

it.each([
  {
    what: "a window that the scenario's own timeline makes",
    faults: 1,
    text: `tree: <Sequence><IsOk/><Fallback><Work/><Work server_name="back"/></Fallback></Sequence>
actions: { work: { duration: 10 }, back: { duration: 2 } }
topics: { ok: { message: { data: true } } }
timeline: [{ at: 4, topics: { ok: { message: { data: false } } } }, { at: 7, topics: { ok: { message: { data: true } } } }]
never: ["live('back') && !last('ok').data"]`,
  },
  { what: "an exception in any run but the last", faults: 0, text: `${THROWS_ONCE}\ntimeline: [{ at: 5, run: {} }]` },
  { what: "an exception that is expected", faults: 0, text: `${THROWS_ONCE}\nexpect: { state: error }` },
  {
    what: "a second run that starts with what the first has left",
    faults: 1,
    text: `tree: <Sequence><Work/><Script code="done := true"/></Sequence>
actions: { work: {} }
blackboard: { done: false }
anytime: [{ run: {} }]
never: ["live('work') && done"]`,
  },
])("verify finds $what", async ({ text, faults }) => {
  const found = await searchHere(await open(text), 2);
  expect([found.faults, found.violations.length]).toEqual([faults, 1]);
});

it("verify refuses a change to a key that nothing reads", async () => {
  const file = write(`tree: <Work _while="!estop"/>
actions: { work: {} }
blackboard: { estop: false }
anytime: [{ blackboard: { e_stop: true } }]`);
  await expect(verify([file], { faults: 1, budget: 60 })).rejects.toThrow(/:5:.*"e_stop".*did you mean "estop"/);
});

it("test fails on an exception in an earlier run, and counts the node that threw as run", async () => {
  const file = write(`${THROWS_ONCE}\ntimeline: [{ at: 5, run: {} }]\nexpect: { state: succeeded }`);
  const { code, text } = await printed(() => test([file], { coverage: true }));
  expect(code).toBe(1);
  expect(text).toContain("an earlier run ended in an error: Fallback/Script");
  expect(text).toMatch(/Script +never succeeded\n/);
});
