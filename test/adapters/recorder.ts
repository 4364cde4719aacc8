import type { Endpoint, RosEvent, Transport } from "../../src/ros/transport.js";

type EventOf<Kind> = Extract<RosEvent, { kind: Kind }>;

/** Waits until `read` gives something truthy, and returns that. */
export type Until = <Value>(read: () => Value) => Promise<NonNullable<Value>>;

export const goalId = (count: number) => count.toString(16).padStart(32, "a");

/** A started transport, and every event that it has delivered. */
export class Recorder {
  readonly events: RosEvent[] = [];
  readonly send: Transport["send"];

  constructor(
    readonly transport: Transport,
    readonly until: Until,
    endpoints: readonly Endpoint[],
    tickPeriodMs = 20,
  ) {
    this.send = (command) => transport.send(command);
    transport.open(endpoints);
    transport.start(tickPeriodMs, (event) => this.events.push(event));
  }

  all<Kind extends RosEvent["kind"]>(kind: Kind, fields: Partial<EventOf<Kind>> = {}) {
    const wanted = Object.entries({ ...fields, kind });
    return this.events.filter((event) =>
      wanted.every(([name, value]) => event[name as keyof RosEvent] === value),
    ) as EventOf<Kind>[];
  }

  /** Waits for the `count`th such event. */
  sees<Kind extends RosEvent["kind"]>(kind: Kind, fields: Partial<EventOf<Kind>> = {}, count = 1) {
    return this.until(() => this.all(kind, fields)[count - 1]);
  }

  /** Lets time pass, to show that something does not happen. */
  async waits(watchdogs: number) {
    await this.sees("watchdog", {}, this.all("watchdog").length + watchdogs);
  }
}
