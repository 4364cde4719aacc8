import { z } from "zod";
import type { NodeManifest } from "../manifest.js";
import { input } from "../ports.js";
import type { TickResult } from "../status.js";
import { DecoratorNode } from "../tree-node.js";

class SubTree extends DecoratorNode {
  protected override onTick(): TickResult {
    if (this.state === "IDLE") this.slot.setState("RUNNING");
    return this.child.tick();
  }
}

/** The node that calls another tree. Its flag is listed as a port; any other attribute is a key of that tree. */
export function subtree(id: string, flag: string, flagDescription: string): NodeManifest {
  return {
    id,
    kind: "subtree",
    description: "Runs another tree, with a blackboard of its own.",
    ports: { [flag]: input(z.boolean().default(false).describe(flagDescription)) },
    create: (setup) => new SubTree(setup),
  };
}
