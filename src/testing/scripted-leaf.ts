import { z } from "zod";
import type { NodeManifest } from "../engine/manifest.js";
import { inout, input, output } from "../engine/ports.js";
import type { TickResult } from "../engine/status.js";
import { ActionNode, ConditionNode, type NodeSetup } from "../engine/tree-node.js";
import { asPlainNumber } from "../engine/values.js";
import type { ScriptedLeaf } from "./cases.js";

type Log = (event: string) => void;

const anything = z.unknown().optional();
const PORTS = { input: input(anything), output: output(anything), inout: inout(anything) };

/** A stand-in for a real leaf. It logs its inputs, writes fixed outputs and returns the next of a list of results. */
export function scriptedLeaf(id: string, leaf: ScriptedLeaf, log: Log): NodeManifest {
  const ports = [
    ...leaf.inputs.map((name) => [name, PORTS.input]),
    ...[...leaf.outputs.keys()].map((name) => [name, leaf.inputs.includes(name) ? PORTS.inout : PORTS.output]),
  ];
  return {
    id,
    kind: leaf.kind,
    description: "A scripted leaf.",
    ports: Object.fromEntries(ports),
    create: (setup) => {
      const run = bindScript(setup, leaf, log);
      return leaf.kind === "action" ? new ScriptedAction(setup, run, log) : new ScriptedCondition(setup, run);
    },
  };
}

function bindScript(setup: NodeSetup, leaf: ScriptedLeaf, log: Log): () => TickResult {
  const { id } = setup.spec;
  const inputs = leaf.inputs.map((name) => ({ name, reader: setup.input(name) }));
  const outputs = [...leaf.outputs].map(([name, value]) => ({ value, writer: setup.output(name) }));
  let runs = 0;
  return () => {
    for (const { name, reader } of inputs) log(`${id}.${name}=${JSON.stringify(asPlainNumber(reader.read()) ?? null)}`);
    for (const { value, writer } of outputs) writer.write(value);
    const result = leaf.returns[runs++ % leaf.returns.length] as TickResult;
    log(`${id}:${result}`);
    return result;
  };
}

class ScriptedAction extends ActionNode {
  constructor(
    setup: NodeSetup,
    protected override readonly onTick: () => TickResult,
    private readonly log: Log,
  ) {
    super(setup);
  }

  protected override onHalt(): void {
    this.log(`${this.id}:halt`);
  }
}

class ScriptedCondition extends ConditionNode {
  constructor(
    setup: NodeSetup,
    protected override readonly onTick: () => TickResult,
  ) {
    super(setup);
  }
}
