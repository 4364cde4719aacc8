// Apart from rig.ts, because benchmarks use it too, and cannot define tests.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shippedFile } from "../../../src/app/files.js";
import { Bridge } from "./bridge.js";
import type { Child } from "./child.js";
import { Peer } from "./peer.js";

let rigCount = 0;

export interface BridgeOptions {
  /** A file, or the XML inside one `<BehaviorTree>`. The shipped navigation tree unless given. */
  tree?: string;
  parameters?: Record<string, string | number | boolean | readonly string[]>;
  /** Further words after `--ros-args`. */
  rosArgs?: readonly string[];
  /** A command that ends by becoming the node, such as `setsid`. */
  through?: readonly string[];
  /** The node runs in this peer's namespace, and is watched through it. */
  peer: Peer;
}

/** The processes and files of one test. It has a ROS domain to itself, so tests can overlap. */
export class Rig {
  readonly env = {
    ...process.env,
    NO_COLOR: "1",
    ROS_AUTOMATIC_DISCOVERY_RANGE: "LOCALHOST",
    ROS_DOMAIN_ID: String(1 + ((Number(process.env.ROS_DOMAIN_ID ?? 0) + rigCount++) % 100)),
  };
  readonly folder = mkdtempSync(join(tmpdir(), "bt-bridge-"));
  readonly #children: Child[] = [];
  readonly #namespaces = new Map<Peer, string>();

  /** Start another for servers that the test will kill or freeze. */
  peer(namespace = "/") {
    const peer = this.own(new Peer(namespace, this.env));
    this.#namespaces.set(peer, namespace);
    return peer;
  }

  /** Starts `bt-bridge run`. */
  bridge({ tree = shippedFile("trees/navigate.xml"), parameters = {}, rosArgs = [], through, peer }: BridgeOptions) {
    const file = tree.trimStart().startsWith("<")
      ? this.file(
          `tree-${this.#children.length}.xml`,
          `<root BTCPP_format="4"><BehaviorTree ID="Main">${tree}</BehaviorTree></root>`,
        )
      : tree;
    const overrides = Object.entries(parameters).flatMap(([name, value]) => [
      "-p",
      `${name}:=${JSON.stringify(value)}`,
    ]);
    const args = ["run", file, "--ros-args", "-r", `__ns:=${this.#namespaces.get(peer)}`, ...overrides, ...rosArgs];
    return this.own(new Bridge(args, this.env, peer, through));
  }

  /** Writes a file that goes when the test ends, and gives its path. */
  file(name: string, text: string) {
    const path = join(this.folder, name);
    writeFileSync(path, text);
    return path;
  }

  /** Ends the process with the test. */
  own<Process extends Child>(child: Process) {
    this.#children.push(child);
    return child;
  }

  /** What each process has said, to explain a failure. */
  get transcript() {
    const told = (child: Child) =>
      child instanceof Peer
        ? child.actionEvents.slice(-30).map(({ name, what }) => `${name} ${what}\n`)
        : [child.stdout];
    return this.#children
      .map((child) => `--- ${child.constructor.name}\n${told(child).join("")}${child.stderr.slice(-4000)}`)
      .join("\n");
  }

  async end() {
    // Nodes go before the servers that they may still have to cancel on.
    for (const child of this.#children.toReversed()) await child.end();
    rmSync(this.folder, { recursive: true });
  }
}
