import { createWriteStream } from "node:fs";
import { delimiter, join } from "node:path";
import { Child } from "../../ros/support/child.js";
import { suiteFile } from "./room.js";

const STEPS_PER_SECOND = 250;

/** Starts Gazebo, the bridge and the navigation once, for all the tests. Each writes a log of its own. */
export default function startSimulation() {
  const { GAZEBO_NAVIGATION, GAZEBO_OUTPUT = "", GAZEBO_SPEED, PYTHONPATH } = process.env;
  const env = {
    ...process.env,
    PYTHONPATH: [suiteFile("../ros/doubles"), PYTHONPATH].join(delimiter),
    GZ_SIM_RESOURCE_PATH: suiteFile("models"),
  };
  let isEnding = false;

  function start(name: string, command: string, ...args: string[]) {
    const child = new Child(command, args, env);
    const log = createWriteStream(join(GAZEBO_OUTPUT, `${name}.log`));
    for (const stream of [child.process.stdout, child.process.stderr]) stream.pipe(log, { end: false });
    child.exited.then((how) => isEnding || console.error(`The ${name} ended early (${how}):\n${child.stderr}`));
    return child;
  }

  const withGazebo = suiteFile("with-gazebo.sh");
  const server = ["gz", "sim", "--force-version", "9", "-s", "-r", "--headless-rendering"];
  const rate = String(STEPS_PER_SECOND * Number(GAZEBO_SPEED));
  const gazeboEnd = [withGazebo, "python3", suiteFile("doubles/gazebo_end.py")];
  const simulator = start("simulator", withGazebo, ...server, "-z", rate, suiteFile("models/world.sdf"));
  const bridge = start("bridge", "python3", suiteFile("doubles/bridge.py"), ...gazeboEnd);
  const navigation =
    GAZEBO_NAVIGATION === "nav2"
      ? start("navigation", "ros2", "launch", "--noninteractive", suiteFile("nav2.launch.py"))
      : start("navigation", "python3", suiteFile("doubles/navigation.py"));

  return async () => {
    isEnding = true;
    // On SIGTERM, ros2 launch would leave its nodes running.
    navigation.signal(GAZEBO_NAVIGATION === "nav2" ? "SIGINT" : "SIGTERM");
    await navigation.exited;
    await Promise.all([bridge.end(), simulator.end()]);
  };
}
