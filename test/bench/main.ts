// npm run bench [NAME...]: runs each benchmark in a process of its own, on real ROS where it needs that.
import { spawnSync } from "node:child_process";
import { cpus, loadavg } from "node:os";

const NEEDS_ROS = {
  engine: false,
  soak: false,
  replanning: false,
  marshalling: true,
  node: true,
  idle: true,
  floods: true,
  scans: true,
  guardian: true,
  verify: false,
  recording: false,
  why: false,
  "recording-ros": true,
  "state-file": false,
  monitor: true,
  "soak-ros": true,
  "soak-guardian": true,
};
const IN_PROCESS = "--in-process";

const given = process.argv.slice(2);
if (given[0] === IN_PROCESS) {
  const rows = await (await import(`./${given[1]}.js`)).run();
  if (rows) console.table(rows);
  process.exit();
}

const unknown = given.find((name) => !Object.hasOwn(NEEDS_ROS, name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(NEEDS_ROS).join(", ")}`);
  process.exit(2);
}

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of given.length > 0 ? given : Object.keys(NEEDS_ROS)) {
  console.log(`\n== ${name} (load average ${loadavg()[0]?.toFixed(1)})`);
  const command = ["node_modules/.bin/tsx", "test/bench/main.ts", IN_PROCESS, name];
  const [program, ...args] = NEEDS_ROS[name] ? ["test/ros/run.sh", "--exec", ...command] : command;
  if (spawnSync(program, args, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
