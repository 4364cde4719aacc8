import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { scenarioFolder, searchHere } from "../support.js";

const { open } = scenarioFolder();
const TICK_S = 0.02;
const PATIENTLY = { timeout: 120_000 };
const numRuns = Number(process.env.VERIFY_TREES ?? 0);

const msec = fc.constantFrom(20, 40, 70, 100);
const guard = fc.constantFrom(
  '<ScriptCondition code="a"/>',
  '<ScriptCondition code="!b"/>',
  '<ScriptCondition code="a || !b"/>',
  "<IsOk/>",
);
const { node } = fc.letrec((tie) => ({
  node: fc.oneof(
    { maxDepth: 3, depthSize: "large" },
    fc.oneof(
      fc.constantFrom("<Work/>", "<Ask/>"),
      msec.map((ms) => `<Sleep msec="${ms}"/>`),
    ),
    fc
      .tuple(fc.constantFrom("Sequence", "Fallback", "Parallel"), fc.oneof(guard, tie("node")), tie("node"))
      .map(([id, a, b]) => `<${id}>${a}${b}</${id}>`),
    fc
      .tuple(fc.constantFrom("ReactiveSequence", "ReactiveFallback"), guard, fc.option(msec), tie("node"))
      .map(([id, condition, ms, child]) => {
        const wanted = id === "ReactiveFallback" ? `<Inverter>${condition}</Inverter>` : condition;
        return `<${id}>${ms ? `<Debounce msec="${ms}">${wanted}</Debounce>` : wanted}${child}</${id}>`;
      }),
    fc
      .tuple(
        fc.constantFrom('Timeout msec="90"', 'Retry num_attempts="2" delay_msec="30"', "ForceSuccess"),
        tie("node"),
      )
      .map(([tag, child]) => `<${tag}>${child}</${tag.split(" ")[0]}>`),
  ),
}));
const trees = fc.tuple(node, node).map(([a, b]) => `<Sequence><ForceSuccess>${a}</ForceSuccess>${b}</Sequence>`);

const scenarioOf = (tree: string, faults: string) => `
tree: '${tree}'
blackboard: { a: true, b: false }
actions: { work: { duration: 0.12, cancel_after: 0.03 } }
services: { ask: { delay: 0.05 } }
topics: { ok: { message: { data: true }, rate: 25 } }
anytime: [{ blackboard: { a: false } }, { blackboard: { b: true } }]
faults: [${faults}]`;

const sequenceOf = (run) => run.witness.steps.map(({ what }) => what).join("\n");
/** Each node's failures and endings, which is what a rule about this run could tell. */
const resultOf = (run) =>
  JSON.stringify([
    run.status.state,
    run.witness.trees.map(({ seen }) => [...seen].map(([uid, all]) => [uid, [...all].sort()]).sort()),
  ]);
const ticksOf = (run) =>
  Array.from({ length: Math.round(run.seconds / TICK_S) + 1 }, (_, tick) => Number((tick * TICK_S).toFixed(2)));
const withChange = (scenario, change) => ({ ...scenario, timeline: [...(scenario.timeline ?? []), change] });

/** Every scenario with one fault more, at every tick. It shares no code with the search. */
function everyFault(scenario, run) {
  const script = (table, name, turn, patch) => {
    const [usual] = scenario[table][name];
    return { ...scenario, [table]: { [name]: [...new Array(turn).fill(usual), { ...usual, ...patch }, usual] } };
  };
  const usesTopic = run.endpoints.some(({ name }) => name === "/ok");
  const changes = [...scenario.anytime, ...(usesTopic ? [{ topics: { ok: null } }] : [])];
  return [
    ...ticksOf(run).flatMap((at) => changes.map((change) => withChange(scenario, { at, ...change }))),
    ...run.world.goals.flatMap((_, turn) => [
      script("actions", "work", turn, { reject: true }),
      ...[0, 0.02, 0.04, 0.06, 0.08, 0.1, 0.12].map((duration) =>
        script("actions", "work", turn, { duration, outcome: "aborted" }),
      ),
    ]),
    ...run.world.calls.map((_, turn) => script("services", "ask", turn, { delay: Infinity })),
  ];
}

