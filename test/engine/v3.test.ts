import { describe } from "vitest";
import { rules } from "./scripted-tree.js";

describe("loops in version 3", () => {
  rules(
    '<RetryUntilSuccessful num_attempts="3"><A/></RetryUntilSuccessful>',
    [["RetryUntilSuccessful goes round within a tick", "A=FFS", "t", "A:F A:F A:S >S"]],
    3,
  );
  rules('<Repeat num_cycles="2"><A/></Repeat>', [["Repeat goes round within a tick", "", "t", "A:S A:S >S"]], 3);
  rules('<Retry num_attempts="2"><A/></Retry>', [["Retry is as in version 4", "A=F", "t t", "A:F >R A:F >F"]], 3);
});

describe("SequenceStar", () => {
  rules(
    "<SequenceStar><A/><B/></SequenceStar>",
    [
      ["keeps its place after a failure, and does not yield", "B=FS", "t t", "A:S B:F >F B:S >S"],
      ["starts again after a halt", "B=R", "t h t", "A:S B:R >R B:halt A:S B:R >R"],
    ],
    3,
  );
});

describe("Parallel in version 3", () => {
  rules(
    '<Parallel success_threshold="2"><A/><B/><C/></Parallel>',
    [
      ["counts a finished child only on reaching it", "A=RS B=R", "t t", "A:R B:R C:S >R A:S B:R B:halt >S"],
      ["fails at one failure", "A=R B=F", "t", "A:R B:F A:halt >F"],
    ],
    3,
  );
  rules("<Parallel><A/></Parallel>", [["has no default threshold", "", "t", ">!"]], 3);
});

describe("Timeout in version 3", () => {
  rules(
    '<Timeout msec="100"><A/></Timeout>',
    [["keeps its deadline across a halt", "A=R", "t +60 h t +60 t", "A:R >R A:halt A:R >R A:halt >F"]],
    3,
  );
});

describe("branches in version 3", () => {
  rules(
    '<Switch2 variable="1" case_1="1.0" case_2="1"><A/><B/><C/></Switch2>',
    [["Switch compares text only", "", "t", "B:S >S"]],
    3,
  );
  rules("<WhileDoElse><X/><A/></WhileDoElse>", [["WhileDoElse needs three children", "", "t", ">!"]], 3);
});

describe("BlackboardCheck", () => {
  rules(
    '<BlackboardCheckDouble value_A="{v}" value_B="1.0"><A/></BlackboardCheckDouble>',
    [["halts its child when the values part", "A=R", 'v="1" t v="2" t', "A:R >R A:halt >F"]],
    3,
  );
  rules(
    '<BlackboardCheckString value_A="{v}" value_B="{w}" return_on_mismatch="SUCCESS"><A/></BlackboardCheckString>',
    [["takes two missing values as a mismatch", "", "t", ">S"]],
    3,
  );
});

describe("subtrees in version 3", () => {
  rules(
    '<SubTree ID="S" x="a"/><BehaviorTree ID="S"><Show x="{x}"/></BehaviorTree>',
    [["a bare attribute is a key", "", "a=42 t", "x=42 >S"]],
    3,
  );
  rules(
    '<SubTree ID="S" __shared_blackboard="true"/><BehaviorTree ID="S"><Put x="{k}"/></BehaviorTree>',
    [["the blackboard can be shared", "", "t ?k", ">S k=7"]],
    3,
  );
  rules(
    '<SubTreePlus ID="S" x="5"/><BehaviorTree ID="S"><Show x="{x}"/></BehaviorTree>',
    [["a literal on SubTreePlus stays text", "", "t", 'x="5" >S']],
    3,
  );
  rules(
    '<SubTreePlus ID="S" __autoremap="1"/><BehaviorTree ID="S"><Put x="{_k}"/></BehaviorTree>',
    [["no key is private under __autoremap", "", "t ?_k", ">S _k=7"]],
    3,
  );
});

describe("SetBlackboard in version 3", () => {
  rules('<SetBlackboard output_key="k" value="5"/>', [["writes text as it is", "", "k=1 t ?k", '>S k="5"']], 3);
});

describe("references in version 3", () => {
  rules('<Put x="k"/>', [["an output needs no braces", "", "t ?k", ">S k=7"]], 3);
  rules('<Show x="{k} "/>', [["a space outside the braces makes plain text", "", "k=1 t", 'x="{k} " >S']], 3);
  rules(
    '<SubTree ID="S" x="{a}"/><BehaviorTree ID="S"><Show x="{x}"/></BehaviorTree>',
    [["braces on a SubTree find nothing", "", "a=42 t", "x=null >S"]],
    3,
  );
  rules(
    '<SubTree ID="S"/><BehaviorTree ID="S"><A/></BehaviorTree><BehaviorTree ID="S"><B/></BehaviorTree>',
    [["the first of two trees with one ID is called", "", "t", "A:S >S"]],
    3,
  );
});
