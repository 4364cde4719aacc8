import { describe } from "vitest";
import { rules } from "./scripted-tree.js";

describe("guards", () => {
  rules('<A _failureIf="f" _successIf="s" _skipIf="k"/>', [
    ["_failureIf comes first", "", "f=1 s=1 k=1 t", ">F"],
    ["_successIf comes before _skipIf", "", "f=0 s=1 k=1 t", ">S"],
    ["_skipIf skips", "", "f=0 s=0 k=1 t", ">-"],
    ["are not looked at while the node runs", "A=RS", "f=0 s=0 k=0 t f=1 t", "A:R >R A:S >S"],
    ["take the host's flags, and text that spells one", "", 'f=false s="false" k=true t', ">-"],
    ["raise an error for other text", "", 'f="maybe" t', ">!"],
  ]);
  rules('<A _while="go" _onHalted="halts += 1" _post="posts := 1"/>', [
    [
      "_while halts a running node and skips it",
      "A=R",
      "halts=0 go=1 t go=0 t ?halts ?posts",
      "A:R >R A:halt >- halts=1 posts=undefined",
    ],
  ]);
});

describe("post scripts", () => {
  rules(`<A _successIf="s" _onSuccess="log += 's'" _onFailure="log += 'f'" _post="log += 'p'"/>`, [
    ["run when the node finishes, _post last", "A=RSF", 's=0 log="" t t t ?log', 'A:R >R A:S >S A:F >F log="spfp"'],
    ["run after a guard's result too", "", 's=1 log="" t ?log', '>S log="sp"'],
  ]);
  rules('<Sequence><A _onHalted="a += 1"/><B _onHalted="b += 1"/></Sequence>', [
    ["run on every node when the tree is halted, twice if it ran", "A=R", "a=0 b=0 t h ?a ?b", "A:R >R A:halt a=2 b=1"],
  ]);
});
