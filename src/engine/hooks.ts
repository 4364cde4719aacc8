import type { NodeSetup } from "./node-setup.js";
import { compileScript, type Script } from "./script/compile.js";
import { ScriptInputs } from "./script-inputs.js";
import type { NodeSpec } from "./tree-spec.js";

const PRECONDITIONS = ["_failureIf", "_successIf", "_skipIf", "_while"] as const;

/** The guards and post scripts that any version 4 node may carry. */
export const HOOK_NAMES = [...PRECONDITIONS, "_onSuccess", "_onFailure", "_post", "_onHalted"] as const;

/** Whether a script decides if this node is ticked at all. */
export function hasPrecondition({ attributes }: NodeSpec): boolean {
  return attributes.some(({ name }) => PRECONDITIONS.some((each) => each === name));
}

/** On any node: the run stops when someone else cancels or replaces a goal of a leaf under it. */
export const STOP_ON_CANCEL = "_stopOnCancel";

export interface Hooks extends Readonly<Record<(typeof HOOK_NAMES)[number], Script | undefined>> {
  /** The reason for a failure by `_failureIf`. */
  readonly failureMessage: string;
  readonly failureInputs: ScriptInputs;
}

/** Compiles a node's guards and post scripts. Undefined if it has none, as most have. */
export function compileHooks(setup: NodeSetup): Hooks | undefined {
  if (setup.format === 3 || !setup.spec.attributes.some(({ name }) => name.startsWith("_"))) return undefined;
  const scripts = HOOK_NAMES.map((name) => {
    const text = setup.attribute(name);
    return [name, text === undefined ? undefined : compileScript(text, setup.blackboard, setup.context.enums)];
  });
  return Object.fromEntries([
    ...scripts,
    ["failureMessage", `its _failureIf guard ${setup.attribute("_failureIf")} is true`],
    ["failureInputs", new ScriptInputs(setup, "_failureIf")],
  ]);
}
