import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** behaviortreepy wraps BehaviorTree.CPP 4.8.2. */
const PEERS = ["behaviortreepy==0.1.4", "py_trees==2.6.0"];
const VENV = join(homedir(), ".cache", "bt-bridge", "engine-peers");
const PYTHON = join(VENV, "bin", "python");

/** Runs a Python script of this folder with JSON in and JSON out, after installing the peers if need be. */
export function askPeer<Answer>(script: string, request: unknown): Answer {
  const stamp = join(VENV, PEERS.join("+"));
  if (!existsSync(stamp)) {
    execFileSync("python3", ["-m", "venv", VENV], { stdio: "inherit" });
    execFileSync(PYTHON, ["-m", "pip", "install", "--quiet", ...PEERS], { stdio: "inherit" });
    writeFileSync(stamp, "");
  }
  const path = fileURLToPath(new URL(script, import.meta.url));
  const options = { input: JSON.stringify(request), encoding: "utf8", maxBuffer: 2 ** 30 } as const;
  return JSON.parse(execFileSync(PYTHON, ["-B", path], options));
}
