import { z } from "zod";
import { PortError } from "../engine/tree-node.js";
import type { FailureReason } from "../goals/failure-reason.js";
import type { Message } from "../ros/message.js";
import type { Stamp } from "../ros/time.js";
import { requireObject } from "./check-spec.js";
import type { RobotSettings } from "./host.js";
import type { Ending, Shape, Values } from "./leaf.js";

/** True to succeed. False fails with `CONDITION_FALSE`, and so does a text, which says why. A reason has its own code. */
export type Judgement = boolean | string | FailureReason;

/** Makes what a leaf sends. `now` is the ROS time, for a header. */
export type Compose<Inputs extends Shape, Sent, Leaf> = (
  inputs: Values<Inputs>,
  now: Stamp,
  robot: RobotSettings,
  leaf: Leaf,
) => Sent;

/** ROS seconds: fixed, or taken from the leaf's inputs. */
export type Seconds<Inputs extends Shape> = number | ((inputs: Values<Inputs>) => number);

export function secondsFor<Inputs extends Shape>(seconds: Seconds<Inputs>, inputs: Values<Inputs>): number {
  return typeof seconds === "function" ? seconds(inputs) : seconds;
}

/** Checks a message against a leaf's own schema, if it has one. A mismatch fails the leaf with `BAD_INPUT`. */
export function parseMessage<Parsed>(schema: z.ZodType<Parsed> | undefined, message: unknown, part: string): Parsed {
  const parsed = schema?.safeParse(message);
  if (parsed?.error)
    throw new PortError(`The ${part} does not fit the leaf's schema: ${z.prettifyError(parsed.error)}`);
  return parsed ? parsed.data : (message as Parsed);
}

/** As `parseMessage`, for what a leaf sends. Nothing at all would go as the type's defaults, such as the map's origin. */
export function parseOutgoing(schema: z.ZodType | undefined, message: unknown, part: string): Message {
  requireObject(message, `its ${part}`);
  return parseMessage(schema, message, part) as Message;
}

/** Decides on an answer, given what the leaf's requirement, if it has one, made of it. */
export function judgeAnswer(source: string, answer: Message, met: Judgement | undefined): Ending {
  if (typeof met === "object" && typeof met.code === "string") return met;
  if (met === true || (met === undefined && answer.success !== false)) return "SUCCESS";
  const why = met === undefined ? "success is false" : met || "the leaf's condition is false";
  return { code: "CONDITION_FALSE", message: `${source}: ${why}${serverSaid(answer)}.` };
}

/** The server's own code and text, in brackets, from the fields in which ROS interfaces customarily carry them. */
export function serverSaid(answer: Message, errorNames?: Readonly<Record<number, string>>): string {
  const { error_code: code, error_msg: errorText, message } = answer;
  const said = [
    typeof code === "number" && code !== 0 && [`error ${code}`, errorNames?.[code]].filter(Boolean).join(": "),
    ...[errorText, message].map((text) => typeof text === "string" && text),
  ].filter(Boolean);
  return said.length > 0 ? ` (${said.join("; ")})` : "";
}

export function timedOut(what: string, limitS: number): FailureReason {
  return { code: "TIMEOUT", message: `${what} within ${limitS} s.` };
}
