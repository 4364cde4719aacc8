import { defineDecorator, EMPTY_PATH, isSameData, type Path, pathLength, pathPort, z } from "../../node-api.js";
import { defineInstantLeaf, fireOnce, isFalse } from "./instant-leaf.js";

const watchedPath = pathPort.optional().describe("The path to watch");

export const pathChangeNodes = [
  defineInstantLeaf({
    id: "PathExpiringTimer",
    kind: "condition",
    description: "Succeeds once each time that the path has stayed the same for long enough.",
    inputs: { seconds: z.number().default(1).describe("ROS seconds"), path: watchedPath },
    memory: { seen: null as Path | null, sinceS: null as number | null },
    run({ seconds, path = null }, leaf) {
      const { memory } = leaf;
      const isFirst = memory.sinceS === null;
      if (memory.sinceS === null || !isSameData(path, memory.seen)) memory.sinceS = leaf.elapsedS;
      memory.seen = path;
      if (!leaf.isDue(memory.sinceS + seconds) || isFirst) return isFalse(`The path is under ${seconds} s old.`);
      memory.sinceS = leaf.elapsedS;
      return fireOnce(leaf);
    },
  }),
  defineDecorator({
    id: "PathLongerOnApproach",
    description: "Runs its child when, close to the goal, a much longer path replaces the old. Otherwise it succeeds.",
    inputs: {
      path: watchedPath,
      prox_len: z.number().default(3).describe("Metres of the old path, under which the goal is close"),
      length_factor: z.number().default(2).describe("How many times longer the new path must be"),
    },
    memory: { old: EMPTY_PATH },
    tick(node) {
      const path = node.tryRead("path") ?? EMPTY_PATH;
      node.setRunning();
      node.wakeAt(Infinity);
      const result = isLateDetour(node.memory.old, path, () => node.read()) ? node.child.tick() : "SUCCESS";
      if (result === "RUNNING" || result === "SKIPPED") return result;
      // If the way has cleared while the child waits, Nav2 leaves the child and its goal running.
      node.child.halt();
      node.memory.old = path;
      return result;
    },
  }),
];

function isLateDetour(old: Path, path: Path, limits: () => { prox_len: number; length_factor: number }): boolean {
  if (path.poses.length === old.poses.length || !isSameData(path.poses.at(-1)?.pose, old.poses.at(-1)?.pose)) {
    return false;
  }
  const { prox_len, length_factor } = limits();
  const oldM = pathLength(old);
  return oldM < prox_len && pathLength(path) > length_factor * oldM;
}
