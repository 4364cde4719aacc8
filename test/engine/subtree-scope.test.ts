import { describe } from "vitest";
import { rules } from "./scripted-tree.js";

describe("the blackboard of a subtree", () => {
  rules('<SubTree ID="S"/><BehaviorTree ID="S"><Sequence><Show x="{k}"/><Put x="{k}"/></Sequence></BehaviorTree>', [
    ["is private, and lasts as long as the tree", "", "k=1 t t ?k", "x=null >S x=7 >S k=1"],
  ]);
  rules('<SubTree ID="S" x="{k}" y="{=}"/><BehaviorTree ID="S"><Script code="x := y"/></BehaviorTree>', [
    ["reads and writes remapped keys", "", "y=3 t ?k", ">S k=3"],
  ]);
  rules('<SubTree ID="S" x="a"/><BehaviorTree ID="S"><Show x="{x}"/></BehaviorTree>', [
    ["takes a bare attribute as text, not as a key", "", "a=42 t", 'x="a" >S'],
  ]);
  rules('<SubTree ID="S" n="5"/><BehaviorTree ID="S"><Show x="{n}" _post="n += 1"/></BehaviorTree>', [
    ["takes a literal number as a number, once", "", "t t", "x=5 >S x=6 >S"],
  ]);
  rules('<SubTree ID="S" _autoremap="true"/><BehaviorTree ID="S"><Script code="k := 1; _k := 2"/></BehaviorTree>', [
    ["shares all but underscore keys under _autoremap", "", "t ?k ?_k", ">S k=1 _k=undefined"],
  ]);
  rules('<SubTree ID="S"/><BehaviorTree ID="S"><Show x="{@a}" _post="@b := 2"/></BehaviorTree>', [
    ["reaches the root through @", "", "a=1 t ?b", "x=1 >S b=2"],
  ]);
  rules('<SubTree ID="S" x="{@k}"/><BehaviorTree ID="S"><Put x="{x}"/></BehaviorTree>', [
    ["writes through a remapping to a root key", "", "t ?k", ">S k=7"],
  ]);
  rules('<SubTree ID="S" k="0" _skipIf="k"/><BehaviorTree ID="S"><A/></BehaviorTree>', [
    ["is not the one that the element's guards read", "", "k=1 t", ">-"],
  ]);
  rules('<SubTree ID="S" k="{k}"/><BehaviorTree ID="S"><UnsetBlackboard key="k"/></BehaviorTree>', [
    ["cannot unset a remapped key", "", "k=1 t ?k", ">S k=1"],
  ]);
});

describe("nested subtrees", () => {
  const call = (id: string) => `<SubTree ID="${id}" _autoremap="true"/>`;
  const tree = (id: string, body: string) => `<BehaviorTree ID="${id}">${body}</BehaviorTree>`;
  const plan = '<Sequence><Show x="{goal}"/><Put x="{path}"/></Sequence>';
  rules(call("One") + tree("One", call("Two")) + tree("Two", call("Three")) + tree("Three", plan), [
    ["pass values both ways through three levels", "", "goal=3 t ?path", "x=3 >S path=7"],
  ]);

  const model = '<TreeNodesModel><SubTree ID="S"><input_port name="x" default="{k}"/></SubTree></TreeNodesModel>';
  rules(`<SubTree ID="S"/>${tree("S", '<Show x="{x}"/>')}${model}`, [
    ["take a port's default from the model", "", "k=4 t", "x=4 >S"],
  ]);
});
