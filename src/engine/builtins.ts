import { alwaysFailure, alwaysSuccess } from "./actions/always.js";
import { script, scriptCondition } from "./actions/script.js";
import { setBlackboard } from "./actions/set-blackboard.js";
import { sleep } from "./actions/sleep.js";
import { unsetBlackboard } from "./actions/unset-blackboard.js";
import { wasEntryUpdated } from "./actions/was-entry-updated.js";
import { ifThenElse } from "./controls/if-then-else.js";
import { parallel, parallelAll } from "./controls/parallel.js";
import { reactiveFallback, reactiveSequence } from "./controls/reactive.js";
import { asyncFallback, asyncSequence, fallback, sequence } from "./controls/sequence.js";
import { sequenceWithMemory } from "./controls/sequence-with-memory.js";
import { sameValue, switches } from "./controls/switch.js";
import { tryCatch } from "./controls/try-catch.js";
import { whileDoElse } from "./controls/while-do-else.js";
import { debounce } from "./decorators/debounce.js";
import { delay } from "./decorators/delay.js";
import { forEach } from "./decorators/for-each.js";
import { loops } from "./decorators/loop.js";
import { precondition } from "./decorators/precondition.js";
import { repeat, retryUntilSuccessful } from "./decorators/repeat.js";
import { forceFailure, forceSuccess, inverter, keepRunningUntilFailure } from "./decorators/replace-result.js";
import { retry } from "./decorators/retry.js";
import { runOnce } from "./decorators/run-once.js";
import { subtree } from "./decorators/subtree.js";
import { timeout } from "./decorators/timeout.js";
import { skipUnlessUpdated, waitValueUpdate } from "./decorators/when-updated.js";
import type { NodeManifest } from "./manifest.js";
import { nonblockingSequence } from "./nav2/nonblocking-sequence.js";
import { persistentSequence } from "./nav2/persistent-sequence.js";
import { pipelineSequence } from "./nav2/pipeline-sequence.js";
import { rateController } from "./nav2/rate-controller.js";
import { recoveryNode } from "./nav2/recovery-node.js";
import { roundRobin } from "./nav2/round-robin.js";
import { singleTrigger } from "./nav2/single-trigger.js";
import type { TreeFormat } from "./tree-spec.js";
import { blackboardChecks } from "./v3/blackboard-check.js";
import { parallelV3 } from "./v3/parallel.js";
import { sequenceStar } from "./v3/sequence-star.js";
import { setBlackboardV3 } from "./v3/set-blackboard.js";
import { timeoutV3 } from "./v3/timeout.js";

export { roundRobin };

const IN_BOTH = [
  ...[sequence, fallback, reactiveSequence, reactiveFallback, ifThenElse],
  ...[inverter, forceSuccess, forceFailure, keepRunningUntilFailure, repeat, retryUntilSuccessful, delay],
  ...[retry, debounce, forEach, alwaysSuccess, alwaysFailure],
  ...[
    pipelineSequence,
    nonblockingSequence,
    persistentSequence,
    recoveryNode,
    roundRobin({ wrapsByDefault: false, rewindsAfterRecovery: false }),
  ],
  ...[rateController, singleTrigger],
];

const VERSION_4 = byId([
  ...IN_BOTH,
  ...[asyncSequence, asyncFallback, sequenceWithMemory, parallel, parallelAll, whileDoElse, tryCatch],
  ...switches(sameValue),
  ...[timeout, runOnce, precondition, ...loops, skipUnlessUpdated, waitValueUpdate],
  ...[script, scriptCondition, setBlackboard, unsetBlackboard, wasEntryUpdated, sleep],
  subtree("SubTree", "_autoremap", "Share with the parent every key that does not start with _"),
]);

const VERSION_3 = byId([
  ...IN_BOTH,
  ...[sequenceStar, parallelV3, timeoutV3, setBlackboardV3, ...blackboardChecks],
  { ...whileDoElse, childCount: { min: 3, max: 3 } },
  ...switches((a, b) => a === b),
  subtree("SubTree", "__shared_blackboard", "Use the parent's blackboard itself"),
  subtree("SubTreePlus", "__autoremap", "Share every other key with the parent"),
]);

function byId(manifests: readonly NodeManifest[]): ReadonlyMap<string, NodeManifest> {
  return new Map(manifests.map((manifest) => [manifest.id, manifest]));
}

/** The node types that every tree of that format can use, by ID. */
export function builtinManifests(format: TreeFormat): ReadonlyMap<string, NodeManifest> {
  return format === 4 ? VERSION_4 : VERSION_3;
}
