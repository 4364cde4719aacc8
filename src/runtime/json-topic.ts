import { parseJson } from "../engine/json-text.js";
import type { Message } from "../ros/message.js";
import type { Moment } from "./events.js";
import type { RosLink } from "./ros-link.js";

export const STRING = "std_msgs/msg/String";

/**
 * Opens an output topic, and gives the function that publishes one JSON object, never an empty one, on it.
 * One that is not latched is not even written out while nobody listens.
 */
export function jsonPublisher<Body extends object>(
  link: RosLink,
  name: string,
  latched: boolean,
  stringify: (body: Body) => string = JSON.stringify,
): (moment: Moment, body: Body) => void {
  const topic = link.open({ kind: "publisher", type: STRING, name, latched });
  return ({ run, tick, stamp }, body) => {
    if (!latched && !link.hasSubscribers(topic)) return;
    const data = `${JSON.stringify({ v: 1, run, tick, stamp }).slice(0, -1)},${stringify(body).slice(1)}`;
    link.send({ kind: "publish", topic, message: { data } });
  };
}

/** The JSON object in a `std_msgs/String`, or else what is wrong with it. */
export function parseJsonObject({ data }: Message): Record<string, unknown> | string {
  try {
    const value = parseJson(String(data));
    const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
    return isObject ? (value as Record<string, unknown>) : "it is not a JSON object";
  } catch (error) {
    return (error as Error).message;
  }
}
