import { GRACE_MS } from "../goals/server-presence.js";
import type { Call } from "../goals/service-calls.js";
import type { DuplicateNodeGuard } from "./duplicate-node-guard.js";
import type { RosLink } from "./ros-link.js";
import type { CheckedTree } from "./tree-loader.js";

const POLL_MS = 250;
const GIVE_UP_MS = 1000;
const ACTIVE = 3;

interface ManagedNode {
  readonly name: string;
  readonly service: string;
  call: Call | undefined;
  askedMs: number;
}

/** What must hold before a run may start, so that slow discovery or bring-up never reads as a failure. */
export class Readiness {
  readonly #link: RosLink;
  readonly #duplicates: DuplicateNodeGuard;
  readonly #managed: readonly ManagedNode[];

  constructor(link: RosLink, duplicates: DuplicateNodeGuard, lifecycleNodes: readonly string[]) {
    this.#link = link;
    this.#duplicates = duplicates;
    this.#managed = lifecycleNodes.map((name) => ({
      name,
      service: link.open({ kind: "serviceClient", type: "lifecycle_msgs/srv/GetState", name: `${name}/get_state` }),
      call: undefined,
      askedMs: -Infinity,
    }));
    link.checkpoint(
      "readiness",
      () => this.#managed,
      (saved) => {
        for (const [index, node] of this.#managed.entries()) {
          const { call, askedMs } = saved[index] as ManagedNode;
          Object.assign(node, { call: call && (link.pendingCall(call.requestId) ?? call), askedMs });
        }
      },
    );
  }

  /** Forgets which lifecycle nodes were active, since one can be paused between runs. */
  reset(): void {
    for (const node of this.#managed) this.#forget(node);
  }

  /** What a run of this tree still waits for. Call it at every step of the wait. */
  missing({ needs, loadedMs }: CheckedTree): string[] {
    const sends = needs.endpoints.some(({ kind }) => kind !== "subscription");
    const inactive = this.#managed.filter((node) => !this.#isActive(node));
    const waitedMs = this.#link.steadyMs - Math.max(loadedMs, this.#link.clockStartMs);
    const unheard = waitedMs < GRACE_MS ? needs.waits.map((missing) => missing()) : [];
    return [
      ...(this.#duplicates.seesDuplicate ? [`the other ${this.#link.nodeName} to exit`] : []),
      ...(sends && !this.#duplicates.hasSettled ? ["discovery of the ROS graph"] : []),
      ...inactive.map(({ name }) => `${name} to be active`),
      ...new Set(unheard.filter((what) => what !== undefined)),
    ];
  }

  #isActive(node: ManagedNode): boolean {
    const state = node.call?.response?.current_state as { id: number } | undefined;
    if (state?.id === ACTIVE) return true;
    if (this.#link.steadyMs - node.askedMs >= (state ? POLL_MS : GIVE_UP_MS)) {
      this.#forget(node);
      node.call = this.#link.call(node.service, {});
      node.askedMs = this.#link.steadyMs;
    }
    return false;
  }

  #forget(node: ManagedNode): void {
    if (node.call) this.#link.dropCall(node.call);
    node.call = undefined;
    node.askedMs = -Infinity;
  }
}
