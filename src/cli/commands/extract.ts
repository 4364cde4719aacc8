import { existsSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { findTree, readText, writeText } from "../../app/files.js";
import type { NodeParameters } from "../../app/node-parameters.js";
import { openScenarioFile } from "../../app/scenario-file.js";
import { startReplay } from "../../app/start-replay.js";
import { UserError } from "../../app/user-error.js";
import { chooseRun } from "../../explain/list-runs.js";
import { toPose2D } from "../../geometry/pose.js";
import { tfBuffer } from "../../geometry/tf-buffer.js";
import { findRecordings } from "../../record/find-recordings.js";
import { replayRecording } from "../../record/replay.js";
import type { Runtime } from "../../runtime/runtime.js";
import { remembering } from "../../runtime/tree-loader.js";
import { type PoseReader, RecordedRun } from "../../testing/extract/recorded-run.js";
import { shorten } from "../../testing/extract/shorten.js";
import { toScenario } from "../../testing/extract/to-scenario.js";
import { judgeScenario } from "../../testing/scenario/judge-scenario.js";
import type { Scenario } from "../../testing/scenario/read-scenarios.js";
import { type ScenarioText, writeScenario } from "../../testing/scenario/write-scenario.js";
import type { TreeFiles } from "../../xml/tree-files.js";
import { printLines } from "../print-lines.js";
import { requireNewFile } from "../scenario-paths.js";

interface ExtractOptions {
  readonly output: string;
  readonly run?: string;
  readonly plugin?: readonly string[];
}

/** To the centimetre, so that a robot that stands still has one pose. */
const readPose: PoseReader = ({ link }) => {
  const pose = link.shared(tfBuffer).robotPose();
  if ("code" in pose) return null;
  const { x, y, yawRad } = toPose2D(pose);
  const short = (value: number): number => Number(value.toFixed(2)) + 0;
  return { x: short(x), y: short(y), yaw: short(yawRad) };
};

/** Writes a recorded run as a scenario that expects what happened. Returns 1 if that scenario does not pass. */
export async function extract(place: string, options: ExtractOptions): Promise<number> {
  const { output, plugin = [] } = options;
  requireNewFile(output, [place]);
  const { chosen } = await chooseRun(await findRecordings([place]), options);
  const [{ file, header }] = chosen.recording;
  const { id } = chosen.run;
  if (chosen.run.isRestored) {
    throw new UserError(
      `run ${id} cannot be extracted: it was taken up from state_file, and a scenario starts a run at its beginning. ` +
        "To extract what came before the restart, name the recording of the earlier process",
    );
  }
  const run = new RecordedRun({ id, startStamp: chosen.asked.stamp }, readPose);
  const notes: string[] = [];
  let replayed: { runtime: Runtime; parameters: NodeParameters; files: TreeFiles } | undefined;
  const { difference, gap } = await replayRecording(chosen.recording, {
    isEdited: false,
    isDone: (isAtGap) => run.isOver || (isAtGap && run.startS !== undefined),
    async start(from, observer) {
      replayed = undefined;
      const observers = [observer, (event) => run.observe(event, replayed?.runtime)] satisfies (typeof observer)[];
      replayed = { ...(await startReplay({ file, header, ...from, observers, notes }, { plugin })), files: from.world };
      run.begin(replayed.runtime);
      return replayed.runtime;
    },
  });
  if (replayed === undefined || run.tree === undefined || run.startS === undefined || (difference && !run.ending)) {
    const gaps = [...(header.part > 1 ? [`it starts at part ${header.part}`] : []), ...(gap ? [gap] : [])].join("; ");
    const why = difference
      ? `it does not replay. See "bt-bridge replay ${file}"`
      : `it ended before its first tick${gaps && `, or began in a part that is gone. Of the recording, ${gaps}`}`;
    throw new UserError([`run ${id} cannot be extracted: ${why}`, ...notes].join("\n"));
  }
  if (gap && !run.isOver) notes.push(`The rest of the run is not in the recording: ${gap}.`);

  const { parameters } = replayed;
  const files = remembering(replayed.files, new Map(run.tree.source.texts));
  const namespace = header.node.slice(0, header.node.lastIndexOf("/") + 1);
  const { tick_rate_hz, tree_format, global_frame, robot_base_frame, enums } = parameters;
  const folder = dirname(resolve(output));
  /** The test follows the user's own file, so that it tells whether a later edit has mended the fault. */
  const reference = (path: string, index = 0): string => {
    if (existsSync(path) && readText(path) !== files.read(path)) notes.push(`${path} has changed since the recording.`);
    if (existsSync(path)) return relative(folder, path);
    const copy = output.replace(/\.ya?ml$/i, `.leaves-${index + 1}$&`);
    writeText(copy, files.read(path));
    notes.push(`${path} is not on this computer, so its recorded text is now in ${copy}.`);
    return basename(copy);
  };
  const treeFile = run.tree.file;
  const shippedName = /\/config\/trees\/([^/]+)$/.exec(treeFile)?.[1] ?? "";
  const isShipped = findTree(shippedName) !== shippedName && readText(findTree(shippedName)) === files.read(treeFile);
  if (!isShipped && !existsSync(treeFile))
    notes.push(`${treeFile} is not on this computer, so the test holds its text.`);
  const whole: ScenarioText = {
    name: `run ${id} of ${basename(file)}`,
    tree: isShipped ? basename(treeFile) : existsSync(treeFile) ? reference(treeFile) : files.read(treeFile),
    leaves: parameters.leaves.map(reference),
    plugins: plugin.map((path) => relative(folder, path)),
    parameters: { main_tree: run.tree.treeId, tree_format, tick_rate_hz, global_frame, robot_base_frame },
    enums,
    ...toScenario(run, 1 / tick_rate_hz, namespace, notes),
  };
  const write = (scenario: ScenarioText): void =>
    writeText(
      output,
      writeScenario(scenario, [`Extracted by bt-bridge from run ${id} of ${basename(file)}.`, ...new Set(notes)]),
    );

  // What is tried is what a user's `test` would read, and it stays on the disk should the rest fail.
  write(whole);
  const first = await openScenarioFile(output);
  write(
    first.copyFor(
      folder,
      shorten(first.scenarios[0] as Scenario, (scenario) => first.play(scenario, true)),
    ),
  );
  const { file: yaml, scenarios, play } = await openScenarioFile(output);
  const result = judgeScenario(yaml, scenarios[0] as Scenario, play(scenarios[0] as Scenario));
  const verdict = result.ok ? "It passes." : "It does not pass, since a scenario cannot play all that happened:";
  printLines([
    `Wrote run ${id} as the test ${output}. ${verdict}`,
    ...result.notes.flatMap((note) => note.split("\n")).map((line) => `  ${line}`),
    ...new Set(notes),
    "It keeps only the fields and the changes that made a difference to this run.",
  ]);
  return result.ok ? 0 : 1;
}
