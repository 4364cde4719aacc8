import { expect, it } from "vitest";
import { loadSpec } from "../../src/check/load-spec.js";
import { Blackboard } from "../../src/engine/blackboard.js";
import { buildTree } from "../../src/engine/build-tree.js";
import { Clock } from "../../src/engine/clock.js";
import type { NodeManifest } from "../../src/engine/manifest.js";
import { TickError } from "../../src/engine/tick-error.js";
import type { TreeFormat } from "../../src/engine/tree-spec.js";
import type { ScriptedLeaf } from "../../src/testing/cases.js";
import { scriptedLeaf } from "../../src/testing/scripted-leaf.js";

const RESULTS = { S: "SUCCESS", F: "FAILURE", R: "RUNNING" } as const;

interface Options {
  /** Such as `A=FS B=R`: one letter for each run of that leaf, starting again at the end. The default is S. */
  readonly leaves?: string;
  readonly format?: TreeFormat;
  readonly manifests?: readonly NodeManifest[];
  readonly blackboard?: Blackboard;
}

/**
 * Builds a tree over scripted doubles: the actions A to D, the conditions X and Y, `Show`, which logs its port `x`,
 * and `Put`, which writes 7 to its port `x`. The first element is the main tree; BehaviorTree elements may follow it.
 */
export function scriptedTree(xml: string, options: Options = {}) {
  const { leaves = "", format = 4, blackboard = new Blackboard() } = options;
  const events: string[] = [];
  const leaf = (id: string, kind: ScriptedLeaf["kind"], ports: Partial<ScriptedLeaf> = {}) => {
    const letters = leaves.match(new RegExp(`${id}=(\\w+)`))?.[1] ?? "S";
    const returns = [...letters].map((letter) => RESULTS[letter as keyof typeof RESULTS]);
    return scriptedLeaf(id, { kind, returns, inputs: [], outputs: new Map(), ...ports }, (event) => events.push(event));
  };
  const manifests = [
    ...[..."ABCD"].map((id) => leaf(id, "action")),
    ...[..."XY"].map((id) => leaf(id, "condition")),
    leaf("Show", "action", { inputs: ["x"] }),
    leaf("Put", "action", { outputs: new Map([["x", 7]]) }),
    ...(options.manifests ?? []),
  ];
  const [main, ...others] = xml.split(/(?=<BehaviorTree |<TreeNodesModel)/);
  const text = `<root main_tree_to_execute="Main"><BehaviorTree ID="Main">${main}</BehaviorTree>${others.join("")}</root>`;
  const { spec, diagnostics } = loadSpec(text, { format, models: manifests, warnings: false });
  if (!spec) throw new Error(diagnostics[0]?.message);
  const clock = new Clock();
  return { tree: buildTree(spec, { treeId: "Main", manifests, blackboard, clock }), clock, blackboard, events };
}

/**
 * Takes steps and tells what happened.
 * Steps: `t` ticks, `w` ticks with wake-ups, `h` halts, `+50` waits 50 ms, `k=5` writes JSON, `?k` shows a key.
 * The trace: `A:F` is a leaf's result, `A:halt` its halt, `>R` the root's result (`>-` for SKIPPED), `>!` an error.
 */
export function trace(xml: string, steps: string, options: Options = {}): string {
  const { tree, clock, blackboard, events } = scriptedTree(xml, options);
  try {
    for (const step of steps.split(" ")) {
      const [key = "", json] = step.split(/=(.*)/);
      if (json !== undefined) blackboard.set(key, JSON.parse(json));
      else if (step === "h") tree.halt();
      else if (step.startsWith("+")) clock.advance(Number(step));
      else if (step.startsWith("?")) events.push(`${step.slice(1)}=${JSON.stringify(blackboard.get(step.slice(1)))}`);
      else events.push(`>${step === "w" ? tree.tickWithWakeUps() : tree.tick()}`);
    }
  } catch (error) {
    if (!(error instanceof TickError)) throw error;
    events.push(">!");
  }
  return events
    .filter((event) => !/^(Show|Put):/.test(event))
    .join(" ")
    .replaceAll("Show.", "")
    .replaceAll("SKIPPED", "-")
    .replace(/SUCCESS|FAILURE|RUNNING/g, (result) => result.charAt(0));
}

/** One test for each row, all on the same tree. */
export function rules(xml: string, rows: [rule: string, leaves: string, steps: string, trace: string][], format?: 3) {
  it.each(rows)("%s", (_rule, leaves, steps, expected) => {
    expect(trace(xml, steps, { leaves, format })).toBe(expected);
  });
}
