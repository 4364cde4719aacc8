import { randomBytes } from "node:crypto";
import { Runtime, type RuntimeOptions } from "../runtime/runtime.js";
import { treeFiles } from "./files.js";
import { leafSource } from "./leaf-catalog.js";
import type { NodeParameters } from "./node-parameters.js";

export interface StartOptions
  extends Pick<RuntimeOptions, "transport" | "settleMs" | "observers">,
    Partial<Pick<RuntimeOptions, "processId" | "files">> {
  readonly parameters: NodeParameters;
}

/** The one place where a runtime gets its leaves and parts, so that the node, the demo and a replay are alike. */
export async function startRuntime(options: StartOptions): Promise<Runtime> {
  const { parameters, processId = randomBytes(8).toString("hex"), files = treeFiles } = options;
  const leaves = await leafSource({ leaves: parameters.leaves, plugin: parameters.plugins });
  return new Runtime({ ...options, processId, files, leaves });
}
