import { stripVTControlCharacters } from "node:util";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { demo } from "../../src/cli/commands/demo.js";

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

/** Runs the demo on a pipe, or on a double of a terminal. Ctrl-C is pressed once `interruptAt` has been shown. */
async function run(scenario: string | undefined, { isTTY = false, interruptAt = "" } = {}) {
  let raw = "";
  const write = (text: unknown) => {
    raw += text;
    if (interruptAt && String(text).includes(interruptAt)) {
      interruptAt = "";
      setImmediate(() => process.listeners("SIGINT").at(-1)?.("SIGINT"));
    }
    return true;
  };
  const { stdout } = process;
  const real = { isTTY: stdout.isTTY, columns: stdout.columns, rows: stdout.rows, hasColors: stdout.hasColors };
  onTestFinished(() => void Object.assign(stdout, real));
  Object.assign(stdout, { isTTY, columns: 80, rows: 24, hasColors: () => false });
  vi.stubEnv("TERM", "xterm");
  vi.spyOn(stdout, "write").mockImplementation(write);
  vi.spyOn(console, "log").mockImplementation((text) => write(`${text}\n`));
  const code = await demo(scenario);
  const text = stripVTControlCharacters(raw);
  const table = text.slice(text.lastIndexOf("Alternative")).split("\n\n")[0] ?? "";
  const results = table.split("\n").slice(1);
  return { code, raw, text, results: results.map((row) => row.replace(/ +[\d.]+ s/, "").replace(/ +/g, " ")) };
}

describe("the demo", () => {
  it.each([
    {
      scenario: "open",
      results: ["NavigateDirect succeeded", "NavigateDetour never tried", "WaitAndRetry never tried"],
    },
    {
      scenario: "blocked",
      results: ["NavigateDirect failed PATH_BLOCKED", "NavigateDetour succeeded", "WaitAndRetry never tried"],
    },
    {
      scenario: "crowded",
      results: ["NavigateDirect failed PATH_BLOCKED", "NavigateDetour failed ABORTED", "WaitAndRetry succeeded"],
    },
    { scenario: "localise", results: ["UseGPS succeeded", "UseVisualOdom halted"] },
    {
      scenario: "sensors",
      results: [
        "UseHighPrecisionLiDAR failed STALE",
        "UseLowPrecisionLiDAR succeeded",
        "UseUltrasonicSensor never tried",
        "UseDeadReckoning never tried",
      ],
    },
    {
      scenario: "recover",
      results: ["AutoRecover failed ABORTED", "RequestRemoteAssistance succeeded", "EnterSafeMode never tried"],
    },
  ])("ends $scenario with each alternative's result", async ({ scenario, results }) => {
    expect(await run(scenario)).toMatchObject({ code: 0, results });
  });

  it("tells by default, in plain lines, of a goal that is cancelled and has ended before the detour leaves", async () => {
    const { raw, text } = await run(undefined);
    expect(raw).toBe(text);
    expect(text).toMatch(/box appears.*Cancelling .*NavigateDirect.*has ended \(canceled\).*Sent .*NavigateDetour/s);
  });

  it("patrols, docks when the battery is low, and goes on to the waypoint that it had not reached", async () => {
    const { code, text } = await run("patrol");
    expect(text).toMatch(
      /Cancelling the goal of (Waypoint\d).*GoToDock succeeded.*LeaveDock succeeded\n[^\n]*Trying \1/s,
    );
    expect([code, text.match(/s {2}Waypoint\d succeeded/g)?.length]).toEqual([0, 6]);
  });

  it("delivers two orders, through a pause and a visit to the dock", async () => {
    const { code, text } = await run("deliver");
    expect(text).toMatch(
      /~\/pause.*has ended \(canceled\).*~\/resume.*Release succeeded.*LeaveDock succeeded.*Release succeeded/s,
    );
    expect(code).toBe(0);
  });

  it("draws the map and the tree on a terminal, and cancels the goal on Ctrl-C", async () => {
    const { code, text, results } = await run("open", { isTTY: true, interruptAt: "Sent the goal" });
    expect(text).toMatch(/██ +●→(· )+G +██/);
    expect(text).toContain("├─ ● NavigateDirect  running");
    expect(text).toMatch(/has ended\s+\(canceled\)/);
    expect([code, results[0]]).toEqual([0, "NavigateDirect halted"]);
  });

  it.each([
    { name: "crowed", hint: 'did you mean "crowded"?' },
    { name: "constructor", hint: "choose one of open, blocked, crowded" },
  ])("refuses the scenario $name", async ({ name, hint }) => {
    await expect(demo(name)).rejects.toThrow(hint);
  });
});
