import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { YamlFile } from "../nodes/declared/yaml-file.js";
import { LoadError } from "../runtime/load-error.js";
import { type LeafSource, remembering } from "../runtime/tree-loader.js";
import { judgeScenario, type ScenarioResult } from "../testing/scenario/judge-scenario.js";
import { type Happened, type Loading, playScenario } from "../testing/scenario/play-scenario.js";
import { readScenarios, type Scenario } from "../testing/scenario/read-scenarios.js";
import type { ScenarioText } from "../testing/scenario/write-scenario.js";
import { formatDiagnostic } from "../xml/diagnostic.js";
import { findTree, readText, treeFiles } from "./files.js";
import { leafSource } from "./leaf-catalog.js";

/** A YAML file of scenarios. The files that it names are relative to it, and each is read once. */
export interface ScenarioFile {
  readonly file: YamlFile;
  readonly scenarios: readonly Scenario[];
  /** As `playScenario`, for one of them or an edit of one. Throws a `LoadError` if its tree or leaves do not load. */
  play(scenario: Scenario, isSearch?: boolean): Happened;
  /** One of them as a file of its own in that folder would hold it. */
  copyFor(folder: string, scenario: Scenario): ScenarioText;
}

/** Throws a `LoadError` with every mistake in the file. */
export async function openScenarioFile(name: string): Promise<ScenarioFile> {
  const file = new YamlFile({ file: name, text: readText(name) });
  const suite = readScenarios(file);
  if (!suite || file.diagnostics.length > 0) throw new LoadError(file.diagnostics.map(formatDiagnostic).join("\n\n"));
  const beside = (path: string): string => (isAbsolute(path) ? path : join(dirname(name), path));
  const isShipped = (tree: string): boolean => !existsSync(beside(tree)) && findTree(tree) !== tree;
  const source = await leafSource({ leaves: suite.leaves.map(beside), plugin: suite.plugins.map(beside) });
  const hasPlugins = suite.plugins.length > 0;
  let declared: ReturnType<LeafSource> | undefined;
  const leaves: LeafSource = (world) => (declared ??= source(world));
  /** By the `pathOf` of each scenario, which its edits share. */
  const loadings = new Map<Scenario["pathOf"], Loading & { readonly tree: string }>();

  function loadingOf({ tree: given }: Scenario): Loading & { readonly tree: string } {
    const tree = isInline(given) ? `${name} (tree)` : isShipped(given) ? findTree(given) : beside(given);
    const read = (path: string): string => (isInline(given) && path === tree ? asDocument(given) : readText(path));
    return { tree, leaves, files: remembering({ ...treeFiles, read }), checked: new Map(), hasPlugins };
  }

  return {
    file,
    scenarios: suite.scenarios,
    play(scenario, isSearch) {
      const { tree, ...loading } = loadings.get(scenario.pathOf) ?? loadingOf(scenario);
      loadings.set(scenario.pathOf, { tree, ...loading });
      try {
        return playScenario(
          { ...scenario, tree, blackboard_files: scenario.blackboard_files?.map(beside) },
          loading,
          isSearch,
        );
      } catch (error) {
        if (!(error instanceof LoadError)) throw error;
        const finding = {
          severity: "error",
          code: "bad-tree",
          message: "the tree of this test does not load",
        } as const;
        const place = formatDiagnostic(file.locate({ path: scenario.pathOf("tree") }, finding));
        throw new LoadError(`${place}\n\n${error.message}`);
      }
    },
    copyFor(folder, scenario) {
      const moved = (path: string): string => (isAbsolute(path) ? path : relative(folder, beside(path)));
      return {
        ...scenario,
        tree: isInline(scenario.tree) || isShipped(scenario.tree) ? scenario.tree : moved(scenario.tree),
        leaves: suite.leaves.map(moved),
        plugins: suite.plugins.map(moved),
        blackboard_files: scenario.blackboard_files?.map(moved),
      };
    },
  };
}

/** Gives a function to run each test of the file. Throws as `openScenarioFile` does, and they as its `play`. */
export async function readScenarioFile(name: string): Promise<(() => ScenarioResult)[]> {
  const { file, scenarios, play } = await openScenarioFile(name);
  return scenarios.map((scenario) => () => judgeScenario(file, scenario, play(scenario)));
}

function isInline(tree: string): boolean {
  return tree.trimStart().startsWith("<");
}

function asDocument(xml: string): string {
  return /<root\b/.test(xml) ? xml : `<root BTCPP_format="4"><BehaviorTree ID="Main">\n${xml}</BehaviorTree></root>`;
}
