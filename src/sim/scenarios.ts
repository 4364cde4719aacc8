import { controller } from "./equipment/controller.js";
import { navigator } from "./equipment/navigator.js";
import { tf } from "./equipment/tf.js";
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

const navigation = {
  tree: "trees/navigate.xml",
  equipment: [tf, controller, navigator],
  blackboard: (world: World): Record<string, unknown> => {
    const { x, y } = world.landmark("G");
    return { goal: `${x};${y}` };
  },
};

export const SCENARIOS: Readonly<Record<string, Scenario>> = {
  open: { ...navigation, world: "worlds/open.yaml", description: "Nothing is in the way." },
  blocked: { ...navigation, world: "worlds/blocked.yaml", description: "A box lands on the straight line." },
  crowded: { ...navigation, world: "worlds/crowded.yaml", description: "A crowd fills the only door, then moves on." },
};
