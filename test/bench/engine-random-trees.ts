import fc from "fast-check";
import { document } from "./engine-trees.js";

/** Seeded random cases, in the format of `bt-bridge test`, made of what BehaviorTree.CPP 4.8 and 4.10 agree on. */
export function randomCases(seed: number, count: number): object[] {
  return fc.sample(testCase, { seed, numRuns: count }).map((each, index) => ({ name: `${seed}-${index}`, ...each }));
}

const key = fc.constantFrom("a", "b", "c", "@a");
const small = fc.integer({ min: 0, max: 3 });
const spaced = (...parts: fc.Arbitrary<unknown>[]) => fc.tuple(...parts).map((texts) => texts.join(" "));
const oneOf = (options: string) => fc.constantFrom(...options.split(" "));
const bracketed = (inner: fc.Arbitrary<string>) => inner.map((text) => `(${text})`);

const term = fc.oneof(key, small);
const comparison = spaced(term, oneOf("== != &lt; &gt; &lt;= &gt;="), term);
const condition = fc.oneof(comparison, spaced(bracketed(comparison), oneOf("&amp;&amp; ||"), bracketed(comparison)));
const value = fc.oneof(
  term,
  // Without the brackets, 4.8 reads `a - b + c` as `a - (b + c)`.
  spaced(bracketed(spaced(term, oneOf("+ -"), term)), oneOf("* + -"), small),
  spaced(bracketed(condition), oneOf("?"), term, oneOf(":"), term),
  spaced(term, oneOf("&amp; | ^"), small),
);
const assignment = fc.oneof(spaced(key, oneOf(":= ="), value), spaced(key, oneOf("+= -="), small));

const attribute = (name: fc.Arbitrary<string>, text: fc.Arbitrary<unknown>) =>
  fc.tuple(name, text).map(([n, t]) => ` ${n}="${t}"`);
const sometimes = (text: fc.Arbitrary<string>) => fc.oneof({ arbitrary: fc.constant(""), weight: 5 }, text);
const hooks = spaced(
  sometimes(attribute(oneOf("_skipIf _failureIf _successIf _while"), condition)),
  sometimes(attribute(oneOf("_onSuccess _onFailure _post _onHalted"), assignment)),
);
const port = (id: string, name: string, text: fc.Arbitrary<unknown>) => spaced(oneOf(id), attribute(oneOf(name), text));

function element(opening: fc.Arbitrary<string>, children: fc.Arbitrary<string[]> = fc.constant([])) {
  return fc.tuple(opening, hooks, children).map(([o, h, c]) => `<${o}${h}>${c.join("")}</${o.split(" ")[0]}>`);
}

const LEAF_IDS = ["A", "B", "C", "D"];
const instantLeaf = fc.oneof(
  element(oneOf("AlwaysSuccess AlwaysFailure")),
  element(port("Script", "code", assignment)),
  element(port("ScriptCondition", "code", condition)),
  element(port("WasEntryUpdated", "entry", key)),
);
const leaf = fc.oneof(
  { arbitrary: element(fc.constantFrom(...LEAF_IDS)), weight: 6 },
  { arbitrary: instantLeaf, weight: 4 },
  // In 4.8 these two do not pass a halt on to a running child.
  element(port("SkipUnlessUpdated WaitValueUpdate", "entry", key), fc.tuple(instantLeaf)),
);
const threshold = fc.integer({ min: -2, max: 2 });

function node(depth: number, bottom: fc.Arbitrary<string>): fc.Arbitrary<string> {
  if (depth === 0) return bottom;
  const child = node(depth - 1, bottom);
  const children = (minLength: number, maxLength = minLength) => fc.array(child, { minLength, maxLength });
  const ordered = oneOf("Sequence Fallback ReactiveSequence ReactiveFallback SequenceWithMemory AsyncFallback");
  const decorator = fc.oneof(
    oneOf("Inverter ForceSuccess ForceFailure KeepRunningUntilFailure"),
    port("Repeat", "num_cycles", small),
    port("RetryUntilSuccessful", "num_attempts", small),
    port("RunOnce", "then_skip", fc.boolean()),
    spaced(port("Precondition", "if", condition), attribute(oneOf("else"), oneOf("FAILURE SUCCESS RUNNING SKIPPED"))),
  );
  const parallel = fc.oneof(
    spaced(port("Parallel", "success_count", threshold), attribute(oneOf("failure_count"), threshold)),
    port("ParallelAll", "max_failures", threshold),
  );
  return fc.oneof(
    bottom,
    { arbitrary: element(ordered, children(1, 3)), weight: 4 },
    { arbitrary: element(decorator, children(1)), weight: 4 },
    element(oneOf("AsyncSequence IfThenElse WhileDoElse"), children(2, 3)),
    element(parallel, children(2, 3)),
    element(
      port("Switch2", "variable", oneOf("{mode}")).map((text) => `${text} case_1="x" case_2="y"`),
      children(3),
    ),
  );
}

const remapping = fc.constantFrom('_autoremap="true"', '_autoremap="true" a="{b}"', 'a="{c}" b="{=}" c="{a}" mode="x"');
const call = element(spaced(port("SubTree", "ID", oneOf("Inner")), remapping));
const results = (options: string) => fc.array(oneOf(options), { minLength: 1, maxLength: 5 });
const scripted = fc.oneof(
  { arbitrary: fc.record({ kind: oneOf("action"), returns: results("SUCCESS FAILURE RUNNING") }), weight: 3 },
  fc.record({ kind: oneOf("condition"), returns: results("SUCCESS FAILURE") }),
);
const main = node(4, fc.oneof({ arbitrary: leaf, weight: 8 }, call));

function casesOf(tick: string, body: fc.Arbitrary<string>) {
  const step = fc.oneof(
    { arbitrary: oneOf(tick), weight: 8 },
    oneOf("halt"),
    fc.record({ set: fc.oneof(fc.record({ b: small }), fc.record({ mode: oneOf("x y z") })) }),
  );
  return fc.record({
    xml: fc
      .tuple(body, node(2, leaf))
      .map(([outer, inner]) => document(outer, `<BehaviorTree ID="Inner">${inner}</BehaviorTree>`)),
    leaves: fc.record(Object.fromEntries(LEAF_IDS.map((id) => [id, scripted]))),
    blackboard: fc.record({ a: small, b: small, c: small, mode: oneOf("x y z"), passes: fc.constant(0) }),
    steps: fc.array(step, { minLength: 6, maxLength: 14 }),
  });
}

// BehaviorTree.CPP puts no limit on wake-ups, so a tree that might yield for ever is given one.
const limited = main.map(
  (body) => `<ReactiveSequence><ScriptCondition code="passes += 1; passes &lt; 90"/>${body}</ReactiveSequence>`,
);
const testCase = fc.oneof({ arbitrary: casesOf("tick", main), weight: 3 }, casesOf("tick_once", limited));
