import { z } from "zod";
import { referencedKey } from "../engine/ports.js";
import type { NodeFailure, NodeRecord } from "../history/history.js";

const VALUE_LENGTH = 200;

const stampedPose = z.object({
  header: z.object({ frame_id: z.string() }),
  pose: z.object({ position: z.object({ x: z.number(), y: z.number() }) }),
});
const path = z.object({ poses: z.object({ length: z.number() }).or(z.array(z.unknown())) });

/** What a node's ports held when it failed, but for those that were empty. */
export function describeInputs(inputs: NodeFailure["inputs"], node: NodeRecord): string | undefined {
  const keys = blackboardKeys(node);
  const values = Object.entries(inputs).flatMap(([port, value]) => {
    const text = describeValue(value);
    const key = Object.hasOwn(keys, port) ? keys[port] : undefined;
    if (key === undefined && (text === '""' || text === "[]" || text === "null")) return [];
    const shown = text.length > VALUE_LENGTH ? `${text.slice(0, VALUE_LENGTH)}...` : text;
    return [`${port}${key === undefined ? "" : ` {${key}}`} = ${shown}`];
  });
  return values.length > 0 ? `It read ${values.join(", ")}` : undefined;
}

/** The blackboard key of each port that has one. */
export function blackboardKeys({ outline }: NodeRecord): Record<string, string> {
  const keys = Object.entries(outline.ports).flatMap(([port, text]) => {
    const key = referencedKey(text, port, 4) ?? referencedKey(text, port, 3);
    return key === undefined ? [] : [[port, key]];
  });
  return Object.fromEntries(keys);
}

/** Poses and paths are the commonest inputs, and as JSON they would fill lines. */
function describeValue(value: unknown): string {
  const poses = path.safeParse(value).data?.poses;
  if (poses) return `a path of ${poses.length} poses`;
  const { data } = stampedPose.safeParse(value);
  if (data === undefined) return JSON.stringify(value) ?? "null";
  const { x, y } = data.pose.position;
  return `(${x.toFixed(2)}, ${y.toFixed(2)})${data.header.frame_id && ` in ${data.header.frame_id}`}`;
}