describe("on random small trees, verify agrees with a search that tries every tick and skips none", () => {
  it("on every sequence of steps that one fault can cause", PATIENTLY, async () => {
    const property = fc.asyncProperty(trees, async (tree) => {
      const file = await open(scenarioOf(tree, "abort, reject, no_answer, silence"));
      const [scenario] = file.scenarios;
      const plain = file.play(scenario);
      const all = new Set([plain, ...everyFault(scenario, plain).map((each) => file.play(each))].map(sequenceOf));
      const found = new Set();
      await searchHere(file, 1, { onRun: (run) => found.add(sequenceOf(run)) });
      expect([...found].sort()).toEqual([...all].sort());
    });
    await fc.assert(property, { seed: 15, numRuns: numRuns || 12, endOnFailure: true });
  });

  it("on all that two changes can make each node do", PATIENTLY, async () => {
    const property = fc.asyncProperty(trees, async (tree) => {
      const file = await open(scenarioOf(tree, ""));
      const [scenario] = file.scenarios;
      const all = new Set([resultOf(file.play(scenario))]);
      for (const [first, second] of [scenario.anytime, scenario.anytime.toReversed()]) {
        for (const at of ticksOf(file.play(scenario))) {
          const once = withChange(scenario, { at, ...first });
          const run = file.play(once);
          all.add(resultOf(run));
          for (const later of ticksOf(run).filter((each) => each >= at))
            all.add(resultOf(file.play(withChange(once, { at: later, ...second }))));
        }
      }
      const found = new Set();
      await searchHere(file, 2, { onRun: (run) => found.add(resultOf(run)) });
      expect([...found].sort()).toEqual([...all].sort());
    });
    await fc.assert(property, { seed: 16, numRuns: numRuns || 6, endOnFailure: true });
  });
});

describe("a window of one tick is found", () => {
  const guarded = (guard: string, window: string) => `
tree: |
  <ReactiveFallback>
    <Sequence>${guard}<Script code="caught := open"/></Sequence>
    <Sequence><Sleep msec="7000"/><Script code="open := true"/>${window}<Script code="open := false"/><Sleep msec="7000"/></Sequence>
  </ReactiveFallback>
blackboard: { alarm: false, open: false }
actions: { work: { duration: 0 } }
topics: { ok: { message: { data: true }, rate: 50 } }
never: [caught]
`;
  const alarm = '<ScriptCondition code="alarm"/>';

  it.each([
    ["made by a timer", alarm, '<Sleep msec="10"/>', 7.02],
    ["made by a server", alarm, "<Work/>", 7.02],
    ["behind a Debounce", `<Debounce msec="2990">${alarm}</Debounce>`, '<Sleep msec="10"/>', 4.02],
  ])("%s", async (_, guard, window, at) => {
    const file = await open(`${guarded(guard, window)}faults: []\nanytime: [{ blackboard: { alarm: true } }]`);
    const { violations, runs } = await searchHere(file, 1);
    expect(violations).toMatchObject([{ rule: 0, faults: [{ changes: [{ at }] }] }]);
    expect(runs).toBeLessThan(60);
  });

  it("behind a max_age, and opened by an earlier fault", async () => {
    const text = guarded(
      '<Inverter><IsOk max_age="3"/></Inverter>',
      '<Fallback><ScriptCondition code="!rejected"/><Sleep msec="10"/></Fallback>',
    )
      .replace(
        '<Script code="open := true"/>',
        '<ForceSuccess><Work _onFailure="rejected := true"/></ForceSuccess><Script code="open := true"/>',
      )
      .replace("alarm: false", "rejected: false");
    const { violations } = await searchHere(await open(`${text}faults: [reject, silence]`), 2);
    expect(violations).toMatchObject([{ faults: [{ text: "work rejects this goal" }, { text: "ok falls silent" }] }]);
  });
});
