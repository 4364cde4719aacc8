import { z } from "zod";
import type { PortReader } from "../bound-ports.js";
import type { NodeManifest } from "../manifest.js";
import { input } from "../ports.js";
import type { Enums } from "../script/operators.js";
import { isFinished, type TickResult } from "../status.js";
import { ControlNode, type NodeSetup } from "../tree-node.js";
import { nearlyEqual, numberFromText } from "../values.js";

type Matcher = (a: string, b: string, enums: Enums) => boolean;

class Switch extends ControlNode {
  readonly #variable: PortReader<string | undefined>;
  readonly #cases: readonly PortReader<string | undefined>[];
  readonly #matches: Matcher;
  /** `running` is the position of the child that runs. */
  override readonly memory: { running: number | null } = { running: null };

  constructor(setup: NodeSetup, caseNames: readonly string[], matches: Matcher) {
    super(setup);
    this.#variable = setup.input("variable");
    this.#cases = caseNames.map((name) => setup.input(name));
    this.#matches = matches;
  }

  protected override onTick(): TickResult {
    const { memory } = this;
    this.requireChildCount();
    const pick = this.#position();
    if (memory.running !== null && memory.running !== pick) this.childAt(memory.running).reset();
    const result = this.childAt(pick).tick();
    memory.running = result === "RUNNING" ? pick : null;
    return isFinished(result) ? this.finish(result) : result;
  }

  protected override onHalt(): void {
    this.memory.running = null;
  }

  #position(): number {
    const variable = this.#variable.tryRead();
    if (variable === undefined) return this.#cases.length;
    let position = 0;
    for (const reader of this.#cases) {
      const text = reader.tryRead();
      if (text !== undefined && this.#matches(variable, text, this.slot.context.enums)) break;
      position++;
    }
    return position;
  }
}

/** Version 4's match: the same text, or the same number, which may be written as an enum name. */
export function sameValue(a: string, b: string, enums: Enums): boolean {
  if (a === b) return true;
  const x = enums.get(a) ?? numberFromText(a);
  const y = enums.get(b) ?? numberFromText(b);
  return x !== undefined && y !== undefined && nearlyEqual(x, y);
}

/** Switch2 to Switch6. */
export function switches(matches: Matcher): NodeManifest[] {
  return [2, 3, 4, 5, 6].map((count) => {
    const caseNames = Array.from({ length: count }, (_, index) => `case_${index + 1}`);
    const text = z.string().optional();
    const cases = caseNames.map((name, index) => [
      name,
      input(text.describe(`The value that picks child ${index + 1}`)),
    ]);
    return {
      id: `Switch${count}`,
      kind: "control",
      description: `Runs the child of the first of ${count} cases that matches, or else its last child.`,
      ports: { variable: input(text.describe("The value to match")), ...Object.fromEntries(cases) },
      childCount: { min: count + 1, max: count + 1 },
      create: (setup) => new Switch(setup, caseNames, matches),
    };
  });
}
