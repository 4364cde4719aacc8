import type { RosEvent } from "../ros/transport.js";

const DISCOVERY_MS = 5000;
/** Discovery is slowest just after start-up, so nothing counts as missing before this age. */
export const GRACE_MS = 10_000;

interface Sighting {
  readonly up: boolean;
  readonly instances: readonly string[];
  readonly sinceMs: number;
  readonly wasUp: boolean;
}

/** Which action and service servers are on the graph. */
export class ServerPresence {
  readonly #startMs: number;
  readonly #servers = new Map<string, Sighting>();

  constructor(startMs: number) {
    this.#startMs = startMs;
  }

  /** Takes in a change, and says what it means for the work that the server had. */
  update({ server, up, instances }: RosEvent & { kind: "server" }, nowMs: number): "left" | "restarted" | undefined {
    const before = this.#servers.get(server);
    const sinceMs = before?.up === up ? before.sinceMs : nowMs;
    this.#servers.set(server, { up, instances, sinceMs, wasUp: up || before?.wasUp === true });
    if (!before?.up) return undefined;
    if (!up) return "left";
    // A killed server's id lingers beside its successor's, so only a new id means anything.
    const isNew = (instance: string): boolean => !before.instances.includes(instance);
    return before.instances.length > 0 && instances.some(isNew) ? "restarted" : undefined;
  }

  save(): (readonly [string, Sighting])[] {
    return [...this.#servers];
  }

  restore(saved: ReturnType<ServerPresence["save"]>): void {
    for (const [server, sighting] of saved) this.#servers.set(server, sighting);
  }

  isUp(server: string): boolean {
    return this.#servers.get(server)?.up ?? false;
  }

  /** Whether a server that has been wanted since `wantedMs` is missing, rather than not discovered yet. */
  isAbsent(server: string, wantedMs: number, nowMs: number): boolean {
    const sighting = this.#servers.get(server);
    if (sighting?.up || nowMs - this.#startMs < GRACE_MS) return false;
    return nowMs - Math.max(wantedMs, sighting?.sinceMs ?? wantedMs) >= DISCOVERY_MS;
  }

  wasSeen(server: string): boolean {
    return this.#servers.get(server)?.wasUp ?? false;
  }

  /** Whether the server was seen and has since left. */
  hasLeft(server: string): boolean {
    return this.wasSeen(server) && !this.isUp(server);
  }
}
