import type { NodeManifest } from "../manifest.js";
import type { TickResult } from "../status.js";
import { ControlNode } from "../tree-node.js";

class PipelineSequence extends ControlNode {
  /** The furthest position that has been RUNNING. */
  override readonly memory = { furthest: 0 };

  protected override onTick(): TickResult {
    const { length } = this.slot.children;
    let skipped = 0;
    for (let position = 0; position < length; position++) {
      const result = this.childAt(position).tick();
      if (result === "FAILURE") return this.#end(result);
      if (result === "SKIPPED") skipped++;
      if (result === "RUNNING" && position >= this.memory.furthest) {
        this.memory.furthest = position;
        return result;
      }
    }
    return this.#end(skipped === length ? "SKIPPED" : "SUCCESS");
  }

  protected override onHalt(): void {
    this.memory.furthest = 0;
  }

  #end(result: TickResult): TickResult {
    this.memory.furthest = 0;
    return this.finish(result);
  }
}

export const pipelineSequence: NodeManifest = {
  id: "PipelineSequence",
  kind: "control",
  description: "A Sequence that goes on ticking its earlier children while a later one runs.",
  ports: {},
  create: (setup) => new PipelineSequence(setup),
};
