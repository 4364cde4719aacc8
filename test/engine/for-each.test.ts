import { describe, expect, it } from "vitest";
import { defineLeaf, loadTree } from "../../src/index.js";
import { reservedId } from "../../src/nodes/leaf-names.js";
import { rules, trace } from "./scripted-tree.js";

describe("ForEach", () => {
  rules('<ForEach items="{l}" item="{v}" index="{i}"><Sequence><Show x="{v}"/><A/></Sequence></ForEach>', [
    ["runs its child for each item", "A=RS", "l=[4,5] t t t ?i", "x=4 A:R >R A:S x=5 A:R >R A:S >S i=1"],
    ["succeeds on an empty list", "", "l=[] t", ">S"],
    ["starts again after it has succeeded", "", "l=[4,5] t t", "x=4 A:S x=5 A:S >S x=4 A:S x=5 A:S >S"],
    ["keeps its place after a halt", "A=SR", "l=[4,5] t h t", "x=4 A:S x=5 A:R >R A:halt x=5 A:S >S"],
    ["keeps it when the same list is written again", "A=SR", "l=[4,5] t l=[4,5] t", "x=4 A:S x=5 A:R >R A:S >S"],
    ["loses it after a failure", "A=SFF", "l=[4,5] t t", "x=4 A:S x=5 A:F >F x=4 A:F >F"],
    ["halts its child for another list", "A=SR", "l=[4,5] t l=[6] t", "x=4 A:S x=5 A:R >R A:halt x=6 A:S >S"],
    ["ends in an error on what is no list", "", 'l={"poses":[]} t', ">!"],
  ]);

  it.each([
    ["a;b", 'x="a" x="b" >S'],
    [" a; b ; ", 'x="a" x="b" >S'],
    ["1;2 | 3;4", 'x="1;2" x="3;4" >S'],
    ["1;2|", 'x="1;2" >S'],
    ["[1, 2]", "x=1 x=2 >S"],
    ["", ">S"],
  ])("reads the text %s", (items, expected) => {
    expect(trace(`<ForEach items="${items}" item="{v}"><Show x="{v}"/></ForEach>`, "t")).toBe(expected);
  });

  it.each(["[a, b]", "[1, 2"])("does not take the broken JSON %s for one item", (items) => {
    const xml = (port: string) =>
      `<root BTCPP_format="4"><BehaviorTree><ForEach items="${port}"><AlwaysSuccess/></ForEach></BehaviorTree></root>`;
    expect(() => loadTree(xml(items))).toThrow("is not JSON");
    expect(() => loadTree(xml("{l}"), { blackboard: { l: items } }).tick()).toThrow("is not JSON");
  });

  it("lets a halt through in a long list", () => {
    const xml = '<ForEach items="{l}" index="{i}"><AlwaysSuccess/></ForEach>';
    expect(trace(xml, `l=${JSON.stringify(new Array(1500).fill(0))} t ?i t ?i`)).toBe(">R i=999 >S i=1499");
  });

  it("leaves its ID to a user's leaf or tree", () => {
    const own = defineLeaf({ id: "ForEach", create: () => () => "SUCCESS" });
    const root = (xml: string) => `<root BTCPP_format="4"><BehaviorTree ID="ForEach">${xml}</BehaviorTree></root>`;
    expect(reservedId("ForEach")).toBeUndefined();
    expect(loadTree(root("<AlwaysSuccess/>")).tick()).toBe("SUCCESS");
    expect(loadTree(root("<ForEach/>").replace('ID="ForEach"', 'ID="M"'), { leaves: [own] }).tick()).toBe("SUCCESS");
  });
});

describe("Retry's back-off", () => {
  rules('<Retry num_attempts="4" delay_msec="100" backoff="3" max_delay_msec="500"><A/></Retry>', [
    [
      "waits longer each time, up to the limit",
      "A=F",
      "t +99 t +1 t +299 t +1 t +499 t +1 t",
      "A:F >R >R A:F >R >R A:F >R >R A:F >F",
    ],
    [
      "does not wait after a halt, and starts with the shortest wait",
      "A=F",
      "t +100 t h t +100 t",
      "A:F >R A:F >R A:F >R A:F >R",
    ],
    ["does not hold up a running child", "A=FRS", "t +100 t t", "A:F >R A:R >R A:S >S"],
  ]);
});
