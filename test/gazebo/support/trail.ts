import { distance, type Point2D } from "../../../src/geometry/pose.js";
import type { Fix } from "../../nav2/track.js";
import type { Json } from "../../ros/support/peer.js";
import { GOAL } from "./room.js";

const SPACING_M = 0.08;
/** Blue, orange and green. */
const COLOURS = { NavigateDirect: "0 0.2 0.8", NavigateDetour: "1 0.25 0", WaitAndRetry: "0 0.45 0.1" };

/** A model that paints on the floor the goal's tolerance, and the robot's track in the colour of the leaf that ran. */
export function trailModel(fixes: readonly Fix[], statuses: readonly Json[]) {
  const discs = [disc("goal", GOAL, 0.25, 0.002, "0.9 0.8 0.2")];
  let last: Point2D | undefined;
  for (const { inMap, atS } of fixes) {
    if (last && distance(last, inMap) < SPACING_M) continue;
    last = inMap;
    const running = JSON.stringify(statuses.findLast(({ stamp }) => stamp <= atS)?.running ?? []);
    const [, colour = "0.3 0.3 0.3"] = Object.entries(COLOURS).find(([leaf]) => running.includes(leaf)) ?? [];
    discs.push(disc(`dot${discs.length}`, inMap, 0.028, 0.01, colour));
  }
  return `<sdf version="1.9"><model name="trail"><static>true</static><link name="paint">${discs.join("")}</link></model></sdf>`;
}

function disc(name: string, { x, y }: Point2D, radius: number, height: number, colour: string) {
  return `<visual name="${name}">
    <pose>${x} ${y} ${height} 0 0 0</pose>
    <geometry><cylinder><radius>${radius}</radius><length>0.001</length></cylinder></geometry>
    <material><ambient>${colour} 1</ambient><diffuse>${colour} 1</diffuse></material>
  </visual>`;
}
