import { describe } from "vitest";
import { rules } from "./scripted-tree.js";

describe("PipelineSequence", () => {
  rules("<PipelineSequence><X/><A/><B/></PipelineSequence>", [
    ["asks conditions again, but does not rerun a finished action", "B=RS", "t t", "X:S A:S B:R >R X:S B:S >S"],
    ["halts a later child when an earlier one fails", "X=SF B=R", "t t", "X:S A:S B:R >R X:F B:halt >F"],
  ]);
  rules("<PipelineSequence><X/><B/></PipelineSequence>", [
    ["goes on past an earlier child that runs again", "X=SR B=R", "t t", "X:S B:R >R X:R B:R >R"],
  ]);
});

describe("NonblockingSequence", () => {
  rules("<NonblockingSequence><A/><B/></NonblockingSequence>", [
    ["does not wait for one child to start the next", "A=RS", "t t", "A:R B:S >R A:S >S"],
    ["fails as soon as a child does", "A=R B=F", "t", "A:R B:F A:halt >F"],
  ]);
});

describe("PersistentSequence", () => {
  rules('<PersistentSequence current_child_idx="{i}"><A/><B/></PersistentSequence>', [
    ["keeps its place across a halt", "B=RS", "i=0 t h ?i t ?i", "A:S B:R >R B:halt i=1 B:S >S i=0"],
    ["goes back to the start on a failure", "B=F", "i=1 t ?i", "B:F >F i=0"],
  ]);
});

describe("RecoveryNode", () => {
  rules('<RecoveryNode number_of_retries="1"><A/><B/></RecoveryNode>', [
    ["recovers and retries within a tick", "A=FS", "t", "A:F B:S A:S >S"],
    ["fails when the retries are used up", "A=F", "t", "A:F B:S A:F >F"],
    ["fails when the recovery does", "A=F B=RF", "t t", "A:F B:R >R B:F >F"],
    ["has its retries back after a halt", "A=FRFS", "t h t", "A:F B:S A:R >R A:halt A:F B:S A:S >S"],
  ]);
  rules('<RecoveryNode number_of_retries="6"><D/><RoundRobin><A/><B/><C/></RoundRobin></RecoveryNode>', [
    ["leaves the recorded RoundRobin where it was", "D=FSFS", "t t", "D:F A:S D:S >S D:F B:S D:S >S"],
  ]);
});

describe("RoundRobin", () => {
  rules('<RoundRobin wrap_around="true"><A/><B/></RoundRobin>', [
    ["takes turns", "", "t t t", "A:S >S B:S >S A:S >S"],
    ["fails once every child has", "A=SF B=F", "t t", "A:S >S B:F A:F >F"],
    ["starts from the first child after a halt", "", "t h t", "A:S >S A:S >S"],
  ]);
  rules("<RoundRobin><A/><B/></RoundRobin>", [
    ["fails after its last child, even on success, unless it wraps", "", "t t t", "A:S >S B:S >F A:S >S"],
  ]);
});

describe("RateController", () => {
  rules('<PipelineSequence><RateController hz="10"><A/></RateController><B/></PipelineSequence>', [
    ["starts its child once a period", "B=R", "t +99 t +1 t", "A:S B:R >R B:R >R A:S B:R >R"],
    ["sees a running child through", "A=RS B=R", "t t", "A:R >R A:S B:R >R"],
  ]);
  rules('<RateController hz="1"><A/></RateController>', [
    ["limits nothing when it is reset after each run", "", "t t", "A:S >S A:S >S"],
  ]);
});

describe("SingleTrigger", () => {
  rules("<PipelineSequence><SingleTrigger><A/></SingleTrigger><B/></PipelineSequence>", [
    ["fails after one run, until it is reset", "B=R", "t t t", "A:S B:R >R B:halt >F A:S B:R >R"],
  ]);
});

rules('<RecoveryNode number_of_retries="-1"><A/><B/></RecoveryNode>', [
  ["RecoveryNode ignores a negative number of retries, and recovers once", "A=F", "t", "A:F B:S A:F >F"],
]);
