import { document } from "../../runtime/harness.js";

export const clear = (map) => `<ClearEntireCostmap service_name="${map}_costmap/clear_entirely_${map}_costmap"/>`;

export const PLAN = `<ComputePathToPose goal="{goal}" path="{path}" error_code_id="{compute_path_error_code}"/>`;
export const FOLLOW = `<FollowPath path="{path}" error_code_id="{follow_path_error_code}"/>`;

export const replanning = (plan = PLAN) =>
  `<PipelineSequence><RateController hz="1">${plan}</RateController>${FOLLOW}</PipelineSequence>`;

/** Trees in the manner of Nav2's, cut down to what each test needs. */
export const TREES = {
  "plain.xml": document(replanning()),
  "through.xml": document(
    replanning(`<Sequence>
      <RemovePassedGoals input_goals="{goals}" output_goals="{goals}"/>
      <ComputePathThroughPoses goals="{goals}" path="{path}" error_code_id="{compute_path_error_code}"/>
    </Sequence>`),
  ),
  "recovering.xml": document(`<RecoveryNode number_of_retries="4">
    ${replanning()}
    <ReactiveFallback>
      <GoalUpdated/>
      <RoundRobin>${clear("local")}<Spin/><Wait wait_duration="5"/></RoundRobin>
    </ReactiveFallback>
  </RecoveryNode>`),
  "if-invalid.xml": document(`<RecoveryNode>
    ${replanning(`<Fallback>
      <ReactiveSequence><Inverter><GlobalUpdatedGoal/></Inverter><IsPathValid path="{path}"/></ReactiveSequence>
      ${PLAN}
    </Fallback>`)}
    ${clear("global")}
  </RecoveryNode>`),
};
