import { z } from "zod";
import { messageOf } from "../engine/thrown.js";
import type { Message } from "../ros/message.js";
import { checkSpec, LEAF_RULES } from "./check-spec.js";
import { type LeafBasics, type LeafDefinition, leafDefinition } from "./define-leaf.js";
import type { None, Shape, Steps, Values } from "./leaf.js";
import { requirePlainData } from "./memory.js";
import { parseMessage, type Seconds, secondsFor } from "./ros-leaf.js";
import { DEFAULT_TIMEOUT_S, type ServiceClient } from "./service-client.js";
import { ServiceGuard } from "./service-guard.js";

export interface AsyncLeafSpec<Inputs extends Shape, Outputs extends Shape>
  extends Omit<LeafBasics<Inputs, Outputs>, "memory"> {
  /** Seconds until the signal is aborted and the leaf fails. */
  readonly timeoutS?: Seconds<Inputs>;
  /** Runs outside the tick, and gives the outputs. A halt aborts the signal, and a rejection fails the leaf. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a function with no outputs has no return statement.
  run(inputs: Values<Inputs>, context: { readonly signal: AbortSignal }): Promise<Partial<Values<Outputs>> | void>;
}

/** To the runtime, an async leaf calls a service of this type, with its ID as the name. */
export function asyncServiceType(id: string): string {
  return `bt_bridge/async/${id}`;
}

export interface AsyncDefinition extends LeafDefinition {
  /** Runs the leaf's function, and gives its outputs, or the reason as `error`. It never rejects. */
  respond(request: Message, signal: AbortSignal): Promise<Message>;
}

/**
 * Defines a leaf that awaits. Its function is run as a service's would be, beyond the transport: so its result is a
 * recorded input, a scenario scripts it under `services`, and a replay never runs it.
 */
export function defineAsyncLeaf<Inputs extends Shape = None, Outputs extends Shape = None>(
  spec: AsyncLeafSpec<Inputs, Outputs>,
): LeafDefinition {
  checkSpec(spec, { ...LEAF_RULES, timeoutS: "seconds?", run: "async" });
  const outputs = z.strictObject({ ...spec.outputs }).partial();
  const definition = leafDefinition<Inputs, Outputs, None>({
    ...spec,
    callsOnce: true,
    create(leaf) {
      const server = leaf.service(asyncServiceType(spec.id), spec.id.replace(/\W/g, "_")).name;

      function* ask(client: ServiceClient, inputs: Values<Inputs>, isRepeat: boolean): Steps {
        requirePlainData(inputs, "its inputs");
        const timeoutS = spec.timeoutS ?? (isRepeat ? DEFAULT_TIMEOUT_S : Infinity);
        const answer = yield* client.ask(inputs, secondsFor(timeoutS, inputs));
        if (!("response" in answer)) return answer;
        const { error, ...values } = answer.response;
        if (error !== undefined && error !== null) return { code: "ASYNC_ERROR", message: String(error) };
        const parsed: Message = parseMessage(outputs, values, "result");
        // An output that was not given stays unwritten, even if its schema has a default.
        leaf.write(Object.fromEntries(Object.keys(values).map((port) => [port, parsed[port]])));
        return "SUCCESS";
      }

      const guard = new ServiceGuard(leaf, (inputs) => ({
        server,
        ask: (client, isRepeat) => ask(client, inputs, isRepeat),
      }));
      return () => guard.start();
    },
  });

  async function respond(request: Message, signal: AbortSignal): Promise<Message> {
    try {
      const result = (await spec.run(request as Values<Inputs>, { signal })) ?? {};
      if (typeof result !== "object" || Array.isArray(result)) {
        throw new TypeError(`"run" must give an object of outputs, as in { order: ... }`);
      }
      requirePlainData(result, "its result");
      return result as Message;
    } catch (error) {
      // Node's fetch says only "fetch failed", and keeps the reason as the cause.
      const { cause } = Object(error);
      return { error: messageOf(error) + (cause === undefined ? "" : `: ${messageOf(cause)}`) };
    }
  }

  return Object.assign(definition, { respond }) satisfies AsyncDefinition;
}

export function isAsyncLeaf(leaf: LeafDefinition): leaf is AsyncDefinition {
  return "respond" in leaf;
}
