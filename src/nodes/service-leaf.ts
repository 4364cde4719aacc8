import { z } from "zod";
import type { Message } from "../ros/message.js";
import { toStamp } from "../ros/time.js";
import { checkSpec, type SpecRules } from "./check-spec.js";
import { defineHostedLeaf, type LeafBasics, type LeafDefinition } from "./define-leaf.js";
import type { Shape, Steps, Values } from "./leaf.js";
import {
  type Compose,
  judgeAnswer,
  parseMessage,
  parseOutgoing,
  type Requirement,
  type Seconds,
  secondsFor,
  timedOut,
  withNamePort,
} from "./ros-leaf.js";

export interface ServiceLeafSpec<Inputs extends Shape, Outputs extends Shape, Request, Response>
  extends LeafBasics<Inputs, Outputs> {
  /** A ROS service type. The schemas give TypeScript its types, and check what is sent and received. */
  readonly service: {
    readonly type: string;
    readonly request?: z.ZodType<unknown, Request>;
    readonly response?: z.ZodType<Response>;
  };
  /** The port `server_name` overrides it. */
  readonly server: string;
  /** ROS seconds to wait for the response, once the request has left. */
  readonly timeoutS?: Seconds<Inputs>;
  readonly toRequest?: Compose<Inputs, Request>;
  onResponse?(response: Response): Partial<Values<Outputs>>;
  /** Without it, a response whose `success` field is false fails. */
  readonly succeedIf?: Requirement<Response, Inputs>;
}

export const DEFAULT_TIMEOUT_S = 5;
const RULES: SpecRules = {
  service: "type",
  server: "text",
  timeoutS: "seconds?",
  toRequest: "function?",
  onResponse: "function?",
  succeedIf: "function?",
};
const SERVER_NAME = z.string().describe("The service's name");

/** Defines a leaf that calls a service once. A request that has left cannot be taken back by a halt. */
export function defineServiceLeaf<
  Inputs extends Shape = Record<never, never>,
  Outputs extends Shape = Record<never, never>,
  Request = Message,
  Response = Message,
>(spec: ServiceLeafSpec<Inputs, Outputs, Request, Response>): LeafDefinition {
  checkSpec(spec, RULES);
  const { service } = spec;
  return defineHostedLeaf({
    ...spec,
    inputs: withNamePort(spec.inputs, "server_name", SERVER_NAME, spec.server),
    create(leaf) {
      leaf.service(service.type, leaf.literal("server_name") ?? spec.server);
      return function* (): Steps {
        const inputs = leaf.read();
        const client = leaf.service(service.type, inputs.server_name);
        const timeoutS = secondsFor(spec.timeoutS ?? DEFAULT_TIMEOUT_S, inputs);
        const request = spec.toRequest ? spec.toRequest(inputs, toStamp(leaf.nowS), leaf.robot) : {};
        const call = client.call(parseOutgoing(service.request, request, "request"));
        for (let sentS = leaf.nowS; call.response === undefined; yield) {
          if (call.trouble) return call.trouble;
          if (call.sentMs === undefined) sentS = leaf.nowS;
          else if (leaf.nowS - sentS >= timeoutS) return timedOut(`${client.name} did not answer`, timeoutS);
        }
        const response = parseMessage(service.response, call.response, "response");
        if (spec.onResponse) leaf.write(spec.onResponse(response));
        return judgeAnswer(client.name, call.response, spec.succeedIf && (spec.succeedIf(response, inputs) ?? false));
      };
    },
  });
}
