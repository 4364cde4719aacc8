#!/usr/bin/env node
import { Argument, Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { UserError } from "../app/user-error.js";
import { VERSION } from "../app/version.js";
import { describeMistake } from "./describe-mistake.js";

const EXIT_USAGE = 2;
const MAX_PORT = 65535;

/** Takes out each `--ros-args ... [--]`, which is ROS's to read. */
function splitArguments(all: readonly string[]): { own: string[]; ros: string[] } {
  const parts = { own: [] as string[], ros: [] as string[] };
  let isRos = false;
  for (const argument of all) {
    isRos ||= argument === "--ros-args";
    (isRos ? parts.ros : parts.own).push(argument);
    isRos &&= argument !== "--";
  }
  return parts;
}

function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

/** Alone, it stands for port 0, which is any free one. */
function monitorOption(description: string): Option {
  return new Option("--monitor [port]", description).preset("0").argParser((text) => {
    if (/^\d+$/.test(text) && Number(text) <= MAX_PORT) return Number(text);
    throw new InvalidArgumentError(`Give a port up to ${MAX_PORT}, or put --monitor last.`);
  });
}

function withLeafOptions(command: Command): Command {
  return command
    .option("--leaves <file>", "a YAML file that declares leaves (repeatable)", repeated)
    .option("--plugin <file>", "a JavaScript module that defines leaves (repeatable)", repeated);
}

/** Each command is imported only when it runs, so that the node starts quickly and stays small. */
function defineProgram(rosArguments: readonly string[]): Command {
  const program = new Command("bt-bridge")
    .description("A behavior-tree executive for ROS 2 robots.")
    .version(VERSION)
    .showSuggestionAfterError()
    .exitOverride()
    .hook("preAction", (_, command) => {
      if (rosArguments.length === 0 || command.name() === "run") return;
      throw new UserError(`only "run" takes --ros-args. See "bt-bridge ${command.name()} --help"`);
    });

  program
    .command("demo [scenario]")
    .description("run a shipped tree on the built-in simulated robot, with no ROS")
    .option("--record <file>", "record it to this MCAP file or folder")
    .addOption(monitorOption("watch it in a browser"))
    .action(async (scenario, options) => {
      process.exitCode = await (await import("./commands/demo.js")).demo(scenario, options);
    });

  program
    .command("run [tree]")
    .usage("[tree] [--ros-args ...]")
    .description("run the ROS node")
    .action(async (tree) => {
      // A plugin may have left a timer or a socket open.
      process.exit(await (await import("./commands/run.js")).run(tree, rosArguments));
    });

  withLeafOptions(program.command("check <files...>"))
    .description("find every mistake in trees before anything moves")
    .option("--models <file>", "a Groot2 palette that declares nodes (repeatable)", repeated)
    .option("--params-file <file>", "ROS parameters that give enums and initial values (repeatable)", repeated)
    .option("--json", "print one JSON array")
    .action(async (files, options) => {
      process.exitCode = await (await import("./commands/check.js")).check(files, options);
    });

  program
    .command("test <files...>")
    .description("run trees against scripted leaves or servers, on virtual time")
    .option("--coverage", "show each node that never ran, succeeded, failed or was halted")
    .option("-o, --output <file>", "draw that coverage in an SVG file")
    .option("--junit <file>", "write a JUnit XML report")
    .option("--json", "print one JSON line for each case")
    .action(async (files, options) => {
      process.exitCode = await (await import("./commands/test.js")).test(files, options);
    });

  program
    .command("verify <files...>")
    .description("try every way in which a few things go wrong, and find the run that breaks a rule")
    .option("--faults <count>", "how many things may go wrong in one run", wholeNumber(0, 10), 2)
    .option("--budget <seconds>", "how long to search each scenario", wholeNumber(1, 604_800), 300)
    .option("-o, --output <file>", "write the shortest such run as a test that fails")
    .option("--junit <file>", "write a JUnit XML report")
    .option("--json", "print one JSON line for each scenario")
    .action(async (files, options) => {
      process.exitCode = await (await import("./commands/verify.js")).verify(files, options);
    });

  withLeafOptions(program.command("render <file>"))
    .description("draw a tree, as text or SVG")
    .option("-o, --output <file>", "write an SVG file")
    .option("--tree <id>", "draw this tree of the file")
    .action(async (file, options) => {
      process.exitCode = await (await import("./commands/render.js")).render(file, options);
    });

  withLeafOptions(program.command("nodes"))
    .description("list the node types")
    .option("--palette", "print a Groot2 palette")
    .option("--xsd", "print an XML schema of version 4 trees, for editors")
    .option("--markdown", "print the node reference")
    .action(async (options) => {
      process.exitCode = await (await import("./commands/nodes.js")).nodes(options);
    });

  program
    .command("schema")
    .description("print a JSON Schema of leaf files or scenario files, for editors")
    .addArgument(new Argument("<kind>", "the kind of file").choices(["leaves", "scenario"]))
    .action(async (kind) => (await import("./commands/schema.js")).schema(kind));

  program
    .command("types <types...>")
    .description("print TypeScript types of ROS interfaces, such as nav2_msgs/action/Spin, for plugins")
    .action(async (names) => (await import("./commands/types.js")).types(names));

  withLeafOptions(program.command("replay <recording>"))
    .description("feed a recording to a fresh runtime, and report the first difference")
    .option("--tree <file>", "show where this edited tree would first have acted differently")
    .addOption(
      monitorOption("instead show it in a browser, with a time slider").conflicts(["tree", "leaves", "plugin", "json"]),
    )
    .option("--json", "print one JSON object")
    .action(async (recording, options) => {
      process.exitCode = await (await import("./commands/replay.js")).replay(recording, options);
    });

  program
    .command("why <recording>")
    .description("explain the latest run in a recording, or in a folder of them")
    .option("--run <id>", "explain this run; the start of a long id is enough")
    .addOption(new Option("--at <time>", "explain the moment at this ROS time, time of day or date").conflicts("run"))
    .addOption(new Option("--list", "list every run, with its time and outcome").conflicts(["run", "at"]))
    .option("--json", "print one JSON object")
    .action(async (recording, options) => {
      process.exitCode = await (await import("./commands/why.js")).why(recording, options);
    });

  program
    .command("extract <recording>")
    .description("write a recorded run as a scenario that expects what happened")
    .requiredOption("-o, --output <file>", "the test to write")
    .option("--run <id>", "this run, and not the latest")
    .option("--plugin <file>", "a JavaScript module that the recorded node had (repeatable)", repeated)
    .action(async (recording, options) => {
      process.exitCode = await (await import("./commands/extract.js")).extract(recording, options);
    });

  program
    .command("stats <recordings...>")
    .description("show each Fallback's success rates and durations, over files and folders")
    .option("--json", "print one JSON object")
    .action(async (recordings, options) => {
      process.exitCode = await (await import("./commands/stats.js")).stats(recordings, options);
    });

  return program;
}

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  const { own, ros } = splitArguments(process.argv.slice(2));
  // `ros2 run` and launch files give only ROS arguments.
  await defineProgram(ros).parseAsync(own.length === 0 && ros.length > 0 ? ["run"] : own, { from: "user" });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
  } else {
    const mistake = await describeMistake(error);
    if (mistake === undefined) throw error;
    process.stderr.write(`${mistake}\n`, () => process.exit(EXIT_USAGE));
  }
}
