import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { GuardianLink, type GuardianLinkOptions } from "../guardian/guardian-link.js";
import type { GuardianSettings } from "../guardian/protocol.js";

const MAIN = fileURLToPath(new URL("guardian-main.js", import.meta.url));
/** What `ps` shows. The image's entrypoint looks for it. */
const PROCESS_NAME = "bt-bridge-guardian";
/** It runs too little code to gain from a compiler or from more threads, and they cost memory. */
const NODE_FLAGS = ["--lite-mode", "--no-expose-wasm", "--max-semi-space-size=1", "--v8-pool-size=1"];
const EXIT_WAIT_MS = 1000;

interface StartGuardianOptions extends Omit<GuardianLinkOptions, "startGuardian"> {
  readonly processId: string;
  readonly rosArguments: readonly string[];
}

/** Starts the guardian as a child process, which reads reports as JSON lines on stdin, and answers on descriptor 3. */
export function startGuardian(options: StartGuardianOptions): { link: GuardianLink; close(): Promise<void> } {
  const { transport, processId, timeoutMs, rosArguments } = options;
  const settings: GuardianSettings = { nodeName: transport.nodeName, processId, timeoutMs };
  // NODE_OPTIONS could make it load the user's code, or wait for a debugger.
  const env = { ...process.env, NODE_OPTIONS: undefined };
  let close = async (): Promise<void> => {};

  const link = new GuardianLink({
    ...options,
    startGuardian(onAnswer, onExit) {
      const child = spawn(process.execPath, [...NODE_FLAGS, MAIN, JSON.stringify(settings), ...rosArguments], {
        argv0: PROCESS_NAME,
        env,
        // In a session of its own, it escapes Ctrl-C, Ctrl-Z and whatever else is sent to the node's process group.
        detached: true,
        stdio: ["pipe", "ignore", "inherit", "pipe"],
      });
      const exited = new Promise<string>((resolve) => {
        child.on("error", ({ message }) => resolve(message));
        child.on("exit", (code, signal) => resolve(signal ?? `code ${code}`));
      });
      void exited.then(onExit);
      // A write to a guardian that has died fails, and its exit says so.
      child.stdin?.on("error", () => {});
      child.stdio?.[3]?.on("error", () => {}).on("data", onAnswer);
      const kill = (): void => void child.kill("SIGKILL");
      close = () => Promise.race([exited, sleep(EXIT_WAIT_MS, undefined, { ref: false })]).then(kill);
      // libuv hands a write to the kernel at once, unless the pipe is full.
      return { send: (report) => void child.stdin?.write(`${JSON.stringify(report)}\n`), kill };
    },
  });
  return {
    link,
    close() {
      link.dismiss();
      return close();
    },
  };
}
