import type { Message } from "../../ros/message.js";
import { EndpointError } from "../../ros/transport.js";
import { InstalledTypes } from "./installed-types.js";
import { QUEUE_DEPTH } from "./qos.js";
import type { Addon, Context, Handle, Node, WaitList } from "./rclnodejs.js";
import { Struct } from "./struct.js";

/** The longest that the addon's thread waits before it looks whether it was stopped. */
const SPIN_TIMEOUT_MS = 100;

const ROS_NAME = /^(~|(~?\/)?[A-Za-z_]\w*(\/[A-Za-z_]\w*)*)$/;

interface Waiter {
  readonly list: WaitList;
  readonly onReady: () => void;
}

/** An rclnodejs node whose executor also serves this adapter's own handles. */
export class RosNode {
  readonly addon: Addon;
  readonly types = new InstalledTypes();
  readonly handle: Handle;
  readonly context: Context;
  readonly name: string;
  readonly #node: Node;
  readonly #onFault: (error: unknown) => void;
  readonly #waiters = new Map<Handle, Waiter>();
  readonly #structs = new Map<string, Struct<unknown>>();
  readonly #asWritten = new Map<string, string>();
  readonly #wakeUp: Handle;

  constructor(addon: Addon, context: Context, node: Node, onFault: (error: unknown) => void) {
    this.addon = addon;
    this.context = context;
    this.handle = node.handle;
    this.name = node.getFullyQualifiedName();
    this.#node = node;
    this.#onFault = onFault;
    const executeBuiltIn = node.execute.bind(node);
    node.execute = (ready) => this.#execute(ready, executeBuiltIn);
    this.#wakeUp = addon.createGuardCondition(context.handle);
    this.wait("_guards", this.#wakeUp, () => {});
  }

  resolve(name: string): string {
    if (!ROS_NAME.test(name)) {
      throw new EndpointError(
        `"${name}" is not a ROS name. Use letters, digits and underscores, joined by single slashes.`,
      );
    }
    const resolved = this.addon.resolveName(this.handle, name, false, false);
    this.#asWritten.set(resolved, name);
    return resolved;
  }

  /** The name to give rcl for a topic or service. It remaps whatever it is given, and no name may be remapped twice. */
  unresolve(resolved: string): string {
    return this.#asWritten.get(resolved) ?? resolved;
  }

  /** The one struct of a type. Whoever fills it must be done with it before delivering an event. */
  struct<Shape = Message>(type: string): Struct<Shape> {
    const struct = this.#structs.get(type) ?? new Struct(this.addon, this.types.definition(type));
    this.#structs.set(type, struct);
    return struct as Struct<Shape>;
  }

  /** Calls `onReady` whenever the handle has something to take. */
  wait(list: WaitList, handle: Handle, onReady: () => void): void {
    this.#waiters.set(handle, { list, onReady });
    this.#node[list].push({ _handle: handle });
    if (!this.#node.spinning) return;
    // The wait set cannot change while the addon's thread is blocked on it.
    this.addon.triggerGuardCondition(this.#wakeUp);
    this.#node.syncHandles();
  }

  /** Runs `work`, and reports what it throws. That happens outside any ROS callback, where the node may be closed. */
  guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      setImmediate(this.#onFault, error);
    }
  }

  spin(): void {
    this.#node.spin(SPIN_TIMEOUT_MS);
  }

  /** Not from inside a ROS callback: stopping the executor runs the event loop. */
  shutDown(): void {
    this.#node.stop();
    for (const [handle, { list }] of this.#waiters) {
      this.#node[list] = [];
      handle.release();
    }
    this.context.shutdown();
  }

  #execute(ready: readonly Handle[], executeBuiltIn: Node["execute"]): void {
    let timer: Waiter | undefined;
    for (const handle of ready) {
      const waiter = this.#waiters.get(handle);
      if (waiter?.list === "_timers") timer = waiter;
      else this.guard(waiter?.onReady ?? (() => executeBuiltIn([handle])));
    }
    // Last, so that a tick sees everything that arrived with it.
    if (timer) this.guard(timer.onReady);
  }
}

/** Handles what `take` gives until it has no more, but at most one full queue, so that a flood cannot hold up a tick. */
export function drain<Taken>(take: () => Taken | undefined, handle: (taken: Taken) => void): void {
  for (let count = 0; count < QUEUE_DEPTH; count++) {
    const taken = take();
    if (taken === undefined) return;
    handle(taken);
  }
}
