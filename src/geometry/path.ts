import { z } from "zod";
import { distance, type Point2D, type PoseStamped } from "./pose.js";
import { pathFromText } from "./pose-port.js";

/** `nav_msgs/Path`. */
export type Path = { readonly header?: PoseStamped["header"]; readonly poses: readonly PoseStamped[] };

export const EMPTY_PATH: Path = { poses: [] };

/** The schema of a port that takes a path. It never copies one, since paths are long and are compared by identity. */
export const pathPort = z
  .preprocess(
    (raw) => (typeof raw === "string" && pathFromText(raw)) || raw,
    z.custom<Path>(isPath, "expected a nav_msgs/Path"),
  )
  .meta({ typeName: "path" });

export function isPath(value: unknown): value is Path {
  const poses = (value as Partial<Path> | null | undefined)?.poses;
  return Array.isArray(poses) && poses.every((stamped) => typeof stamped?.pose?.position === "object");
}

/** In metres, from the pose at `start` to the end. */
export function pathLength({ poses }: Path, start = 0): number {
  let lengthM = 0;
  for (let index = start + 1; index < poses.length; index++) {
    lengthM += distance(positionAt(poses, index - 1), positionAt(poses, index));
  }
  return lengthM;
}

function positionAt(poses: Path["poses"], index: number): Point2D {
  return (poses[index] as PoseStamped).pose.position;
}
