// The guardian's process. start-guardian.ts starts it, with its settings and then the node's ROS arguments.
import { Socket } from "node:net";
import { posix } from "node:path";
import { createInterface } from "node:readline";
import { connect } from "../adapters/rcl/connect.js";
import { Guardian } from "../guardian/guardian.js";
import type { GuardianSettings, NodeReport } from "../guardian/protocol.js";
import type { Log } from "./logger.js";
import { STOP_SIGNALS } from "./stop-signals.js";

// systemd sends SIGTERM to what is left of a service the moment its node dies. The node's end is what ends this one.
for (const signal of STOP_SIGNALS) process.on(signal, () => {});

const [json = "", ...rosArguments] = process.argv.slice(2);
const settings: GuardianSettings = JSON.parse(json);
// The first rule that matches wins, so these come before any that renames the node.
const { dir: namespace, base: name } = posix.parse(settings.nodeName);
const rename = ["--ros-args", "-r", `__node:=${name}_guardian`, "-r", `__ns:=${namespace}`, "--"];
const connection = await connect([...rename, ...rosArguments], console.error, { ignoreParameters: true });

/** Loaded with the first line, since most guardians never have anything to say. */
let log: Promise<Log> | undefined;
const guardian = new Guardian({
  ...settings,
  transport: connection.transport,
  say(level, message) {
    log ??= import("./logger.js").then(({ openLog }) => openLog(connection));
    void log.then(({ say }) => say(level, message));
  },
  async onDone() {
    const opened = await log;
    await connection.transport.close();
    await opened?.close();
    process.exit();
  },
});

// Not the pipe of the reports: an answer to a dead node fails, which would close that with its last reports unread.
const answers = new Socket({ fd: 3, readable: false }).on("error", () => {});
createInterface({ input: process.stdin })
  .on("line", (line) => {
    const report: NodeReport = JSON.parse(line);
    guardian.hear(report);
    if (report.kind === "heartbeat") answers.write("\n");
  })
  .on("close", () => guardian.nodeDied());

const checkSilence = (): void => void setTimeout(checkSilence, guardian.checkSilence());
checkSilence();
