import { describe } from "vitest";
import { rules } from "./scripted-tree.js";

describe("Retry", () => {
  rules('<Retry num_attempts="3" current_attempt="{k}"><A/></Retry>', [
    ["counts failures, and shows 0 on success", "A=FFS", "t ?k t ?k t ?k", "A:F >R k=1 A:F >R k=2 A:S >S k=0"],
    ["shows the limit on the last failure", "A=F", "t t t ?k", "A:F >R A:F >R A:F >F k=3"],
    ["starts afresh after the last attempt", "A=F", "t t t t ?k", "A:F >R A:F >R A:F >F A:F >R k=1"],
    [
      "leaves the count alone while the child runs",
      "A=RRFR",
      "t ?k t t ?k t ?k",
      "A:R >R k=0 A:R >R A:F >R k=1 A:R >R k=1",
    ],
    ["starts the next attempt on the next tick", "A=RRFRS", "t t t t t", "A:R >R A:R >R A:F >R A:R >R A:S >S"],
    ["never asks for an extra tick", "A=FS", "w w", "A:F >R A:S >S"],
    [
      "has three fresh attempts after a halt in the third",
      "A=FFRFFF",
      "t t t h ?k t t t",
      "A:F >R A:F >R A:R >R A:halt k=0 A:F >R A:F >R A:F >F",
    ],
  ]);
  rules('<Retry num_attempts="{n}"><A/></Retry>', [
    ["has no limit at -1", "A=FFFS", "n=-1 t t t t", "A:F >R A:F >R A:F >R A:S >S"],
    ["makes no attempt at 0", "", "n=0 t", ">F"],
    ["lets an attempt finish when the limit drops", "A=FRF", "n=3 t t n=1 t", "A:F >R A:R >R A:F >F"],
  ]);
  rules('<ReactiveSequence><X/><Retry num_attempts="2"><A/></Retry></ReactiveSequence>', [
    [
      "loses no attempt to an interruption between attempts",
      "X=SFSS A=F",
      "t t t t",
      "X:S A:F >R X:F >F X:S A:F >R X:S A:F >F",
    ],
  ]);
});

describe("RetryUntilSuccessful", () => {
  rules('<RetryUntilSuccessful num_attempts="3"><A/></RetryUntilSuccessful>', [
    ["yields after an instant failure", "A=F", "t t t", "A:F >R A:F >R A:F >F"],
    ["retries at once after an attempt that had been running", "A=RRFRS", "t t t t", "A:R >R A:R >R A:F A:R >R A:S >S"],
    ["uses its attempts in one step with wake-ups", "A=FFS", "w", "A:F A:F A:S >S"],
    ["has fresh attempts after a halt", "A=F", "t t h w", "A:F >R A:F >R A:F A:F A:F >F"],
  ]);
});

describe("Repeat", () => {
  rules('<Repeat num_cycles="{n}"><A/></Repeat>', [
    ["counts successes, and starts afresh after the last", "", "n=2 t t t", "A:S >R A:S >S A:S >R"],
    ["starts afresh after a failure", "A=SFSS", "n=2 t t t t", "A:S >R A:F >F A:S >R A:S >S"],
    ["starts afresh after a halt", "", "n=2 t h t t", "A:S >R A:S >R A:S >S"],
    ["succeeds at once for 0", "", "n=0 t", ">S"],
    ["raises an error for a port with no value", "", "t", ">!"],
  ]);
});

describe("decorators that replace a result", () => {
  rules("<Inverter><A/></Inverter>", [
    ["Inverter swaps success and failure", "A=RSF", "t t t", "A:R >R A:S >F A:F >S"],
  ]);
  rules("<ForceSuccess><A/></ForceSuccess>", [
    ["ForceSuccess hides a failure", "A=RSF", "t t t", "A:R >R A:S >S A:F >S"],
  ]);
  rules("<ForceFailure><A/></ForceFailure>", [
    ["ForceFailure hides a success", "A=RSF", "t t t", "A:R >R A:S >F A:F >F"],
  ]);
  rules('<KeepRunningUntilFailure><A _skipIf="s"/></KeepRunningUntilFailure>', [
    ["KeepRunningUntilFailure ends only on a failure", "A=SF", "s=1 t s=0 t t", ">R A:S >R A:F >F"],
  ]);
});

describe("RunOnce", () => {
  rules('<RunOnce then_skip="{s}"><A/></RunOnce>', [
    ["is skipped after the first finish, even after a halt", "A=RF", "s=true t t h t", "A:R >R A:F >F >-"],
    ["can repeat the first result", "A=FS", "s=false t t", "A:F >F >F"],
  ]);
});

