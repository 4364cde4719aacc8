import { expect, onTestFinished } from "vitest";
import { connect } from "../../../src/adapters/rcl/connect.js";
import type { Endpoint } from "../../../src/ros/transport.js";
import { Recorder, type Until } from "../../adapters/recorder.js";
import type { Rig } from "../support/rig.js";
import { until } from "../support/until.js";

/** Connects inside the test's own process. The node closes with the test, which fails if a callback has thrown. */
export async function join(rosArgs: readonly string[] = []) {
  const faults: unknown[] = [];
  const connection = await connect(["--ros-args", ...rosArgs], (error) => faults.push(error));
  onTestFinished(async () => {
    await connection.transport.close();
    expect(faults).toEqual([]);
  });
  return { ...connection, faults };
}

/** A started node on the graph of the rig's peers. */
export async function record(rig: Rig, endpoints: readonly Endpoint[], rosArgs: readonly string[] = []) {
  process.env.ROS_DOMAIN_ID = rig.env.ROS_DOMAIN_ID;
  const connection = await join(rosArgs);
  return Object.assign(new Recorder(connection.transport, until as Until, endpoints), { connection });
}
