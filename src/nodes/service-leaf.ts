import type { z } from "zod";
import type { Message } from "../ros/message.js";
import { toStamp } from "../ros/time.js";
import { checkSpec, LEAF_RULES, type SpecRules } from "./check-spec.js";
import { type LeafBasics, type LeafDefinition, leafDefinition } from "./define-leaf.js";
import type { Ending, None, Shape, Steps, Values } from "./leaf.js";
import { type NamePortSpec, namePort } from "./name-port.js";
import type { NodeContext } from "./node-context.js";
import { type Compose, type Judgement, judgeAnswer, parseMessage, parseOutgoing } from "./ros-leaf.js";
import { DEFAULT_TIMEOUT_S, type ServiceClient } from "./service-client.js";
import { ServiceGuard } from "./service-guard.js";

export { DEFAULT_TIMEOUT_S };

export interface ServiceLeafSpec<
  Inputs extends Shape,
  Outputs extends Shape,
  Request,
  Response,
  Memory extends object = None,
  Leaf = NodeContext<Inputs, Outputs, Memory>,
> extends LeafBasics<Inputs, Outputs, Memory>,
    NamePortSpec {
  /** A ROS service type. The schemas give TypeScript its types, and check what is sent and received. */
  readonly service: {
    readonly type: string;
    readonly request?: z.ZodType<unknown, Request>;
    readonly response?: z.ZodType<Response>;
  };
  /** The port `server_name` overrides it. It may be left out beside `namePort`. */
  readonly server?: string;
  /** Seconds to wait for the response, once the request has left. */
  readonly timeoutS?: number | ((inputs: Values<Inputs>, leaf: Leaf) => number);
  /** Called first. An ending that it gives is the leaf's, and nothing is sent. */
  onStart?(inputs: Values<Inputs>, leaf: Leaf): Ending | undefined;
  readonly toRequest?: Compose<Inputs, Request, Leaf>;
  /** `inputs` are those that the request was made from. */
  onResponse?(response: Response, leaf: Leaf, inputs: Values<Inputs>): Partial<Values<Outputs>>;
  /** Without it, a response whose `success` field is false fails. */
  succeedIf?(response: Response, inputs: Values<Inputs>): Judgement;
}

const RULES: SpecRules = {
  ...LEAF_RULES,
  service: "type",
  server: "text",
  namePort: "text?",
  timeoutS: "seconds?",
  onStart: "function?",
  toRequest: "function?",
  onResponse: "function?",
  succeedIf: "function?",
};

/**
 * Defines a leaf that calls a service once. A request that has left cannot be taken back by a halt. Where RUNNING would
 * halt the branch that the leaf guards, it repeats its last answer while it asks again.
 */
export function defineServiceLeaf<
  Inputs extends Shape = None,
  Outputs extends Shape = None,
  Request = Message,
  Response = Message,
  Memory extends object = None,
>(spec: ServiceLeafSpec<Inputs, Outputs, Request, Response, Memory>): LeafDefinition {
  checkSpec(spec, RULES);
  const { service } = spec;
  const name = namePort(spec, "service", spec.server);
  return leafDefinition({
    ...spec,
    ...name.ports,
    callsOnce: true,
    create(leaf) {
      const fixedName = name.fixed(leaf) ?? spec.server;
      if (fixedName !== undefined) leaf.service(service.type, fixedName);

      function* ask(client: ServiceClient, inputs: Values<Inputs>): Steps {
        const request = spec.toRequest ? spec.toRequest(inputs, toStamp(leaf.nowS), leaf.robot, leaf) : {};
        const timeoutS = typeof spec.timeoutS === "function" ? spec.timeoutS(inputs, leaf) : spec.timeoutS;
        const answer = yield* client.ask(parseOutgoing(service.request, request, "request"), timeoutS);
        if (!("response" in answer)) return answer;
        const response = parseMessage(service.response, answer.response, "response");
        if (spec.onResponse) leaf.write(spec.onResponse(response, leaf, inputs));
        return judgeAnswer(client.name, answer.response, spec.succeedIf && (spec.succeedIf(response, inputs) ?? false));
      }

      const guard = new ServiceGuard(leaf, (inputs) => {
        const early = spec.onStart?.(inputs, leaf);
        return (
          early ?? { server: leaf.service(service.type, name.of(inputs)).name, ask: (client) => ask(client, inputs) }
        );
      });
      return () => guard.start();
    },
  });
}