describe("Precondition", () => {
  rules('<Precondition if="ok" else="SKIPPED"><A/></Precondition>', [
    ["returns its else while the script is false", "", "ok=0 t ok=1 t", ">- A:S >S"],
    ["does not ask again until the child has finished", "A=RS", "ok=1 t ok=0 t t", "A:R >R A:S >S >-"],
    ["stays open after a halt", "A=R", "ok=1 t h ok=0 t", "A:R >R A:halt A:R >R"],
  ]);
});

describe("loops", () => {
  rules('<LoopInt queue="1;2" value="{v}"><Show x="{v}"/></LoopInt>', [
    ["take a tick for each item and one to finish", "", "t t t t", "x=1 >R x=2 >R >S x=1 >R"],
  ]);
  rules('<LoopString queue="{q}" value="{v}" if_empty="FAILURE"><A/></LoopString>', [
    ["keep the item while the child runs", "A=RS", 'q="a;b" t t ?v t ?v', 'A:R >R A:S >R v="a" A:R >R v="b"'],
    ["fail when the child does", "A=F", 'q="a;b" t', "A:F >F"],
    ["return if_empty for no items", "", 'q="" t', ">F"],
  ]);
  rules('<LoopDouble queue="{q}" value="{v}"><Show x="{v}"/></LoopDouble>', [
    ["take a list, and leave it unchanged", "", "q=[0.5,2] t t t ?q", "x=0.5 >R x=2 >R >S q=[0.5,2]"],
    ["raise an error for an item of the wrong type", "", 'q="1;x" t', ">!"],
  ]);
  rules('<LoopBool queue="True;0" value="{v}"><Show x="{v}"/></LoopBool>', [
    ["read flags", "", "t t", "x=1 >R x=0 >R"],
  ]);
});

describe("decorators that watch an entry", () => {
  rules('<SkipUnlessUpdated entry="k"><A/></SkipUnlessUpdated>', [
    ["run once for each write, even of the same value", "", "t k=1 t t k=1 t", ">- A:S >S >- A:S >S"],
  ]);
  rules('<WaitValueUpdate entry="{k}"><A/></WaitValueUpdate>', [
    ["wait for a write, then see the child through", "A=RS", "t k=1 t t t", ">R A:R >R A:S >S >R"],
    ["pass a halt on", "A=R", "k=1 t h t", "A:R >R A:halt >R"],
  ]);
});

describe("Timeout", () => {
  rules('<Timeout msec="100"><A/></Timeout>', [
    [
      "halts its child when time is up, and fails on the next tick",
      "A=R",
      "t +99 t +1 ?k t",
      "A:R >R A:R >R A:halt k=undefined >F",
    ],
    ["drops the deadline when the child finishes", "A=RSRR", "t +60 t t +60 t", "A:R >R A:S >S A:R >R A:R >R"],
    ["drops the deadline on a halt", "A=R", "t +60 h t +60 t", "A:R >R A:halt A:R >R A:R >R"],
    ["counts from its first tick", "A=R", "+1000 t t", "A:R >R A:R >R"],
  ]);
  rules('<Timeout msec="0"><A/></Timeout>', [["has no limit at 0", "A=R", "t +1000 t", "A:R >R A:R >R"]]);
});

describe("Delay", () => {
  rules('<Delay delay_msec="100"><A/></Delay>', [
    ["waits before each run", "", "t +99 t +1 t t", ">R >R A:S >S >R"],
    ["waits afresh after a halt", "", "t +60 h t +60 t +40 t", ">R >R >R A:S >S"],
  ]);
});

describe("Debounce", () => {
  rules('<Debounce msec="100"><X/></Debounce>', [
    ["takes the first answer at once", "X=F", "t", "X:F >F"],
    ["hides a blip", "X=SFS", "t +60 t +60 t +60 t +60 t", "X:S >S X:F >S X:S >S X:S >S X:F >S"],
    ["follows an answer that holds", "X=SFFF", "t +50 t +50 t +50 t", "X:S >S X:F >S X:F >S X:F >F"],
    ["does not trust an answer from long ago", "X=SF", "t +101 t", "X:S >S X:F >F"],
    ["forgets on a halt", "X=SF", "t h t", "X:S >S X:F >F"],
  ]);
  rules('<ReactiveFallback><Debounce msec="100"><X/></Debounce><A/></ReactiveFallback>', [
    ["keeps a noisy condition from halting an action", "X=FS A=R", "t +20 t +20 t", "X:F A:R >R X:S A:R >R X:F A:R >R"],
  ]);
});
