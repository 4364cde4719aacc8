import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { Request, Subscriber } from "zeromq";
import { launchChromium, skipsBrowser } from "../monitor/chromium.js";
import { box, openPage } from "../monitor/open-page.js";
import { freePort, view } from "../monitor/support.js";
import { Child } from "./support/child.js";
import { it } from "./support/rig.js";
import { until } from "./support/until.js";

const MAIN = join(import.meta.dirname, "../../dist/cli/main.js");
const DRIVE = '<NavigateDetour goal="5;0"/>';

describe("a node with viewers", () => {
  it("cancels its goal on Ctrl-C and exits with 0, while they stay connected", async ({ rig }) => {
    const [monitor_port, groot2_port] = [await freePort(), await freePort()];
    const peer = rig.peer();
    await peer.nav2({ speed: 0 });
    await peer.scriptAction("navigate_to_pose", { cancel_after: 0.5 });
    const bridge = rig.bridge({ peer, tree: DRIVE, parameters: { monitor_port, groot2_port } });
    await peer.sees("navigate_to_pose", "accepted");

    const url = `http://127.0.0.1:${monitor_port}/`;
    await bridge.logs(url);
    const [reading, stalled] = [await view(url), await view(url)];
    stalled.response.pause();
    // Browsers open connections before they have anything to ask.
    const silent = connect(monitor_port, "127.0.0.1").on("error", () => {});
    const [groot2, notices] = [new Request({ linger: 0 }), new Subscriber({ linger: 0 })];
    onTestFinished(() => {
      silent.destroy();
      groot2.close();
      notices.close();
    });
    groot2.connect(`tcp://127.0.0.1:${groot2_port}`);
    notices.connect(`tcp://127.0.0.1:${groot2_port + 1}`);
    await groot2.send("\x02Sabcd");
    expect([...(await groot2.receive())[1]]).toEqual([1, 0, 1]);
    await until(() => reading.frames.some(({ goals }) => goals?.[0]?.state === "active"));

    bridge.signal("SIGINT");
    await peer.sees("navigate_to_pose", "cancel");
    // Under ros2 launch one Ctrl-C arrives twice.
    bridge.signal("SIGINT");
    expect(await bridge.exited).toBe(0);
    expect(peer.story("navigate_to_pose")).toEqual(["requested", "accepted", "cancel", "canceled"]);
    await reading.closed;
    expect(Object.assign({}, ...reading.frames)).toMatchObject({
      exitCode: 0,
      status: { state: "stopped" },
      goals: [{ outcome: "canceled" }],
    });
  });
});

describe.skipIf(skipsBrowser)("the page in Chromium", { timeout: 180_000 }, () => {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  const cli = (rig, ...args) => rig.own(new Child(process.execPath, [MAIN, ...args], rig.env));

  async function openRecording(rig, record) {
    const replay = cli(rig, "replay", record, "--monitor");
    return openPage(browser, await until(() => /http:\S+\//.exec(replay.stdout)?.[0]));
  }

  it("warns of a cancel that an rclpy server refuses, and tells it as past once the goal ends", async ({ rig }) => {
    const monitor_port = await freePort();
    const peer = rig.peer();
    await peer.nav2({ speed: 0 });
    await peer.scriptAction("navigate_to_pose", { cancel: "refuse" });
    const bridge = rig.bridge({ peer, tree: DRIVE, parameters: { monitor_port } });
    await peer.sees("navigate_to_pose", "accepted");
    const { shows, text } = await openPage(browser, `http://127.0.0.1:${monitor_port}/`);
    await shows("#goals", "● active");
    await bridge.trigger("stop");
    await shows("#reason", "Unconfirmed: a goal on /navigate_to_pose may still be running");
    await shows("#goals", /✗ unconfirmedrun 1 .*CANCEL_REFUSED/);
    await shows(box(1), "■ halted");
    await peer.nav2({ speed: 5 });
    await shows("#goals", "Before it ended: CANCEL_REFUSED");
    expect(await text("#reason")).not.toContain("Unconfirmed");
  });

  it("says that a recording was cut off by kill -9, at the time that why gives", async ({ rig }) => {
    const record = join(rig.folder, "recordings");
    const peer = rig.peer();
    await peer.nav2({ speed: 0 });
    const bridge = rig.bridge({ peer, tree: DRIVE, parameters: { record } });
    const statuses = await bridge.output("status");
    await peer.sees("navigate_to_pose", "accepted");
    // A quiet stretch, in which nothing changes but the time.
    const before = statuses.length;
    await until(() => statuses.length > before + 3);
    bridge.signal("SIGKILL");
    await bridge.exited;

    const why = cli(rig, "why", record, "--json");
    const { page, shows } = await openRecording(rig, record);
    await shows("#state", "running, then cut off");
    await shows("#reason", "The recording breaks off here");
    await shows("#runs", "unfinished");
    await why.exited;
    const { stamp, seconds } = JSON.parse(why.stdout);
    const shownS = Number(/ROS time ([\d.]+)/.exec(await page.textContent("#moment"))[1]);
    expect(Math.abs(shownS - (stamp + seconds))).toBeLessThan(0.11);
    expect(seconds).toBeGreaterThan(1);
  });

  it("shows what the cap deleted as not recorded, and the run as it stood after that", async ({ rig }) => {
    const record = join(rig.folder, "recordings");
    const peer = rig.peer();
    await peer.nav2({ speed: 0 });
    const tree = `<Sequence><AlwaysSuccess name="Undock"/>${DRIVE}</Sequence>`;
    const bridge = rig.bridge({ peer, tree, parameters: { record, record_max_mb: 0.15, publish_rate_hz: 50 } });
    await peer.sees("navigate_to_pose", "accepted");
    await bridge.shows("goals", ({ goals }) => goals[0]?.state === "active");
    // Noise does not compress. Once two parts are gone, the goal was active before the first that is left.
    while (readdirSync(record).some((name) => !name.includes(".part") || name.includes(".part0002"))) {
      const noise = randomBytes(3000).toString("base64");
      await bridge.send("set_blackboard", { noise });
      await bridge.shows("blackboard", ({ values }) => values.noise === noise);
    }
    bridge.signal("SIGINT");
    await bridge.exited;

    const { page, shows } = await openRecording(rig, record);
    await shows(box(2), "✓ succeeded");
    await page.click('#marks [data-kind="not recorded"]');
    await shows("#state", "? not recorded");
    await shows("#reason", /Not recorded: parts? 1 .*missing/);
    await shows("#goals", "Not recorded.");
    await shows(box(2), "? not recorded");
    const { breaks } = await (await fetch(new URL("source", page.url()))).json();
    await page.goto(new URL(`#at=${breaks[0].endS}`, page.url()).href);
    await shows(box(3), "● running");
    await shows("#goals", "● active");
  });
});
