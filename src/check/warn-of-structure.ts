import { referencedKey } from "../engine/ports.js";
import type { NodeSpec, TreeFormat } from "../engine/tree-spec.js";
import { numberFromText } from "../engine/values.js";
import { locate, quoted } from "../xml/diagnostic.js";
import { attributeOf } from "../xml/parse-xml.js";
import type { DocumentTree } from "../xml/read-document.js";
import type { Report } from "../xml/report.js";
import { atValue, type CheckContext } from "./context.js";

/** How a node may end. Where that cannot be told, everything is possible, so that a warning is never a guess. */
interface Endings {
  readonly succeeds: boolean;
  readonly fails: boolean;
  readonly skips: boolean;
  /** A topic leaf whose silence can make this node fail. */
  readonly topicLeaf?: NodeSpec | undefined;
}

const ANY: Endings = { succeeds: true, fails: true, skips: true };
const SEQUENCES = new Set(["Sequence", "ReactiveSequence", "AsyncSequence", "SequenceWithMemory", "SequenceStar"]);
const FALLBACKS = new Set(["Fallback", "ReactiveFallback", "AsyncFallback"]);
const NEVER_FAIL = new Set(["AlwaysSuccess", "Script", "Sleep", "UnsetBlackboard"]);
/** They remember their last tick only while their parent does not reset them. */
const THROTTLES = new Set(["RateController", "SingleTrigger"]);

/** Warns of children that cannot be reached, throttles that cannot throttle, and inverted sensors. */
export function warnOfStructure(calleesFirst: Iterable<DocumentTree>, { types, report }: CheckContext): void {
  const endingsOfTree = new Map<string, Endings>();

  function visit(node: NodeSpec, parent: NodeSpec | undefined, tree: DocumentTree): Endings {
    const children = node.children.map((child) => visit(child, node, tree));
    const builtIn = types.isBuiltIn(node.id, tree.format);
    const parentIsKnown = parent === undefined || types.isBuiltIn(parent.id, tree.format);
    if (builtIn && THROTTLES.has(node.id) && parentIsKnown && !keepsState(parent, node)) {
      const message = `this ${node.id} holds nothing back: ${parent?.id ?? "the tree"} resets it each time that it ends`;
      const fix = "put it directly in a PipelineSequence, ahead of a child that keeps running";
      report.warn(node, "useless-throttle", message, fix);
    }
    if (builtIn && node.children.length > 0) warnOfIdleChildren(node, tree.format, report);
    const topicLeaf = children[0]?.topicLeaf;
    if (node.id === "Inverter" && topicLeaf !== undefined && parent?.id !== "Inverter") {
      const message = `${topicLeaf.id} fails when its topic is silent, and this Inverter turns that into success`;
      report.warn(node, "inverted-topic", message, "use a leaf whose succeed_if states the opposite condition");
    }

    if (node.calls !== undefined) return guarded(node, endingsOfTree.get(node.calls) ?? ANY);
    if (children.length > 0) return guarded(node, builtIn ? compositeEndings(node, children) : ANY);
    return guarded(node, {
      succeeds: !(builtIn && node.id === "AlwaysFailure"),
      fails: !(builtIn && NEVER_FAIL.has(node.id)),
      skips: !builtIn && types.runnable(node.id, tree.format) === undefined,
      topicLeaf: types.runnable(node.id, tree.format)?.readsTopic ? node : undefined,
    });
  }

  function compositeEndings(node: NodeSpec, children: readonly Endings[]): Endings {
    const topicLeaf = children.find((child) => child.topicLeaf !== undefined)?.topicLeaf;
    if (!SEQUENCES.has(node.id) && !FALLBACKS.has(node.id)) return decorated(node, children[0] ?? ANY, topicLeaf);
    const [goesOn, exits] = SEQUENCES.has(node.id)
      ? (["succeeds", "fails"] as const)
      : (["fails", "succeeds"] as const);
    const last = children.findIndex((child) => !child[goesOn] && !child.skips);
    const [blocker, unreachable] = last < 0 ? [] : node.children.slice(last, last + 2);
    if (blocker !== undefined && unreachable !== undefined && report.wantsWarnings) {
      const culprit = `${blocker.calls ?? blocker.id} on line ${locate(blocker.source, blocker.offset).line}`;
      const message = `${unreachable.calls ?? unreachable.id} is never reached: ${culprit} never ${goesOn}`;
      report.warn(unreachable, "unreachable", message, `move it ahead of that node in the ${node.id}, or remove it`);
    }
    const reached = last < 0 ? children : children.slice(0, last + 1);
    const skips = children.every((child) => child.skips);
    return { ...ANY, [goesOn]: last < 0, [exits]: reached.some((child) => child[exits]), skips, topicLeaf };
  }

  for (const tree of calleesFirst) endingsOfTree.set(tree.id, visit(tree.root, undefined, tree));
}

