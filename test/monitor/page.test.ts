import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { readText, shippedFile } from "../../src/app/files.js";
import { serveRecording } from "../../src/monitor/recording.js";
import { escapeXml } from "../../src/render/escape-xml.js";
import { SCENARIOS } from "../../src/sim/scenarios.js";
import { Simulation } from "../../src/sim/simulation.js";
import { World } from "../../src/sim/world.js";
import { serve, startNode } from "../runtime/harness.js";
import { buildPage } from "./build-page.js";
import { launchChromium, NO_CHROMIUM, skipsBrowser } from "./chromium.js";
import { box, openPage } from "./open-page.js";
import { LOOPBACK, startWatched, THIRD_TIME_LUCKY, view } from "./support.js";

const SLEEP = '<Sleep msec="900000"/>';
const HTML = '<img src="x" onerror="window.ran=1">';
const rooms = Array.from({ length: 100 }, (_, room) => {
  const shelves = Array.from({ length: 9 }, (_, shelf) => `<Sleep name="Shelf ${room}.${shelf}" msec="100"/>`);
  return `<Sequence name="Room ${room}">${shelves.join("")}</Sequence>`;
});
const WAREHOUSE = `<Sequence>${rooms.join("")}</Sequence>`;

if (skipsBrowser) console.warn(`The monitor's page is not tested. ${NO_CHROMIUM}`);

