/** The trees that the engine benchmark ticks. Every leaf is built into both engines, so the work is the same. */

export function document(body: string, otherTrees = ""): string {
  return `<root BTCPP_format="4" main_tree_to_execute="Main">\n<BehaviorTree ID="Main">\n${body}\n</BehaviorTree>\n${otherTrees}</root>`;
}

function lines(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join("\n");
}

const OK = "<AlwaysSuccess/>";
const TEN_NODES = `<Sequence>${OK}<Fallback><AlwaysFailure/><Inverter>${OK}</Inverter>${OK}</Fallback>${OK}${OK}${OK}</Sequence>`;

/** `size` nodes, a multiple of 1,000, every one of which is ticked on every tick. */
export function instantTree(size: number): string {
  const group = `<Sequence>\n${lines(11, () => TEN_NODES)}\n</Sequence>`;
  const thousand = `<Sequence>\n${lines(9, () => group)}\n</Sequence>`;
  if (size === 1000) return document(thousand);
  // The root takes the place of one leaf.
  return document(`<Sequence>\n${lines(size / 1000, () => thousand).replace(OK, "")}\n</Sequence>`);
}

/** Five checks guard one long action, as in a robot that is driving and has no news. */
export const quietTree = document(
  `<ReactiveFallback><ScriptCondition code="a == 0"/><ReactiveSequence>
${lines(4, (index) => `<ScriptCondition code="v${index} &gt; 0"/>`)}
<RetryUntilSuccessful num_attempts="3"><Fallback><AlwaysFailure/><Sleep msec="3600000"/></Fallback></RetryUntilSuccessful>
</ReactiveSequence></ReactiveFallback>`,
);

/** A hundred conditions, each of which reads its own key. */
export const reactiveTree = document(
  `<ReactiveSequence>\n${lines(100, (index) => `<ScriptCondition code="v${index} &gt; 0"/>`)}\n</ReactiveSequence>`,
);

/** Fifty nodes of arithmetic, comparisons, text, guards and post scripts. */
export const scriptTree = document(
  `<Sequence>\n${lines(
    10,
    (index) => `<Script code="a += 1; b := v${index} + 3 * a; a = a &gt; 88 ? 1 : a"/>
<Script code="r := (b - a) / 8 + r * 0.25"/>
<ScriptCondition code="mode == 'drive' &amp;&amp; a &lt;= b &amp;&amp; r &lt; 500"/>
<AlwaysSuccess _skipIf="b &lt; 0" _onSuccess="c = c &gt; 40 ? 1 : c + 1"/>
<Script code="label := mode + '-on'"/>`,
  )}\n</Sequence>`,
);

/** What the blackboard holds before any of these trees is loaded. */
export const startValues: Record<string, number | string> = {
  ...Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`v${index}`, index + 1])),
  ...{ a: 1, b: 1, c: 1, r: 0.5, mode: "drive" },
};
