import { execFile } from "node:child_process";
import { copyFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Point2D } from "../../../src/geometry/pose.js";
import { suiteFile } from "./room.js";

const PATIENCE_MS = 90_000;
const ANSWER_MS = 5000;
/** Where the overhead camera saves, from the folder that Gazebo and the tests both start in. */
const FRAMES = "frames";

function gz(...args: string[]) {
  const options = { timeout: PATIENCE_MS, maxBuffer: Infinity };
  return promisify(execFile)(suiteFile("with-gazebo.sh"), ["gz", ...args], options);
}

/** Gazebo now and then loses an answer. None of these requests does anything the second time, so it is asked again. */
async function ask(service: string, type: string, request: string) {
  const types = ["--reqtype", `gz.msgs.${type}`, "--reptype", "gz.msgs.Boolean"];
  const name = `/world/room/${service}`;
  for (const startMs = Date.now(); ; ) {
    const { stdout, stderr } = await gz("service", "-s", name, ...types, "--timeout", `${ANSWER_MS}`, "-r", request);
    if (stdout.includes("true")) return;
    if (Date.now() - startMs > PATIENCE_MS) throw new Error(`Gazebo refused ${service} ${request}: ${stdout}${stderr}`);
  }
}

/** Changes the running world, and remembers what it added. */
export class Gazebo {
  readonly #added = new Set<string>();

  /** Adds the model of that name, by default from the models folder. */
  add(name: string, file = suiteFile(`models/${name}.sdf`)) {
    this.#added.add(name);
    return ask("create", "EntityFactory", `sdf_filename: ${JSON.stringify(file)}`);
  }

  remove(name: string) {
    this.#added.delete(name);
    return ask("remove", "Entity", `name: "${name}", type: MODEL`);
  }

  async removeAll() {
    await Promise.all([...this.#added].map((name) => this.remove(name)));
  }

  /** It then faces along x. */
  placeRobot({ x, y }: Point2D) {
    return ask("set_pose", "Pose", `name: "robot", position: {x: ${x}, y: ${y}}, orientation: {w: 1}`);
  }

  setPaused(isPaused: boolean) {
    return ask("control", "WorldControl", `pause: ${isPaused}`);
  }

  /** Saves what the overhead camera sees, as a PNG. */
  async photograph(file: string) {
    rmSync(FRAMES, { recursive: true, force: true });
    // The first frame can lack a model that was just added, and the last can be half written.
    await gz("topic", "--echo", "--topic", "/overhead", "--num", "3");
    const frames = readdirSync(FRAMES).sort(new Intl.Collator("en", { numeric: true }).compare);
    copyFileSync(join(FRAMES, frames[1] ?? ""), file);
  }
}
