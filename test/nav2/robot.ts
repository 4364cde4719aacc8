import type { Bridge } from "../ros/support/bridge.js";
import type { Json, Peer } from "../ros/support/peer.js";
import { type Rig, it as withRig } from "../ros/support/rig.js";
import { until } from "../ros/support/until.js";
import { Track } from "./track.js";

interface Mission {
  /** The XML inside one `<BehaviorTree>`. The shipped navigation tree unless given. */
  tree?: string;
  values: Json;
  parameters?: Json;
}

/** A robot with navigation that is already running, and the node under test on it. */
export class Robot {
  readonly peer: Peer;
  readonly track: Track;
  /** What the newest node has published. */
  statuses: Json[] = [];
  #goalLists: Json[] = [];
  #bridge: Bridge | undefined;
  readonly #rig: Rig;

  constructor(rig: Rig, peer: Peer, track: Track) {
    this.#rig = rig;
    this.peer = peer;
    this.track = track;
  }

  get status() {
    return this.statuses.at(-1) ?? {};
  }

  get goals(): Json[] {
    return this.#goalLists.at(-1)?.goals ?? [];
  }

  /** Starts a node that stays idle. */
  async boot(tree?: string, parameters: Json = {}) {
    this.#bridge = this.#rig.bridge({
      peer: this.peer,
      tree,
      parameters: {
        autostart: false,
        wait_for_active: ["bt_navigator"],
        use_sim_time: process.env.NAV2_SIM_TIME === "true",
        ...parameters,
      },
      rosArgs: ["-r", "/tf:=tf", "-r", "/tf_static:=tf_static"],
    });
    this.statuses = await this.#bridge.output("status");
    this.#goalLists = await this.#bridge.output("goals");
    return this.#bridge;
  }

  /** Starts a node, and waits until its run has begun. */
  async start({ tree, values, parameters }: Mission) {
    const bridge = await this.boot(tree, parameters);
    await bridge.reaches("idle");
    await bridge.send("run", { values });
    await until(() => !["idle", "waiting"].includes(this.status.state));
    return bridge;
  }

  /** Waits until the run is over, however it ends, and gives its status. */
  async finishes(seconds: number) {
    await this.track.within(seconds, "the run is over", () => !["running", "stopping"].includes(this.status.state));
    return this.status;
  }

  /** Ends the node, which cancels its goals. */
  async stop() {
    await this.#bridge?.end();
  }
}

/** `it`, with the robot that this process's own ROS settings reach. */
export const it = withRig.extend<{ robot: Robot }>({
  robot: async ({ rig }, use) => {
    const { ROS_DOMAIN_ID = "0", ROS_AUTOMATIC_DISCOVERY_RANGE = "LOCALHOST", NAV2_NAMESPACE } = process.env;
    Object.assign(rig.env, { ROS_DOMAIN_ID, ROS_AUTOMATIC_DISCOVERY_RANGE });
    const peer = rig.peer(NAV2_NAMESPACE);
    const track = await Track.of(peer);
    const [startS, startMs] = [track.nowS, Date.now()];
    await use(new Robot(rig, peer, track));
    const factor = ((track.nowS - startS) * 1000) / (Date.now() - startMs);
    console.log(`ROS time ran at ${factor.toFixed(2)} of real time.`);
  },
});
