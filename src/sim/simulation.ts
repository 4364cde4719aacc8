import type { MemoryGraph } from "../adapters/memory/graph.js";
import type { MemoryNode } from "../adapters/memory/node.js";
import type { Pose2D } from "../geometry/pose.js";
import { type Stamp, toStamp } from "../ros/time.js";
import { Robot } from "./robot.js";
import type { World } from "./world.js";

const STEP_MS = 50;

/** Adds servers or publishers to the robot. What it returns is called on every step, before the robot moves. */
export type Equipment = (simulation: Simulation) => () => void;

/** A robot that starts at the world's S, and moves in steps of ROS time as the graph advances. */
export class Simulation {
  readonly graph: MemoryGraph;
  readonly world: World;
  readonly robot: Robot;
  /** For the equipment's publishers. */
  readonly node: MemoryNode;
  /** What is left of the path that the robot followed in the last step. */
  route: readonly Pose2D[] = [];

  constructor(graph: MemoryGraph, world: World, equipment: readonly Equipment[]) {
    this.graph = graph;
    this.world = world;
    this.robot = new Robot(world, { ...world.landmark("S"), yawRad: 0 });
    this.node = graph.node("/simulator");
    const steps = equipment.map((equip) => equip(this));
    let stepCount = 0;
    this.node.start(STEP_MS, (event) => {
      if (event.kind !== "tick") return;
      world.timeSec = (++stepCount * STEP_MS) / 1000;
      this.route = [];
      for (const step of steps) step();
      this.robot.step(STEP_MS / 1000);
    });
  }

  /** A `std_msgs/Header` stamped now. */
  header(frame: string): { readonly stamp: Stamp; readonly frame_id: string } {
    return { stamp: toStamp(Number(this.graph.clock.nowNs) / 1e9), frame_id: frame };
  }
}
