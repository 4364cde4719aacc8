import { z } from "zod";

/** The policies that a user can set on one publisher or subscription, as ROS's `qos_overrides` spells them. */
export const qosSettingsSchema = z.strictObject({
  reliability: z.enum(["reliable", "best_effort"]).optional(),
  durability: z.enum(["volatile", "transient_local"]).optional(),
  depth: z.int().min(1).max(1_000_000).optional(),
});

export type QosSettings = z.output<typeof qosSettingsSchema>;
