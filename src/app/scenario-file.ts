import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { YamlFile } from "../nodes/declared/yaml-file.js";
import { LoadError } from "../runtime/load-error.js";
import { judgeScenario, type ScenarioResult } from "../testing/scenario/judge-scenario.js";
import { playScenario } from "../testing/scenario/play-scenario.js";
import { readScenarios, type Scenario } from "../testing/scenario/read-scenarios.js";
import { formatDiagnostic } from "../xml/diagnostic.js";
import { findTree, readText, treeFiles } from "./files.js";
import { leafSource } from "./leaf-catalog.js";

/**
 * Reads a YAML file of scenarios, and gives a function to run each. The files that it names are relative to it.
 * Throws a `LoadError` with every mistake in it. So does a scenario whose tree or leaves cannot be loaded.
 */
export async function readScenarioFile(name: string): Promise<(() => ScenarioResult)[]> {
  const file = new YamlFile({ file: name, text: readText(name) });
  const suite = readScenarios(file);
  if (!suite || file.diagnostics.length > 0) throw new LoadError(file.diagnostics.map(formatDiagnostic).join("\n\n"));
  const beside = (path: string): string => (isAbsolute(path) ? path : join(dirname(name), path));
  const leaves = await leafSource({ leaves: suite.leaves.map(beside), plugin: suite.plugins.map(beside) });

  function run(scenario: Scenario): ScenarioResult {
    const given = scenario.tree;
    const isInline = given.trimStart().startsWith("<");
    const shipped = findTree(given);
    const tree = isInline ? `${name} (tree)` : existsSync(beside(given)) || shipped === given ? beside(given) : shipped;
    const read = (path: string): string => (isInline && path === tree ? asDocument(given) : readText(path));
    try {
      return judgeScenario(
        file,
        scenario,
        playScenario(
          { ...scenario, tree, blackboard_files: scenario.blackboard_files?.map(beside) },
          { leaves, files: { ...treeFiles, read } },
        ),
      );
    } catch (error) {
      if (!(error instanceof LoadError)) throw error;
      const finding = { severity: "error", code: "bad-tree", message: "the tree of this test does not load" } as const;
      const place = formatDiagnostic(file.locate({ path: scenario.pathOf("tree") }, finding));
      throw new LoadError(`${place}\n\n${error.message}`);
    }
  }
  return suite.scenarios.map((scenario) => () => run(scenario));
}

function asDocument(xml: string): string {
  return /<root\b/.test(xml) ? xml : `<root BTCPP_format="4"><BehaviorTree ID="Main">\n${xml}</BehaviorTree></root>`;
}
