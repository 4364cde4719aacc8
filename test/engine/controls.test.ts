import { describe } from "vitest";
import { rules } from "./scripted-tree.js";

describe("Fallback", () => {
  rules("<Fallback><A/><B/><C/></Fallback>", [
    ["ends at the first success and never touches a later alternative", "A=RS", "t t h", "A:R >R A:S >S"],
    ["resumes at the running child", "A=F B=RS", "t t", "A:F B:R >R B:S >S"],
    ["starts from the first child after a success", "A=F", "t t", "A:F B:S >S A:F B:S >S"],
    ["fails when every child has, and starts again", "A=FS B=F C=F", "t t", "A:F B:F C:F >F A:S >S"],
    ["starts from the first child after a halt", "A=F B=R", "t h t", "A:F B:R >R B:halt A:F B:R >R"],
  ]);
});

describe("Sequence", () => {
  rules("<Sequence><A/><B/><C/></Sequence>", [
    ["succeeds when every child has", "", "t", "A:S B:S C:S >S"],
    ["ends at the first failure, and starts again", "B=RFR", "t t t", "A:S B:R >R B:F >F A:S B:R >R"],
    ["starts from the first child after a halt", "B=R", "t h t", "A:S B:R >R B:halt A:S B:R >R"],
  ]);
  rules('<Sequence><A _skipIf="a"/><B _skipIf="b"/></Sequence>', [
    ["passes over a skipped child", "", "a=1 b=0 t", "B:S >S"],
    ["is skipped when every child is", "", "a=1 b=1 t", ">-"],
  ]);
});

describe("AsyncSequence and AsyncFallback", () => {
  rules("<AsyncSequence><A/><B/></AsyncSequence>", [
    ["yields after an instant child, but not after the last", "", "t t", "A:S >R B:S >S"],
    ["does not yield after a child that had been running", "A=RS", "t t", "A:R >R A:S B:S >S"],
    ["finishes in one step with wake-ups", "", "w", "A:S B:S >S"],
  ]);
  rules("<AsyncFallback><A/><B/></AsyncFallback>", [
    ["yields after an instant failure", "A=F B=F", "t t", "A:F >R B:F >F"],
  ]);
});

describe("SequenceWithMemory", () => {
  rules("<SequenceWithMemory><A/><B/></SequenceWithMemory>", [
    ["keeps its place after a failure", "B=FS", "t t t t", "A:S >R B:F >F B:S >S A:S >R"],
    ["keeps its place after a halt", "B=RS", "w h t", "A:S B:R >R B:halt B:S >S"],
  ]);
});

describe("ReactiveFallback", () => {
  rules("<ReactiveFallback><A/><B/></ReactiveFallback>", [
    ["stops at the first success", "", "t", "A:S >S"],
    ["fails when every child fails", "A=F B=F", "t", "A:F B:F >F"],
    ["halts a later child in the tick that an earlier one succeeds", "A=FS B=R", "t t", "A:F B:R >R A:S B:halt >S"],
    ["halts a later child after an earlier one has started", "A=FR B=R", "t t", "A:F B:R >R A:R B:halt >R"],
  ]);
});

describe("ReactiveSequence", () => {
  rules("<ReactiveSequence><X/><B/></ReactiveSequence>", [
    ["asks its conditions on every tick", "B=RS", "t t", "X:S B:R >R X:S B:S >S"],
    ["halts the running child when a condition fails", "X=SF B=R", "t t", "X:S B:R >R X:F B:halt >F"],
  ]);
});

describe("Parallel", () => {
  rules("<Parallel><A/><B/><C/></Parallel>", [
    ["waits for all, and does not rerun a finished child", "B=RS", "t t", "A:S B:R C:S >R B:S >S"],
    [
      "fails in mid-tick at one failure, and halts the rest",
      "A=R B=RF C=R",
      "t t",
      "A:R B:R C:R >R A:R B:F A:halt C:halt >F",
    ],
    ["forgets on a halt", "B=R", "t h t", "A:S B:R C:S >R B:halt A:S B:R C:S >R"],
  ]);
  rules('<Parallel success_count="{s}" failure_count="{f}"><A/><B/><C _skipIf="true"/></Parallel>', [
    ["succeeds as soon as enough have", "A=R", "s=1 f=1 t", "A:R B:S A:halt >S"],
    ["fails once success is out of reach", "A=F B=F", "s=2 f=3 t", "A:F B:F >F"],
    ["counts a skip as a success for a negative threshold", "", "s=-1 f=1 t", "A:S B:S >S"],
    ["does not count a skip for a positive one", "", "s=3 f=1 t t", "A:S B:S >R >R"],
    ["refuses a threshold above its child count", "", "s=4 f=1 t", ">!"],
  ]);
});

describe("ParallelAll", () => {
  rules('<ParallelAll max_failures="{m}"><A/><B/></ParallelAll>', [
    ["lets every child finish before it fails", "A=F B=RS", "m=1 t t", "A:F B:R >R B:S >F"],
    ["succeeds with fewer failures than the limit", "A=F", "m=2 t", "A:F B:S >S"],
  ]);
});

describe("IfThenElse", () => {
  rules("<IfThenElse><X/><A/><B/></IfThenElse>", [
    ["asks once, then stays with the branch", "X=SF A=RS", "t t t", "X:S A:R >R A:S >S X:F B:S >S"],
    ["asks again after a halt", "A=R", "t h t", "X:S A:R >R A:halt X:S A:R >R"],
  ]);
  rules("<IfThenElse><A/><B/></IfThenElse>", [
    ["fails with no third child, and leaves a failed action as it is", "A=FS", "t t", "A:F >F >F"],
  ]);
  rules('<IfThenElse><X _skipIf="true"/><A/></IfThenElse>', [
    ["raises an error for a skipped condition", "", "t", ">!"],
  ]);
  rules("<IfThenElse><X/></IfThenElse>", [["raises an error for a wrong child count", "", "t", ">!"]]);
});

describe("WhileDoElse", () => {
  rules("<WhileDoElse><X/><A/><B/></WhileDoElse>", [
    ["halts one branch before it starts the other", "X=SF A=R B=R", "t t", "X:S A:R >R X:F A:halt B:R >R"],
  ]);
  rules("<WhileDoElse><X/><A/></WhileDoElse>", [
    ["fails with no third child", "X=SF A=R", "t t", "X:S A:R >R X:F A:halt >F"],
  ]);
});

describe("Switch", () => {
  rules('<Switch2 variable="{v}" case_1="go" case_2="2.0"><A/><B/><C/></Switch2>', [
    ["matches text", "", 'v="go" t', "A:S >S"],
    ["matches numbers by value", "", "v=2 t", "B:S >S"],
    ["takes the last child with no value or no match", "", "t v=3 t", "C:S >S C:S >S"],
    ["halts the old child before it starts the new", "A=R", 'v="go" t v=2 t', "A:R >R A:halt B:S >S"],
  ]);
});

describe("TryCatch", () => {
  rules('<TryCatch catch_on_halt="{c}"><A/><B/><C/></TryCatch>', [
    ["leaves the handler alone when all goes well", "", "t", "A:S B:S >S"],
    ["runs the handler after a failure, and still fails", "A=F C=RS", "t t", "A:F C:R >R C:S >F"],
    ["does not run the handler on a halt", "B=R", "c=false t h", "A:S B:R >R B:halt"],
    ["ticks the handler once on a halt, if asked", "B=R C=R", "c=true t h", "A:S B:R >R B:halt C:R C:halt"],
  ]);
});
