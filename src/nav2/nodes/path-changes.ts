import { z } from "zod";
import { input } from "../../engine/ports.js";
import type { TickResult } from "../../engine/status.js";
import { DecoratorNode } from "../../engine/tree-node.js";
import { EMPTY_PATH, type Path, pathLength, pathPort } from "../../geometry/path.js";
import { defineLeaf, type LeafDefinition } from "../../nodes/define-leaf.js";
import { sameMessage } from "./same-message.js";

const watchedPath = pathPort.optional().describe("The path to watch");

export const PathExpiringTimer = defineLeaf({
  id: "PathExpiringTimer",
  kind: "condition",
  description: "Succeeds once each time that the path has stayed the same for long enough.",
  inputs: { seconds: z.number().default(1).describe("ROS seconds"), path: watchedPath },
  create(leaf) {
    let seen: Path | undefined;
    let sinceS: number | undefined;
    return () => {
      const { seconds, path } = leaf.read();
      const isFirst = sinceS === undefined;
      if (sinceS === undefined || !sameMessage(path, seen)) sinceS = leaf.nowS;
      seen = path;
      if (isFirst || leaf.nowS - sinceS < seconds) {
        return { code: "CONDITION_FALSE", message: `The path is under ${seconds} s old.` };
      }
      sinceS = leaf.nowS;
      return "SUCCESS";
    };
  },
});

class PathLongerOnApproachNode extends DecoratorNode {
  readonly #path = this.slot.setup.input<Path>("path");
  readonly #nearM = this.slot.setup.input<number>("prox_len");
  readonly #factor = this.slot.setup.input<number>("length_factor");
  #oldPath = EMPTY_PATH;

  protected override onTick(): TickResult {
    const path = this.#path.tryRead() ?? EMPTY_PATH;
    this.slot.setState("RUNNING");
    const result = this.#isLateDetour(path) ? this.child.tick() : "SUCCESS";
    if (result === "RUNNING" || result === "SKIPPED") return result;
    // If the way has cleared while the child waits, Nav2 leaves the child and its goal running.
    this.child.reset();
    this.#oldPath = path;
    return result;
  }

  #isLateDetour(path: Path): boolean {
    const old = this.#oldPath;
    if (path.poses.length === old.poses.length || !sameMessage(path.poses.at(-1)?.pose, old.poses.at(-1)?.pose)) {
      return false;
    }
    const oldM = pathLength(old);
    return oldM < this.#nearM.read() && pathLength(path) > this.#factor.read() * oldM;
  }
}

export const PathLongerOnApproach: LeafDefinition = {
  id: "PathLongerOnApproach",
  kind: "decorator",
  description: "Runs its child when, close to the goal, a much longer path replaces the old. Otherwise it succeeds.",
  ports: {
    path: input(watchedPath),
    prox_len: input(z.number().default(3).describe("Metres of the old path, under which the goal is close")),
    length_factor: input(z.number().default(2).describe("How many times longer the new path must be")),
  },
  create: (setup) => new PathLongerOnApproachNode(setup),
};
