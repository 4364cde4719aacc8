import { describe } from "vitest";
import { rules } from "./scripted-tree.js";

describe("AlwaysSuccess and AlwaysFailure", () => {
  rules("<Sequence><AlwaysSuccess/><A/><AlwaysFailure/><B/></Sequence>", [["do as they say", "", "t", "A:S >F"]]);
});

describe("Script and ScriptCondition", () => {
  rules('<Sequence><Script code="n += 1"/><ScriptCondition code="n == 2"/></Sequence>', [
    ["run on every tick", "", "n=0 t t t", ">F >S >F"],
  ]);
  rules('<Script code="{code}"/>', [
    ["follow a script that is held in an entry", "", 'code="n:=1" t ?n code="n:=2" t ?n', ">S n=1 >S n=2"],
    ["raise an error if it does not parse", "", 'code="1+" t', ">!"],
  ]);
});

describe("SetBlackboard", () => {
  rules('<SetBlackboard output_key="k" value="5"/>', [
    ["keeps text as text", "", "t ?k", '>S k="5"'],
    ["converts it for an entry that holds a number", "", "k=1 t ?k", ">S k=5"],
  ]);
  rules('<SetBlackboard output_key="{name}" value="{from}"/>', [
    ["copies a value to the key that an entry names", "", 'name="k" from={"x":1} t ?k', '>S k={"x":1}'],
    ["fails for a source with no value", "", 'name="k" t', ">F"],
    ["raises an error for text that is not the number wanted", "", 'name="k" k=1 from="x" t', ">!"],
    ["sets a flag of the host's", "", 'name="k" k=false from="true" t ?k', ">S k=true"],
  ]);
});

describe("UnsetBlackboard", () => {
  rules('<Sequence><Show x="{k}"/><UnsetBlackboard key="k"/><Show x="{k}"/></Sequence>', [
    ["removes a key until it is written again", "", "k=1 t k=2 t", "x=1 x=null >S x=2 x=null >S"],
  ]);
});

describe("WasEntryUpdated", () => {
  rules('<WasEntryUpdated entry="k"/>', [["succeeds once for each write", "", "t k=1 t t", ">F >S >F"]]);
});

describe("Sleep", () => {
  rules('<Sleep msec="{ms}"/>', [
    ["runs until its time has passed", "", "ms=100 t +99 t +1 t", ">R >R >S"],
    ["succeeds at once for 0", "", "ms=0 t", ">S"],
    ["is not ended by the wait of a halted run", "", "ms=100 t +60 h t +60 t", ">R >R >R"],
  ]);
});

rules('<ScriptCondition code=""/>', [["an empty condition is an error, not a failure", "", "t", ">!"]]);
