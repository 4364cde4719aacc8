import { describe, expect, it } from "vitest";
import { codes, documentOf, said, tree } from "./support.js";

const supplied = { knownKeys: ["a", "b"] };

describe("a script that parses", () => {
  it.each([
    ['<ScriptCondition code="a = 2"/>', "suspect-script", "write =="],
    ['<A _while="a = 1"/>', "suspect-script", "write =="],
    ['<Script code="a == 3"/>', "suspect-script", "no effect"],
    ['<A _post="a + 1"/>', "suspect-script", "no effect"],
    ['<ScriptCondition code="a > 1; b > 1"/>', "suspect-script", "only the last one decides"],
    ['<ScriptCondition code="a > 20 or b"/>', "suspect-script", "write ||"],
    ['<A _skipIf="not a"/>', "suspect-script", "write !"],
    ['<Script code="a + 1 = 2"/>', "suspect-script", "not a key"],
    ['<ScriptCondition code=""/>', "script-syntax", "is empty"],
    ['<Script code="count += 1"/>', "unwritten-key", "count := 0"],
    ['<Script code="count = 1"/>', "unwritten-key", 'write ":="'],
  ])("is doubted in %s", (body, code, says) => {
    expect(codes(documentOf(body), supplied)).toEqual([`warning ${code}`]);
    expect(said(documentOf(body), supplied)).toContain(says);
  });

  it.each([
    '<Script code=""/>',
    '<Script code="a > 1 ? (b = 1) : 0"/>',
    '<ScriptCondition code="c := a + b; c > 1"/>',
    '<Sequence><Script code="c := 0"/><A _post="c += 1; c = 2"/></Sequence>',
    '<Read x="{c}" _post="c = 1"/>',
  ])("is accepted in %s", (body) => {
    expect(codes(documentOf(body), supplied)).toEqual([]);
  });

  it.each([
    ['c="{a}"', []],
    ['c="0"', []],
    ['_autoremap="true"', ["warning unwritten-key"]],
    ["", ["warning unwritten-key"]],
  ])("assigns in a subtree that is given %j", (wiring, expected) => {
    const xml = documentOf(`<SubTree ID="Sub" ${wiring}/>`, tree("Sub", '<Script code="c = 1"/>'));
    expect(codes(xml, supplied)).toEqual(expected);
  });
});
