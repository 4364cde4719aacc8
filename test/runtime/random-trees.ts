import fc from "fast-check";

type Shape = readonly [attributes: string | string[], minChildren?: number, maxChildren?: number];

const LIST: Shape = ["", 1, 3];
const each = (ids: string, shape: Shape) => Object.fromEntries(ids.split(" ").map((id) => [id, shape]));
const cases = (count: number) => Array.from({ length: count }, (_, index) => `case_${index + 1}="${index}"`).join(" ");

// No time is a whole number of ticks, where a rounding error would decide.
const IN_BOTH: Record<string, Shape> = {
  ...each("Sequence Fallback ReactiveSequence ReactiveFallback PipelineSequence NonblockingSequence", LIST),
  ...each("Inverter ForceSuccess ForceFailure KeepRunningUntilFailure SingleTrigger", [""]),
  ...Object.fromEntries([2, 3, 4, 5, 6].map((n) => [`Switch${n}`, [`variable="{n}" ${cases(n)}`, n + 1]])),
  IfThenElse: ["", 2, 3],
  WhileDoElse: ["", 3],
  PersistentSequence: ['current_child_idx="{place}"', 2, 3],
  RecoveryNode: ['number_of_retries="2"', 2],
  RoundRobin: [['wrap_around="true"', 'wrap_around="false"'], 2, 3],
  Repeat: ['num_cycles="3"'],
  RetryUntilSuccessful: ['num_attempts="3"'],
  Retry: [['num_attempts="3"', 'num_attempts="3" delay_msec="30" backoff="1.5"']],
  ForEach: ['items="0;1;2" item="{item}" index="{n}"'],
  Delay: ['delay_msec="50"'],
  Timeout: ['msec="70"'],
  // A resume drops the answer that it holds, on purpose.
  Debounce: ['msec="0"'],
  RateController: ['hz="15"'],
};

const NAV2: Record<string, Shape> = {
  DistanceController: ['distance="1"'],
  SpeedController: ['min_rate="15" max_rate="15"'],
  GoalUpdatedController: [""],
  GoalUpdater: ['input_goal="{goal}" output_goal="{updated}"'],
  PauseResumeController: ['pause_service_name="hold" resume_service_name="go_on"', 1, 4],
  PathLongerOnApproach: ['path="{path}"'],
};

/** Every control node and decorator, by format. */
export const PARENTS: Record<3 | 4, Record<string, Shape>> = {
  4: {
    ...IN_BOTH,
    ...NAV2,
    ...each("AsyncSequence AsyncFallback SequenceWithMemory", LIST),
    ...each("SkipUnlessUpdated WaitValueUpdate", ['entry="n"']),
    ...each("LoopInt LoopDouble LoopBool LoopString", ['queue="1;0;1" value="{item}"']),
    Parallel: [['success_count="1"', 'success_count="-1"', 'success_count="2" failure_count="2"'], 2, 3],
    ParallelAll: ["", 2, 3],
    TryCatch: [['catch_on_halt="true"', ""], 2, 3],
    RunOnce: [['then_skip="true"', 'then_skip="false"']],
    Precondition: ['if="n != 1"'],
    SubTree: [
      ['ID="Inner" _autoremap="true"', 'ID="Inner" n="0" place="0" goal="{goal}" goals="{goals}" path="{path}"'],
      0,
    ],
  },
  3: {
    ...IN_BOTH,
    ...each("BlackboardCheckInt BlackboardCheckDouble BlackboardCheckString", ['value_A="{n}" value_B="0"']),
    BlackboardCheckBool: ['value_A="true" value_B="true"'],
    SequenceStar: LIST,
    Parallel: ['success_threshold="2"', 2, 3],
    SubTree: ['ID="Inner" __shared_blackboard="true"', 0],
    SubTreePlus: ['ID="Inner" __autoremap="true"', 0],
  },
};

const leaf = fc
  .record({
    ticks: fc.constantFrom(0, 1, 2, 2, 3, 5),
    results: fc.constantFrom("S", "S", "SSF", "FS", "FFS", "F"),
    writes: fc.constantFrom("", "", ' runs="{n}"'),
  })
  .map(({ ticks, results, writes }) => `<Job ticks="${ticks}" results="${results}"${writes}/>`);

function node(parents: [string, Shape][], depth: number): fc.Arbitrary<string> {
  if (depth === 0) return leaf;
  const child = fc.oneof(leaf, { arbitrary: node(parents, depth - 1), weight: 2 });
  return fc
    .constantFrom(...parents)
    .chain(([id, [attributes, minLength = 1, maxLength = minLength]]) =>
      fc
        .tuple(fc.constantFrom(...[attributes].flat()), fc.array(child, { minLength, maxLength }))
        .map(([given, children]) => `<${id} ${given}>${children.join("")}</${id}>`),
    );
}

/** Documents whose leaves are all `Job`. The root runs its tree again and again, so what outlasts a round shows too. */
export function randomTrees(format: 3 | 4): fc.Arbitrary<string> {
  const parents = Object.entries(PARENTS[format]);
  const inner = parents.filter(([id]) => !id.startsWith("SubTree"));
  return fc.tuple(node(parents, 3), node(inner, 2)).map(
    ([main, called]) => `<root BTCPP_format="${format}" main_tree_to_execute="Main">
      <BehaviorTree ID="Main"><KeepRunningUntilFailure><ForceSuccess>${main}</ForceSuccess></KeepRunningUntilFailure></BehaviorTree>
      <BehaviorTree ID="Inner">${called}</BehaviorTree></root>`,
  );
}
