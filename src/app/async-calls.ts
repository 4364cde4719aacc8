import { messageOf } from "../engine/thrown.js";
import { type AsyncDefinition, asyncServiceType, isAsyncLeaf } from "../nodes/async-leaf.js";
import type { LeafDefinition } from "../nodes/define-leaf.js";
import type { Message } from "../ros/message.js";
import { fromJson, toJson } from "../runtime/json-codec.js";

/** Runs the functions of async leaves, each after the step that asked for it. */
export class AsyncCalls {
  readonly #byType = new Map<string, AsyncDefinition>();
  readonly #running = new Map<number, AbortController>();

  learn(leaves: readonly LeafDefinition[]): void {
    for (const leaf of leaves.filter(isAsyncLeaf)) this.#byType.set(asyncServiceType(leaf.id), leaf);
  }

  /** The leaf whose service has this type, if it is an async one. */
  leafOf(type: string): AsyncDefinition | undefined {
    return this.#byType.get(type);
  }

  start(leaf: AsyncDefinition, requestId: number, request: Message, onResponse: (response: Message) => void): void {
    const controller = new AbortController();
    this.#running.set(requestId, controller);
    setImmediate(async () => {
      if (!this.#running.has(requestId)) return;
      const response = await leaf
        .respond(asRecorded(request), controller.signal)
        .then(asRecorded)
        .catch((error) => ({ error: messageOf(error) }));
      if (this.#running.delete(requestId)) onResponse(response);
    });
  }

  abortAll(): void {
    for (const requestId of this.#running.keys()) this.abort(requestId);
  }

  /** The signal's listeners are the plugin's code, so they too run after the step. */
  abort(requestId: number): void {
    const controller = this.#running.get(requestId);
    this.#running.delete(requestId);
    if (controller) queueMicrotask(() => controller.abort());
  }
}

/** A copy, which the plugin cannot change later, and which is exactly what a replay will see. */
function asRecorded(message: Message): Message {
  return fromJson(toJson(message)) as Message;
}