/** Warns of a Switch or a counting decorator whose ports rule a child out. */
function warnOfIdleChildren(node: NodeSpec, format: TreeFormat, report: Report): void {
  const limit = attributeOf(node, "num_cycles") ?? attributeOf(node, "num_attempts");
  const count = limit && numberFromText(limit.value);
  if (limit !== undefined && count !== undefined && count <= 0 && count !== -1) {
    const message = `with ${limit.name} at ${count}, ${node.id} never ticks its child`;
    report.warn(atValue(node, limit), "unreachable", message, "write 1 or more, or -1 for no limit");
  }
  if (!node.id.startsWith("Switch")) return;
  const cases = Array.from({ length: Number(node.id.at(-1)) }, (_, index) => `case_${index + 1}`);
  const missing = ["variable", ...cases].find((name) => attributeOf(node, name) === undefined);
  const variable = attributeOf(node, "variable");
  if (missing !== undefined) {
    const message = `without ${missing}, a child of this ${node.id} is never reached`;
    report.warn(node, "unreachable", message, `add ${missing}="..."`);
  } else if (variable && node.attributes.every(({ name, value }) => referencedKey(value, name, format) === undefined)) {
    const message = `${quoted(variable.value)} is plain text, so this ${node.id} always picks the same child`;
    report.warn(atValue(node, variable), "bad-reference", message, `write variable=${quoted(`{${variable.value}}`)}`);
  }
}

function decorated(node: NodeSpec, child: Endings, topicLeaf: NodeSpec | undefined): Endings {
  const { succeeds, fails, skips } = child;
  const isEndless = (port: string): boolean => attributeOf(node, port)?.value.trim() === "-1";
  switch (node.id) {
    case "Inverter":
      return { succeeds: fails, fails: succeeds, skips };
    case "ForceSuccess":
      return { succeeds: true, fails: false, skips };
    case "ForceFailure":
      return { succeeds: false, fails: true, skips };
    case "KeepRunningUntilFailure":
      return { succeeds: false, fails, skips: false, topicLeaf };
    case "Repeat":
      return { succeeds: !isEndless("num_cycles"), fails, skips, topicLeaf };
    case "Retry":
    case "RetryUntilSuccessful":
      return isEndless("num_attempts")
        ? { succeeds, fails: false, skips }
        : { succeeds, fails: true, skips, topicLeaf };
    default:
      return { ...ANY, topicLeaf };
  }
}

function guarded(node: NodeSpec, endings: Endings): Endings {
  if (node.attributes.length === 0) return endings;
  const has = (guard: string): boolean => attributeOf(node, guard) !== undefined;
  return {
    succeeds: endings.succeeds || has("_successIf"),
    fails: endings.fails || has("_failureIf"),
    skips: endings.skips || has("_skipIf") || has("_while"),
    topicLeaf: endings.topicLeaf,
  };
}

/** Whether `parent` may tick a finished child again without resetting it first. */
function keepsState(parent: NodeSpec | undefined, child: NodeSpec): boolean {
  if (parent?.id === "PipelineSequence") return child !== parent.children.at(-1);
  if (parent?.id === "WhileDoElse" || parent?.id === "IfThenElse") return child === parent.children[0];
  return parent?.id === "NonblockingSequence";
}
