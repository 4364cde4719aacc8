import type { PublisherInfo, Qos } from "./rclnodejs.js";

/** The kinds of reader and writer, from the one that asks least. A reader hears writers of its own kind and later ones. */
export type Profile = "bestEffort" | "reliable" | "latched";

/** ROS's usual 10 loses part of a burst. */
export const QUEUE_DEPTH = 100;

// The values of rmw's policies.
const KEEP_LAST = 1;
const RELIABLE = 1;
const BEST_EFFORT = 2;
const TRANSIENT_LOCAL = 1;
const VOLATILE = 2;

export function qos(profile: Profile, depth = QUEUE_DEPTH): Qos {
  return {
    history: KEEP_LAST,
    depth,
    reliability: profile === "bestEffort" ? BEST_EFFORT : RELIABLE,
    durability: profile === "latched" ? TRANSIENT_LOCAL : VOLATILE,
    liveliness: 0,
    avoidRosNameSpaceConventions: false,
  };
}

/** The most that a reader can ask of this publisher. */
export function profileOf({ qos_profile: { reliability, durability } }: PublisherInfo): Profile {
  if (reliability !== RELIABLE) return "bestEffort";
  return durability === TRANSIENT_LOCAL ? "latched" : "reliable";
}
