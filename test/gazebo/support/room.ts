import { fileURLToPath } from "node:url";

/** Where models/world.sdf puts the robot, and a place straight ahead of it, through the door. */
export const START = { x: -2.2, y: 0 };
export const GOAL = { x: 2.2, y: 0 };

/** The path of a file in test/gazebo. */
export function suiteFile(name: string) {
  return fileURLToPath(new URL(`../${name}`, import.meta.url));
}
