import type { z } from "zod";
import type { FailureReason } from "../goals/failure-reason.js";
import type { Ticket } from "../goals/ledger-entry.js";
import type { Call } from "../goals/service-calls.js";
import type { Message } from "../ros/message.js";
import type { Heard, LeafHost, RobotSettings } from "./host.js";

/** Ports by name. A schema gives the port's type, default and description. */
export type Shape = Readonly<Record<string, z.ZodType>>;
export type Values<Ports extends Shape> = { readonly [Name in keyof Ports]: z.output<Ports[Name]> };

/** How a leaf ends: in success, or with the reason for its failure. */
export type Ending = "SUCCESS" | FailureReason;

/** Work over many ticks: each `yield` is one tick of RUNNING. */
export type Steps<Result = Ending> = Generator<void, Result, void>;

export interface ActionClient {
  readonly name: string;
  /** With `replaces`, that goal is released as soon as the server has answered this one. */
  send(goal: Message, replaces?: Ticket): Ticket;
}

export interface ServiceClient {
  readonly name: string;
  call(request: Message): Call;
  /** Stops waiting for a response. */
  drop(call: Call): void;
}

export interface TopicReader {
  readonly name: string;
  readonly latest: Heard | undefined;
}

/**
 * One node's ports and its way to ROS. Whenever the leaf ends, is halted or throws, every goal that it sent is
 * released to the ledger, so a leaf has no cancel code of its own.
 */
export interface Leaf<Inputs extends Shape, Outputs extends Shape> {
  /** ROS seconds. */
  readonly nowS: number;
  readonly robot: RobotSettings;
  /** Between 0 and 1, and the same again in a replay. */
  random(): number;
  /** Every input. One that has no value or the wrong type fails the leaf with `BAD_INPUT`. */
  read(): Values<Inputs>;
  write(outputs: Partial<Values<Outputs>>): void;
  /** An input that is fixed in the XML or by its default, and so known at load. */
  literal<Name extends keyof Inputs & string>(name: Name): Values<Inputs>[Name] | undefined;
  /** Whether the XML gives this port. */
  has(name: keyof Inputs & string): boolean;
  action(type: string, name: string, resource?: string): ActionClient;
  service(type: string, name: string): ServiceClient;
  /** Runs wait a little for this topic's first message. */
  topic(type: string, name: string): TopicReader;
  publisher(type: string, name: string, latched?: boolean): (message: Message) => void;
}

/** What the built-in leaves see besides. */
export interface HostedLeaf<Inputs extends Shape, Outputs extends Shape> extends Leaf<Inputs, Outputs> {
  readonly host: LeafHost;
}
