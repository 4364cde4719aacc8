import { findRecordings } from "../../record/find-recordings.js";
import { readStory } from "../../record/run-story.js";
import { chooseRun, type RunChoice, type RunListing } from "../../record/runs.js";
import { tellStory } from "../../record/tell-story.js";
import { printLines } from "../print-lines.js";

const OTHERS_SHOWN = 5;

/** Explains one run of a recording, or of a folder of them. */
export async function why(place: string, options: RunChoice & { readonly json?: boolean } = {}): Promise<number> {
  const recordings = await findRecordings([place]);
  const { chosen, all, laterGaps } = await chooseRun(recordings, options);
  const { node } = chosen.recording[0].header;
  const later = recordings.slice(recordings.indexOf(chosen.recording) + 1);
  const story = await readStory(
    chosen,
    later.filter(([{ header }]) => header.node === node),
  );
  if (options.json) {
    console.log(JSON.stringify({ v: 1, node, ...story, laterGaps }));
  } else {
    const source = `From ${story.recording}, recorded by ${node}.`;
    const others = tellOfOthers(all.filter((run) => run !== chosen));
    const doubts = laterGaps.map((gap) => `A later run may be missing: ${gap}.`);
    printLines([...tellStory(story), "", source, ...others, ...doubts]);
  }
  return 0;
}

function tellOfOthers(others: readonly RunListing[]): string[] {
  if (others.length === 0) return [];
  const troubled = others.filter(({ outcome }) => outcome !== "succeeded");
  const named = troubled.slice(-OTHERS_SHOWN).map(({ id, outcome = "unfinished" }) => `${id} (${outcome})`);
  const list = troubled.length === 0 ? "" : `, among them ${named.join(", ")}`;
  return [`Other runs in it: ${others.length}${list}. Choose one with --run ID or --at TIME.`];
}
