import type { Message } from "../ros/message.js";
import type { Command, RosEvent } from "../ros/transport.js";
import { MAX_IN_FLIGHT } from "./cancel-line.js";
import { type FailureReason, notSendable, serverAbsent, serverLost } from "./failure-reason.js";
import type { ServerPresence } from "./server-presence.js";

/** A caller's view of one service call. How long to wait for the response is the caller's affair. */
export interface Call {
  readonly requestId: number;
  readonly askedMs: number;
  /** On the steady clock, as is `askedMs`. Undefined while the server is being discovered. */
  readonly sentMs: number | undefined;
  readonly response: Message | undefined;
  readonly trouble: FailureReason | undefined;
}

interface PendingCall extends Call {
  readonly server: string;
  readonly request: Message;
  isDropped: boolean;
  sentMs: number | undefined;
  response: Message | undefined;
  trouble: FailureReason | undefined;
}

/** Service calls, held back until their server is visible, because ROS drops a request that has nobody to go to. */
export class ServiceCalls {
  readonly #discovery: ServerPresence;
  readonly #pending = new Map<number, PendingCall>();
  #nextRequestId = 0;

  constructor(discovery: ServerPresence) {
    this.#discovery = discovery;
  }

  /** Whether a call waits for its server to be discovered, or for room. */
  get hasUnsent(): boolean {
    return this.#pending.size > 0 && [...this.#pending.values()].some(({ sentMs }) => sentMs === undefined);
  }

  get hasPending(): boolean {
    return this.#pending.size > 0;
  }

  call(server: string, request: Message, askedMs: number): Call {
    const requestId = this.#nextRequestId++;
    const call = {
      requestId,
      server,
      request,
      askedMs,
      isDropped: false,
      sentMs: undefined,
      response: undefined,
      trouble: undefined,
    };
    this.#pending.set(requestId, call);
    return call;
  }

  /** Forgets a call. One that has not left yet never will, unless it `mustLeave`. */
  drop({ requestId }: Call, mustLeave = false): void {
    const call = this.#pending.get(requestId);
    if (mustLeave && call !== undefined && call.sentMs === undefined) call.isDropped = true;
    else this.#pending.delete(requestId);
  }

  find(requestId: number): Call | undefined {
    return this.#pending.get(requestId);
  }

  save(): { nextRequestId: number; pending: PendingCall[] } {
    return { nextRequestId: this.#nextRequestId, pending: [...this.#pending.values()] };
  }

  restore({ nextRequestId, pending }: ReturnType<ServiceCalls["save"]>): void {
    this.#nextRequestId = nextRequestId;
    for (const call of pending) this.#pending.set(call.requestId, call);
  }

  loseServer(server: string): void {
    for (const call of this.#pending.values()) {
      if (call.server === server && call.sentMs !== undefined)
        this.#settle(call, { trouble: serverLost(server, "left") });
    }
  }

  handle(event: RosEvent): void {
    if (event.kind === "response") this.#settle(this.#pending.get(event.requestId), { response: event.response });
    if (event.kind === "sendFailed" && event.command.kind === "callService") {
      const { requestId, server } = event.command;
      this.#settle(this.#pending.get(requestId), { trouble: notSendable(server, event.reason) });
    }
  }

  /** A call that was asked for at or after `heldFromMs` waits. */
  flush(nowMs: number, heldFromMs = Infinity): Command[] {
    const commands: Command[] = [];
    for (const call of this.#pending.values()) {
      const { server, requestId, request } = call;
      if (call.sentMs !== undefined || call.askedMs >= heldFromMs) continue;
      if (this.#discovery.isAbsent(server, call.askedMs, nowMs)) {
        this.#settle(call, { trouble: serverAbsent(server) });
      } else if (this.#discovery.isUp(server) && this.#inFlight(server) < MAX_IN_FLIGHT) {
        call.sentMs = nowMs;
        commands.push({ kind: "callService", server, requestId, request });
        if (call.isDropped) this.drop(call);
      }
    }
    return commands;
  }

  #inFlight(server: string): number {
    return [...this.#pending.values()].filter((call) => call.server === server && call.sentMs !== undefined).length;
  }

  #settle(call: PendingCall | undefined, answer: { response: Message } | { trouble: FailureReason }): void {
    if (call !== undefined) this.#pending.delete(Object.assign(call, answer).requestId);
  }
}
