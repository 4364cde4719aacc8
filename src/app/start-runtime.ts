import { randomBytes } from "node:crypto";
import { navigator } from "../nav2/navigator/navigator.js";
import { suppliedKeys } from "../nav2/navigator/settings.js";
import type { LeafDefinition } from "../nodes/define-leaf.js";
import { parameterServices } from "../runtime/parts/parameter-services.js";
import { Runtime, type RuntimeOptions } from "../runtime/runtime.js";
import type { LeafSource } from "../runtime/tree-loader.js";
import { AsyncCalls } from "./async-calls.js";
import { withAsyncLeaves } from "./async-transport.js";
import { treeFiles } from "./files.js";
import { leafSource } from "./leaf-catalog.js";
import { flattenParameters, type NodeParameters } from "./node-parameters.js";

export interface StartOptions
  extends Pick<RuntimeOptions, "transport" | "settleMs" | "observers">,
    Partial<Pick<RuntimeOptions, "processId" | "files" | "parts" | "store" | "afterStep" | "checkpoint">> {
  readonly parameters: NodeParameters;
  /** A program's own, beside those of the parameters `leaves` and `plugins`. */
  readonly leaves?: readonly LeafDefinition[];
  /** Set for the real node alone. A replay has their results among its inputs. */
  readonly runsAsyncLeaves?: boolean;
}

export function newProcessId(): string {
  return randomBytes(8).toString("hex");
}

/** The one place where a runtime gets its leaves and parts, so that the node, the demo and a replay are alike. */
export async function startRuntime(options: StartOptions): Promise<Runtime> {
  const { parameters, processId = newProcessId(), files = treeFiles } = options;
  const source = await leafSource({ leaves: parameters.leaves, plugin: parameters.plugins, defined: options.leaves });
  const calls = new AsyncCalls();
  const leaves: LeafSource = (world) => {
    const found = source(world);
    calls.learn(found.leaves);
    return found;
  };
  const transport = withAsyncLeaves(options.transport, calls, options.runsAsyncLeaves ?? false);
  const observers: StartOptions["observers"] = [
    ...options.observers,
    ({ kind }) => kind === "exit" && calls.abortAll(),
  ];
  const settings = parameters.navigator;
  const parts = [...(options.parts ?? []), parameterServices(flattenParameters(parameters))];
  if (settings === undefined) return new Runtime({ ...options, processId, files, leaves, parts, transport, observers });
  // Null gives a key no value, but tells the checker that one will come.
  const blackboard = [...suppliedKeys(settings).map((key): [string, unknown] => [key, null]), ...parameters.blackboard];
  parts.push(navigator(settings));
  return new Runtime({
    ...options,
    parameters: { ...parameters, blackboard },
    processId,
    files,
    leaves,
    parts,
    transport,
    observers,
  });
}
