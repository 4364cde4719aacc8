import type { Message } from "../../ros/message.js";
import { EndpointError } from "../../ros/transport.js";
import { type Source, takeTurn } from "./fair-turn.js";
import { InstalledTypes } from "./installed-types.js";
import { QosOverrides } from "./qos-overrides.js";
import { rclReason } from "./rcl-reason.js";
import { type Addon, type Executor, type Handle, WAIT_LISTS, type WaitList } from "./rclnodejs.js";
import { Replies } from "./replies.js";
import { Struct } from "./struct.js";

/** How often the addon's thread wakes with nothing to do. More than 2,147 ms would overflow. */
const SPIN_TIMEOUT_MS = 2000;

const ROS_NAME = /^(~|(~?\/)?[A-Za-z_]\w*(\/[A-Za-z_]\w*)*)$/;

export interface RosNodeOptions {
  /** Unless `argv` renames it. */
  readonly name: string;
  /** A command line with `--ros-args`. */
  readonly argv: readonly string[];
  /** Hears of any exception in a callback. */
  readonly onFault: (error: unknown) => void;
}

/** An rcl context with one node in it, and the executor that waits on the node's handles. */
export class RosNode {
  readonly addon: Addon;
  readonly types = new InstalledTypes();
  readonly replies = new Replies();
  readonly handle: Handle;
  readonly context: Handle;
  /** With its namespace. */
  readonly name: string;
  qosOverrides = new QosOverrides();
  readonly #executor: Executor;
  readonly #onFault: (error: unknown) => void;
  readonly #sources = new Map<Handle, Source>();
  readonly #structs = new Map<string, Struct<unknown>>();
  readonly #asWritten = new Map<string, string>();
  readonly #wakeUp: Handle;
  #isSpinning = false;

  /** Throws an `EndpointError` if rcl refuses the arguments. */
  constructor(addon: Addon, { name, argv, onFault }: RosNodeOptions) {
    this.addon = addon;
    this.#onFault = onFault;
    this.context = addon.createContext();
    try {
      addon.init(this.context, argv);
      this.handle = addon.createNode(name, "", this.context, [], true);
    } catch (error) {
      this.context.release();
      throw new EndpointError(`ROS 2 cannot start: ${rclReason(error)}`);
    }
    this.name = addon.getFullyQualifiedName(this.handle);
    this.#executor = new addon.ShadowNode();
    for (const list of WAIT_LISTS) this.#executor[list] = [];
    this.#executor.execute = (ready) => takeTurn(ready.flatMap((handle) => this.#sources.get(handle) ?? []));
    this.#wakeUp = addon.createGuardCondition(this.context);
    this.wait("_guards", this.#wakeUp, () => false);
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

  /** Calls `takeOne` while the handle has something to take. It returns whether there was anything. */
  wait(list: WaitList, handle: Handle, takeOne: () => boolean): void {
    // Stops, cancels and their answers all come as requests and replies.
    const isUrgent = list !== "_subscriptions";
    this.#sources.set(handle, { isUrgent, servedMs: 0, takeOne: () => this.guard(takeOne) ?? false });
    this.#executor[list].push({ _handle: handle });
    if (!this.#isSpinning) return;
    // The wait set cannot change while the addon's thread is blocked on it.
    this.addon.triggerGuardCondition(this.#wakeUp);
    this.#executor.syncHandles();
  }

  /** Runs `work`, and reports what it throws. That happens outside any ROS callback, where the node may be closed. */
  guard<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      setImmediate(this.#onFault, error);
      return undefined;
    }
  }

  spin(): void {
    this.#isSpinning = true;
    this.#executor.start(this.context, SPIN_TIMEOUT_MS);
  }

  /** Not from inside a ROS callback: stopping the executor runs the event loop. */
  shutDown(): void {
    this.replies.giveUp();
    this.#sources.clear();
    this.addon.triggerGuardCondition(this.#wakeUp);
    this.#executor.stop();
    this.#wakeUp.release();
    // This releases everything that was opened on it.
    this.handle.release();
    this.addon.shutdown(this.context);
  }
}
