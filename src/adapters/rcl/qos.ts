import type { QosSettings } from "../../ros/qos.js";
import type { PublisherInfo, Qos } from "./rclnodejs.js";

/** The kinds of reader and writer, from the one that asks least. A reader hears writers of its own kind and later ones. */
export type Profile = "bestEffort" | "reliable" | "latched";

/** ROS's usual 10 loses part of a burst. */
export const QUEUE_DEPTH = 100;

/** The values of rmw's policies, by the names that `qos_overrides` uses. */
export const POLICIES = {
  history: { system_default: 0, keep_last: 1, keep_all: 2 },
  reliability: { system_default: 0, reliable: 1, best_effort: 2 },
  durability: { system_default: 0, transient_local: 1, volatile: 2 },
  liveliness: { system_default: 0, automatic: 1, manual_by_topic: 3 },
} as const;

export function qos(profile: Profile, depth = QUEUE_DEPTH, settings: QosSettings = {}): Qos {
  const {
    reliability = profile === "bestEffort" ? "best_effort" : "reliable",
    durability = profile === "latched" ? "transient_local" : "volatile",
  } = settings;
  return {
    history: POLICIES.history.keep_last,
    depth: settings.depth ?? depth,
    reliability: POLICIES.reliability[reliability],
    durability: POLICIES.durability[durability],
    liveliness: POLICIES.liveliness.system_default,
    avoidRosNameSpaceConventions: false,
  };
}

/** A writer as `a`, which also serves every reader that `b` would. */
export function offeringBoth(a: Qos, b: Qos): Qos {
  // Of both policies, the value that offers more is the lower.
  return {
    ...a,
    reliability: Math.min(a.reliability, b.reliability),
    durability: Math.min(a.durability, b.durability),
  };
}

/** The most that a reader can ask of this publisher. */
export function profileOf({ qos_profile: { reliability, durability } }: PublisherInfo): Profile {
  if (reliability !== POLICIES.reliability.reliable) return "bestEffort";
  return durability === POLICIES.durability.transient_local ? "latched" : "reliable";
}
