import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";

const GRACE_MS = 5000;

/** A process that a test started. It is only ever signalled by its own pid. */
export class Child {
  readonly process: ChildProcessWithoutNullStreams;
  /** The exit code, or the name of the signal that ended it. */
  readonly exited: Promise<number | string>;
  stdout = "";
  stderr = "";

  constructor(command: string, args: readonly string[], env: NodeJS.ProcessEnv) {
    this.process = spawn(command, args, { env });
    this.process.stdout.setEncoding("utf8").on("data", (text) => {
      this.stdout += text;
    });
    this.process.stderr.setEncoding("utf8").on("data", (text) => {
      this.stderr += text;
    });
    // A write to a process that has died is reported through `exited`.
    this.process.stdin.on("error", () => {});
    this.exited = new Promise((resolve, reject) => {
      this.process.on("error", reject).on("close", (code, signal) => resolve(code ?? signal ?? "unknown"));
    });
  }

  /** SIGKILL is a crash, and SIGSTOP a freeze that SIGCONT ends. */
  signal(signal: NodeJS.Signals) {
    this.process.kill(signal);
  }

  /** Asks it to exit, and kills it if it does not. */
  async end() {
    this.signal("SIGCONT");
    this.signal("SIGTERM");
    const timer = setTimeout(() => this.signal("SIGKILL"), GRACE_MS);
    await this.exited;
    clearTimeout(timer);
  }
}
