import type { Message } from "../ros/message.js";
import type { Moment } from "./events.js";
import type { Link } from "./link.js";

export const STRING = "std_msgs/msg/String";

/** Opens an output topic, and gives the function that publishes one JSON object on it. */
export function jsonPublisher(link: Link, name: string, latched: boolean): (moment: Moment, body: object) => void {
  const topic = link.open({ kind: "publisher", type: STRING, name, latched });
  return ({ run, tick, stamp }, body) =>
    link.send({ kind: "publish", topic, message: { data: JSON.stringify({ v: 1, run, tick, stamp, ...body }) } });
}

/** The JSON object in a `std_msgs/String`, or else what is wrong with it. */
export function parseJsonObject({ data }: Message): Record<string, unknown> | string {
  try {
    const value: unknown = JSON.parse(String(data));
    const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
    return isObject ? (value as Record<string, unknown>) : "it is not a JSON object";
  } catch (error) {
    return (error as Error).message;
  }
}
