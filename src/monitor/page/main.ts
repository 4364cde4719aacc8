import type { Frame } from "../frame.js";
import { showStale } from "./connection.js";
import { byId } from "./dom.js";
import { showHeader } from "./header.js";
import { followNode } from "./live-feed.js";
import { showMap } from "./map-panel.js";
import { showBlackboard, showDetails, showFailures, showGoals, showLog } from "./panels.js";
import { playRecording } from "./player.js";
import { showRuns } from "./runs-panel.js";
import { Scene } from "./scene.js";
import { openSource } from "./source.js";
import { showTimeline } from "./timeline.js";
import { TreePanel } from "./tree-panel.js";

const scene = new Scene();
const treePanel = new TreePanel(scene, drawSoon);
let isDrawDue = false;

function onFrame(frame: Frame): void {
  scene.add(frame);
  drawSoon();
}

/** A slow or hidden page draws less often than frames arrive, and so does not fall behind. */
function drawSoon(): void {
  if (isDrawDue) return;
  isDrawDue = true;
  requestAnimationFrame(() => {
    isDrawDue = false;
    treePanel.show();
    showDetails(scene, treePanel.selected);
    showMap(scene.latest.map);
    for (const show of [showHeader, showRuns, showFailures, showGoals, showBlackboard, showTimeline, showLog])
      show(scene);
  });
}

for (const id of ["key-filter", "only-failed", "window"]) byId(id).addEventListener("input", drawSoon);

try {
  const source = await openSource();
  if (source.kind === "live") {
    followNode((frame) => {
      if (frame.isWhole) scene.runs.clear();
      scene.addRuns(frame.runs);
      onFrame(frame);
    });
  } else {
    scene.isRecording = true;
    scene.addRuns(source.runs);
    playRecording(source, onFrame);
  }
} catch {
  showStale("The monitor did not answer. Reload the page.");
}