describe.skipIf(skipsBrowser)("the monitor's page in Chromium", { timeout: 120_000 }, () => {
  let browser;
  beforeAll(async () => {
    [browser] = await Promise.all([launchChromium(), buildPage()]);
  }, 120_000);
  afterAll(() => browser?.close(), 60_000);

  const open = (url, options?) => openPage(browser, url, options);

  it("tells each status in words, with the attempt, the reason and the changed value", async () => {
    const { monitor, node } = await startWatched(THIRD_TIME_LUCKY, { parameters: { blackboard: [["fixed", 1]] } });
    const { page, shows, text, count } = await open(monitor.url);
    await shows(box(7), "○ never tried");
    node.graph.advance(230);
    await shows(box(3), "● running, attempt 2 of 3");
    await shows(box(7), "✗ failed: CONDITION_FALSE");
    await shows("#failures", /Lucky.*CONDITION_FALSE/);
    await shows("#timeline", /Lucky✗ failed/);
    await shows("#blackboard .changed", /^tries▲ changed at 0\.\d s1$/);
    expect([await count("#blackboard li"), await count(".changed"), await count(`${box(7)}.earlier`)]).toEqual([
      2, 1, 1,
    ]);
    await page.click(box(7));
    await shows("#details", /CONDITION_FALSE at 0\.1 s/);
    node.graph.advance(5000);
    await shows("#state", "✓ succeeded");
    expect([await text(`${box(7)} .status`), await count(".changed")]).toEqual(["✓ succeeded", 0]);
  });

  it("shows the ledger, and warns of a goal that is unconfirmed", async () => {
    const { monitor, node } = await startWatched("<Work/>");
    const server = serve(node.graph, "/work");
    node.graph.advance(500);
    const { shows } = await open(monitor.url);
    await shows("#goals", "Work /work● active");
    node.graph.freeze(server.nodeName);
    node.call("stop");
    node.graph.advance(3000);
    await shows("#goals", "✗ unconfirmed");
    await shows("#reason", "a goal on /work may still be running");
    await shows(box(1), "■ halted");
  });

  it("keeps HTML in a name, a port, a key, a value and a run's id as text", async () => {
    const name = escapeXml(HTML);
    const tree = `<Sequence name="${name}"><ScriptCondition name="${name}" code="'${name}' == ''"/></Sequence>`;
    const { monitor, node } = await startWatched(tree, { parameters: { autostart: false } });
    node.send("run", { id: HTML, values: { [HTML]: `</pre><script>window.ran=1</script>`, nested: { [HTML]: 1 } } });
    node.graph.advance(500);
    const { page, shows, count } = await open(monitor.url);
    await page.click(box(2));
    const parts = ["#drawing", "#details", "#blackboard", "#failures", "#timeline", "#log", "#reason", "#moment"];
    for (const part of parts) await shows(part, HTML);
    await shows("#blackboard", "</pre><script>window.ran=1</script>");
    expect([await count("main img, main script"), await page.evaluate("window.ran")]).toEqual([0, undefined]);
  });

  it("folds, finds, zooms and pans in a tree of 1,000 nodes", async () => {
    const { monitor, node } = await startWatched(WAREHOUSE);
    const { page, shows, count } = await open(monitor.url);
    const isInView = async (selector) => {
      const [inner, outer] = await Promise.all([selector, "#viewport"].map((one) => page.locator(one).boundingBox()));
      return inner.height > 30 && inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height;
    };
    expect(await count(".node")).toBe(101);

    node.graph.advance(20_000);
    await shows('.node.action[data-tone="running"]', /Shelf \d\d/);
    expect([await isInView('.node.action[data-tone="running"]'), await count(".node")]).toEqual([true, 110]);

    await page.fill("#search", "shelf 87.");
    await page.press("#search", "Enter");
    await shows("#matches", "2 of 9");
    await shows(".node.selected", "Shelf 87.1");
    expect([await isInView(".node.selected"), await count(".node")]).toEqual([true, 110]);

    const before = await page.locator(".node.selected > rect").boundingBox();
    await page.mouse.move(before.x + 20, before.y - 30);
    await page.mouse.down();
    await page.mouse.move(before.x + 70, before.y);
    await page.mouse.up();
    expect((await page.locator(".node.selected > rect").boundingBox()).x).toBeCloseTo(before.x + 50, 0);
    await page.mouse.wheel(0, -400);
    await expect
      .poll(async () => (await page.locator(".node.selected > rect").boundingBox()).width, { timeout: 20_000 })
      .toBeGreaterThan(1.9 * before.width);

    await page.click("#unfold");
    expect(await count(".node")).toBe(1001);
    await page.click(`${box(1)} .folder`);
    expect(await count(".node")).toBe(1);
    await shows(".folder", "+1000");
  });

  it("walks, folds and unfolds the tree by keyboard", async () => {
    const { monitor } = await startWatched(THIRD_TIME_LUCKY);
    const { page, count } = await open(monitor.url);
    await page.focus("#fit");
    const after = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
      return [await page.getAttribute(":focus", "aria-activedescendant"), await count(".node")];
    };
    expect(await after("Tab", "ArrowDown")).toEqual(["node-1", 7]);
    expect(await after("ArrowDown", "ArrowDown", "ArrowRight")).toEqual(["node-4", 7]);
    expect(await after("ArrowLeft")).toEqual(["node-4", 4]);
    expect(await after("ArrowLeft")).toEqual(["node-3", 4]);
    expect(await after("End", "ArrowRight", "End", "ArrowUp")).toEqual(["node-6", 7]);
    expect(await page.getByRole("treeitem", { name: "Count: ○ never tried" }).count()).toBe(1);
    expect(await after("Home", "Enter", "Escape")).toEqual(["", 1]);
  });

  it.each([
    ["a desktop", { width: 1280, height: 700 }],
    ["a phone", { width: 360, height: 700 }],
  ])("shows a chosen node's details on %s, however far the page is scrolled", async (_, viewport) => {
    const blackboard = Array.from({ length: 60 }, (_, key) => [`key${key}`, key]);
    const { monitor, node } = await startWatched(SLEEP, { parameters: { blackboard } });
    node.graph.advance(500);
    const { page, shows, isInSight } = await open(monitor.url, { viewport });
    await page.locator("#blackboard li").last().scrollIntoViewIfNeeded();
    await page.click("#timeline button");
    await shows("#details", "msec = 900000");
    expect(await isInSight("#details b")).toBe(true);
  });

  it("keeps the focus and the reader's place while its lists grow", async () => {
    const tree = '<Retry num_attempts="-1"><Sequence><Sleep msec="1000"/><Work/></Sequence></Retry>';
    const { monitor, node } = await startWatched(tree);
    serve(node.graph, "/work", { outcome: "aborted", durationMs: 100 });
    node.graph.advance(15_000);
    const { page, count } = await open(monitor.url);
    const line = await page.locator("#log li").nth(12).elementHandle();
    await line.scrollIntoViewIfNeeded();
    const link = await page.locator("#goals button").first().elementHandle();
    await link.focus();
    const [before, lines] = [await line.boundingBox(), await count("#log li")];
    node.graph.advance(5000);
    await expect.poll(() => count("#log li"), { timeout: 20_000 }).toBeGreaterThan(lines);
    expect((await line.boundingBox()).y).toBeCloseTo(before.y, -0.5);
    expect(await link.evaluate((element) => element.matches(":focus"))).toBe(true);
  });

  it("says that keys were left out, and that a filter matches nothing", async () => {
    const blackboard = Array.from({ length: 70 }, (_, key) => [`key${key}`, "x".repeat(4000)]);
    const { monitor, node } = await startWatched(SLEEP, { parameters: { blackboard } });
    node.graph.advance(200);
    const { page, shows } = await open(monitor.url);
    await shows("#blackboard", "Keys left out for their size: 5.");
    await page.fill("#key-filter", "Pose");
    await shows("#blackboard", 'No key matches "Pose".');
  });

  it("tells a seventeenth viewer of the limit", async () => {
    const { monitor } = await startWatched(SLEEP);
    await Promise.all(Array.from({ length: 16 }, () => view(monitor.url)));
    const { shows } = await open(monitor.url);
    await shows("#stale", "already has 16 viewers, which is its limit");
  });

  it("says when its data is stale, and reconnects to a restarted node", async () => {
    const { monitor, node } = await startWatched(SLEEP);
    const { page, shows } = await open(monitor.url);
    await shows("#connection", "Live");
    node.shutDown();
    await monitor.close();
    await shows("#stale", /The node exited with code 0\. What you see is \d+ s old/);
    await startWatched('<Sleep name="Again" msec="5"/>', { port: Number(new URL(monitor.url).port) });
    await shows(box(1), /Again.*never tried/s);
    await shows("#connection", "Live");
    expect(await page.isVisible("#stale")).toBe(false);
  });

  it("says so too when the node goes silent with the connection open", async () => {
    // The monitor's timer is then a fake one, which never fires.
    vi.useFakeTimers({ toFake: ["setInterval"] });
    const { monitor } = await startWatched(SLEEP).finally(vi.useRealTimers);
    const { page, shows } = await open(monitor.url);
    await shows("#stale", "No news from the node.");
    expect(await page.isVisible("#stale")).toBe(true);
  });

  it("draws the simulated robot, and fits a phone", async () => {
    const { tree, world: worldFile, equipment, blackboard } = SCENARIOS.blocked;
    const [graph, world] = [new MemoryGraph(), new World(readText(shippedFile(worldFile)))];
    const { monitor } = await startWatched(readText(shippedFile(tree)), {
      graph,
      simulation: new Simulation(graph, world, equipment),
      parameters: { blackboard: Object.entries(blackboard(world)) },
    });
    const { page, shows } = await open(monitor.url, { viewport: { width: 360, height: 700 } });
    graph.advance(30_000);
    await shows("#state", "succeeded");
    const [robot, goal] = await Promise.all(
      ["#map .robot", "#map text:text-is('G')"].map((mark) => page.locator(mark).boundingBox()),
    );
    expect(Math.hypot(robot.x - goal.x, robot.y - goal.y)).toBeLessThan(25);
    expect(await page.getAttribute("#map .box", "d")).not.toBe("");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  });

  it("shows the latest values of a condition that goes on failing, and a node that threw as the cause", async () => {
    const tree = `<Repeat num_cycles="-1"><ReactiveFallback>
      <ScriptCondition name="Charged" code="level > 80"/>
      <Sequence><Script name="Throws" code="rate := level == 30 ? unset : 1"/><Sleep msec="100"/></Sequence>
    </ReactiveFallback></Repeat>`;
    const { monitor, node } = await startWatched(tree, { parameters: { blackboard: [["level", 10]] } });
    node.graph.advance(1000);
    node.send("set_blackboard", { level: 20 });
    node.graph.advance(1000);
    const { page, shows } = await open(monitor.url);
    await page.click(box(3));
    await shows("#details", /It had read:.*20/);
    node.send("set_blackboard", { level: 30 });
    node.graph.advance(1000);
    await shows("#state", "✗ error");
    await shows(".node.cause", /Throws.*✗ failed.*cause/s);
    await shows("#failures", "Throws");
  });

  it("tells of a refused cancel as past once its goal has ended, and links nothing to a reloaded tree", async () => {
    const { monitor, node } = await startWatched("<Sequence><Timeout msec='500'><Work/></Timeout></Sequence>", {
      parameters: { autostart: false },
    });
    serve(node.graph, "/work", { cancel: "refuse", durationMs: 9000 });
    node.call("start");
    node.graph.advance(4000);
    const { shows, text, count } = await open(monitor.url);
    await shows("#goals", /unconfirmedrun 1 \d\d:\d\d:\d\d CANCEL_REFUSED/);
    node.graph.advance(9000);
    await shows("#goals", /succeededrun 1 .* Before it ended: CANCEL_REFUSED$/);
    expect(await text("#reason")).not.toContain("may still be running");

    expect(await count(":is(#reason, #failures, #goals) button")).toBe(3);
    node.files["tree.xml"] = node.files["tree.xml"].replace("500", "600");
    node.call("reload");
    await shows("#reason", "Sequence/Timeout (of an earlier tree)");
    expect([await count(":is(#reason, #goals) button"), await text("#failures")]).toEqual([0, ""]);
  });

  it("shows a pause, and lists the runs as they end", async () => {
    const { monitor, node } = await startWatched('<Sleep msec="3000"/>', { parameters: { on_finish: "restart" } });
    node.graph.advance(1000);
    node.call("pause");
    node.graph.advance(2000);
    const { shows } = await open(monitor.url);
    await shows("#state", "■ paused");
    await shows("#timeline", "■ paused");
    await shows("#runs", /^1 \d\d:\d\d:\d\d■ paused/);
    node.call("resume");
    node.graph.advance(4000);
    await shows("#runs", /^2 [\d:]+● running1 [\d:]+, 5\.\d s✓ succeeded$/);
  });

  it("tells of a goal that the navigator refused, beside the run that goes on", async () => {
    const { monitor, node } = await startWatched(SLEEP);
    node.graph.advance(500);
    const reason = { node: "", code: "TF_STALE", message: "The robot's pose is 3 s old." };
    node.runtime.emit({ kind: "runRefused", id: "9f", reason });
    node.graph.advance(100);
    const { shows } = await open(monitor.url);
    await shows("#reason", /^A goal was refused at [\d:]+: TF_STALE The robot's pose/);
    await shows("#runs", /^9f [\d:]+✗ refusedTF_STALE.*1 [\d:]+● running$/);
  });

  describe("on a recording", () => {
    const NOON_MS = Date.UTC(2026, 2, 3, 12);

    async function serveEvents(events, port = 0) {
      const dated = events.map((event) => ({ ...event, wallMs: NOON_MS + (event.stamp - events[0].stamp) * 1000 }));
      const server = await serveRecording({ ...LOOPBACK, port, events: dated });
      onTestFinished(server.close);
      return server;
    }

    function recoveredRun() {
      const { graph, events } = startNode(`<Fallback><Work/>${THIRD_TIME_LUCKY}</Fallback>`);
      graph.advance(12_000);
      return events;
    }

    /** 383 runs, each begun as the last ends. Each has a warning, two fail, and in one a guard halts the leaf. */
    function shift() {
      const tree = `<Sequence><Fallback><Timeout msec="50"><Sleep msec="900"/></Timeout><AlwaysSuccess/></Fallback>
        <ReactiveFallback><ScriptCondition name="Blocked" code="blocked"/><Sleep name="Drive" msec="300"/></ReactiveFallback>
        <ScriptCondition name="Arrived" code="job != 100 &amp;&amp; job != 250"/></Sequence>`;
      const node = startNode(tree, { parameters: { autostart: false, tick_rate_hz: 10, publish_rate_hz: 1 } });
      for (let job = 1; job <= 383; job++) {
        node.send("run", { id: `job${job}`, values: { job, blocked: false } });
        node.graph.advance(200);
        if (job === 300) node.send("set_blackboard", { blocked: true });
        node.until(() => !node.runtime.runs.isUnderWay);
      }
      return node.events;
    }

    it("moves by the slider, the buttons, a mark and the arrow keys", async () => {
      const { page, shows } = await open((await serveEvents(recoveredRun())).url);
      await shows("#state", "succeeded");
      await page.fill("#slider", "1");
      await shows(box(2), "● running");
      await shows(box(5), "○ never tried");
      await shows("#moment", "3 Mar 2026 12:00:01");
      await page.locator("#slider").blur();
      await page.keyboard.press("ArrowRight");
      await shows("#position", /^1\.1 s/);
      await page.click("#next-mark");
      await shows(box(2), "✗ failed: SERVER_ABSENT");
      await page.click("#play");
      await shows("#state", "succeeded");
      await shows("#play", "Play");
      await page.click('#marks [data-kind="warning"]');
      await shows("#state", "running");
    });

    it("plays at the chosen speed", async () => {
      const { graph, events, shutDown } = startNode(SLEEP, { parameters: { tick_rate_hz: 1 } });
      graph.advance(600_000);
      shutDown();
      const { page, shows } = await open(`${(await serveEvents(events)).url}#at=0`);
      await page.clock.install({ time: 0 });
      await page.clock.pauseAt(3_600_000);
      await page.selectOption("#speed", "60×");
      await page.click("#play");
      await page.clock.runFor(2000);
      await shows("#position", /^2 min 0\.0 s/);
    });

    it("finds two failed runs and a guard's halt among 383, and links to them", async () => {
      const { url } = await serveEvents(shift());
      const { page, shows, count } = await open(url);
      await shows("#run-count", "Runs: 383");
      expect([await count('.sign[data-kind="failed run"]'), await count(".sign")]).toEqual([2, 3]);
      await page.click("#previous-mark");
      await shows("#moment", "run job300");
      await shows(box(8), /Drive.*■ halted/s);
      await page.click('.sign[data-kind="failed run"]');
      await shows("#moment", "run job100");

      await page.getByLabel("Only failed (2)").check();
      await shows("#runs", /^job250 12:0\d:\d\d, 0\.\d s✗ failedCONDITION_FALSE.*job100/);
      await page.click("#runs a");
      await shows("#moment", "run job250");
      await page.waitForURL(/#at=[\d.]+&run=job250$/);
      const linked = await open(await page.locator("#link").evaluate(({ href }) => href));
      await linked.shows("#state", "✗ failed");
      await page.goto(`${url}#run=job100`);
      await shows("#moment", "run job100");
      expect(Number(await page.inputValue("#slider"))).toBeLessThan(100);
      await linked.shows("#reason", /^Arrived CONDITION_FALSE/);
      await linked.shows("#blackboard", /job.*250/);
      await linked.shows("#runs [aria-current]", "job250");
    });

    it("starts afresh when another recording is served on its port", async () => {
      const first = await serveEvents(recoveredRun());
      const { shows, count } = await open(`${first.url}#at=1`);
      await shows("#state", "running");
      await first.close();
      const { graph, events } = startNode('<AlwaysFailure name="Other"/>');
      graph.advance(3000);
      await serveEvents(events, Number(new URL(first.url).port));
      await shows("#reason", "Other");
      expect([await count('[data-kind="failed run"]'), await count('[data-kind="end of run"]')]).toEqual([1, 0]);
    });
  });
});
