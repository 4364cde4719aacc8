import { backUp } from "./equipment/back-up.js";
import { controller } from "./equipment/controller.js";
import { dock } from "./equipment/dock.js";
import { gps } from "./equipment/gps.js";
import { navigator } from "./equipment/navigator.js";
import { operator } from "./equipment/operator.js";
import { rangeSensors } from "./equipment/range-sensors.js";
import { tf } from "./equipment/tf.js";
import { warehouse } from "./equipment/warehouse.js";
import type { Equipment } from "./simulation.js";
import type { World } from "./world.js";

/** A shipped tree, and the robot and the world to try it on. Files are named from the `config` folder. */
export interface Scenario {
  readonly description: string;
  readonly tree: string;
  readonly world: string;
  readonly equipment: readonly Equipment[];
  readonly blackboard: (world: World) => Readonly<Record<string, unknown>>;
}

function poseAt(world: World, letter: string): string {
  const { x, y } = world.landmark(letter);
  return `${x};${y}`;
}

const noValues = (): Record<string, unknown> => ({});

const navigation = {
  tree: "trees/navigate.xml",
  equipment: [tf, controller, navigator],
  blackboard: (world: World): Record<string, unknown> => ({ goal: poseAt(world, "G") }),
};

export const SCENARIOS: Readonly<Record<string, Scenario>> = {
  open: { ...navigation, world: "worlds/open.yaml", description: "Nothing is in the way." },
  blocked: { ...navigation, world: "worlds/blocked.yaml", description: "A box lands on the straight line." },
  crowded: { ...navigation, world: "worlds/crowded.yaml", description: "A crowd fills the only door, then moves on." },
  localise: {
    tree: "trees/localise.xml",
    world: "worlds/tunnel.yaml",
    description: "GPS has no fix until the robot leaves a tunnel.",
    equipment: [gps],
    blackboard: noValues,
  },
  sensors: {
    tree: "trees/choose_sensor.xml",
    world: "worlds/open.yaml",
    description: "The best sensor's data is stale.",
    equipment: [rangeSensors],
    blackboard: noValues,
  },
  recover: {
    tree: "trees/recover.xml",
    world: "worlds/wedged.yaml",
    description: "The robot is wedged in, and cannot back out alone.",
    equipment: [backUp, operator],
    blackboard: noValues,
  },
  patrol: {
    tree: "trees/patrol.xml",
    world: "worlds/patrol.yaml",
    description: "The battery runs low on a round of six waypoints.",
    equipment: [tf, navigator, dock],
    blackboard: (world) =>
      Object.fromEntries(Array.from("UVWXYZ", (letter, index) => [`waypoint_${index + 1}`, poseAt(world, letter)])),
  },
  deliver: {
    tree: "trees/deliver.xml",
    world: "worlds/patrol.yaml",
    description: "Two orders, a pause, and a battery that runs low on the way.",
    equipment: [tf, navigator, dock, warehouse],
    blackboard: (world) => ({
      places: {
        shelf: poseAt(world, "U"),
        bench: poseAt(world, "V"),
        store: poseAt(world, "W"),
        door: poseAt(world, "Z"),
      },
    }),
  },
};
