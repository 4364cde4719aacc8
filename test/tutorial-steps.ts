import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import { Child } from "./ros/support/child.js";

/** A block of code in docs/tutorial.md, with the prose that leads up to it. */
interface Block {
  readonly lead: string;
  readonly language: string;
  readonly code: string;
}

const ROS_HEADING = /^## \d+\. Run it on ROS$/m;

/** The page's blocks before the part that needs ROS, and from there on. */
export function readTutorial(checkout: string): { withoutRos: Block[]; onRos: Block[] } {
  const [withoutRos = [], onRos = []] = readFileSync(join(checkout, "docs/tutorial.md"), "utf8")
    .split(ROS_HEADING)
    .map((part) =>
      [...part.matchAll(/([\s\S]*?)^```(\w+)\n([\s\S]*?)^```$/gm)].map(([, lead = "", language = "", code = ""]) => ({
        lead: lead.trim(),
        language,
        code,
      })),
    );
  return { withoutRos, onRos };
}

/** Does what the page tells its reader to do, in an empty folder. */
export class TutorialReader {
  /** Every command that it has started, in order. */
  readonly shells: Child[] = [];
  readonly #env: NodeJS.ProcessEnv;
  #folder: string;

  /** `command` is what `bt-bridge` stands for. */
  constructor(folder: string, command: readonly string[], env: NodeJS.ProcessEnv) {
    const bin = join(folder, "bin");
    mkdirSync(bin);
    const quoted = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
    writeFileSync(join(bin, "bt-bridge"), `#!/bin/sh\nexec ${quoted} "$@"\n`, { mode: 0o755 });
    this.#env = { ...env, NO_COLOR: "1", PATH: bin + delimiter + env.PATH };
    this.#folder = folder;
  }

  /** Saves the files, runs the commands, and compares each output that the page shows. */
  async follow(blocks: readonly Block[], startsBeside: (shell: Child) => Promise<unknown> = async () => {}) {
    let [last, beside]: (Child | undefined)[] = [];
    for (const { lead, language, code } of blocks) {
      const isBeside = /second terminal[^\n]*$/.test(lead);
      if (language === "text") {
        const shell = isBeside ? beside : last;
        await expect.poll(() => shell?.stdout, { message: last?.stderr }).toMatch(patternOf(code));
      } else if (language !== "sh") {
        const [, name] = /`(\S+)`:$/.exec(lead) ?? expect.unreachable(`No file is named for:\n${code}`);
        (/to the end of `\S+`:$/.test(lead) ? appendFileSync : writeFileSync)(join(this.#folder, name), code);
      } else if (isBeside) {
        beside = this.#start(`exec ${code}`);
        await startsBeside(beside);
      } else {
        last = this.#start(code);
        // 1 is a verdict, such as a failed run, which the output shows. Anything else is a mistake.
        expect(await last.exited, `${code}${last.stdout}${last.stderr}`).toBeOneOf([0, 1]);
        this.#folder = join(this.#folder, /\bcd (\S+)/.exec(code)?.[1] ?? "");
      }
    }
  }

  #start(code: string): Child {
    const shell = new Child("sh", ["-c", `cd "$0"\n${code}`, this.#folder], this.#env);
    this.shells.push(shell);
    return shell;
  }
}

/** `...` stands for anything. Counts of runs, and the start and length of a real run, may differ. */
function patternOf(shown: string): RegExp {
  const source = shown
    .trim()
    .split(/\n?\.\.\.\n?/)
    .map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"))
    .join("[^]*")
    .replace(/\d+ runs\b/g, "[\\d,]+ runs")
    .replace(/begun [\d :-]+/, "begun [\\d :-]+")
    .replace(/after [\d\\.]+ s/, "after [\\d.]+ s");
  return new RegExp(`^${source}\\n?$`);
}
