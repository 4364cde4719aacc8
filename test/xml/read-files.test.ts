import { describe, expect, it } from "vitest";
import { codes, documentOf, load, said, tree, unmarked } from "../check/support.js";

/** A double of the disk, with one ROS package. */
function disk(contents: Record<string, string>) {
  const files = {
    read(path: string) {
      if (contents[path] === undefined) throw new Error("no such file");
      return contents[path];
    },
    packageShare: (name: string) => (name === "robot" ? "/opt/share/robot" : undefined),
  };
  return { file: "my trees/main.xml", files };
}

const library = (content: string) => `<root BTCPP_format="4">${content}</root>`;
const caller = (include: string) => documentOf('<SubTree ID="Sub"/>', `<include ${include}/>`);
const SUB = library(tree("Sub", "<A/>"));

describe("include", () => {
  it.each([
    ['path="sub.xml"', "my trees/sub.xml"],
    ['path="./a b/../../sub.xml"', "sub.xml"],
    ['path="../../sub.xml"', "../sub.xml"],
    ['path="/abs/sub.xml"', "/abs/sub.xml"],
    ['ros_pkg="robot" path="trees/sub.xml"', "/opt/share/robot/trees/sub.xml"],
    ['ros_pkg="absent" path="/abs/sub.xml"', "/abs/sub.xml"],
  ])("with %s reads %s", (include, path) => {
    expect(codes(caller(include), disk({ [path]: SUB }))).toEqual([]);
  });

  it("is relative to the including file, and reads a file that two others include once", () => {
    const files = disk({
      "my trees/lib/a.xml": library('<include path="sub.xml"/><include path="../b.xml"/>'),
      "my trees/b.xml": library('<include path="lib/sub.xml"/>'),
      "my trees/lib/sub.xml": SUB,
    });
    expect(codes(caller('path="lib/a.xml"'), files)).toEqual([]);
  });

  it("places a mistake in the file that has it", () => {
    const files = disk({ "my trees/sub.xml": library(tree("Sub", "\n<Nope/>")) });
    expect(load(caller('path="sub.xml"'), files).diagnostics).toMatchObject([{ file: "my trees/sub.xml", line: 2 }]);
  });

  it.each([
    ['path="gone.xml"', "cannot include my trees/gone.xml: no such file"],
    ['path="lib\\sub.xml"', "separate folders with /"],
    ['ros_pkg="absent" path="sub.xml"', 'the ROS package "absent" was not found'],
    ['file="sub.xml"', "names no file"],
    ['path="loop.xml"', "my trees/main.xml -> my trees/loop.xml -> my trees/main.xml"],
  ])("with %s is refused", (include, message) => {
    const files = disk({ "my trees/loop.xml": library('<include path="./main.xml"/>') });
    expect(load(caller(include), files).spec).toBeUndefined();
    expect(said(caller(include), files)).toContain(message);
  });

  it("is refused where there are no files", () => {
    expect(codes(caller('path="sub.xml"'))).toEqual(["error bad-include"]);
  });

  it.each([
    [256, []],
    [257, ["error limit"]],
  ])("in a chain of %i gives %j", (length, expected) => {
    const link = (index: number) => (index === length ? SUB : library(`<include path="${index + 1}.xml"/>`));
    const chain = Array.from({ length }, (_, index) => [`my trees/${index + 1}.xml`, link(index + 1)]);
    expect(codes(caller('path="1.xml"'), disk(Object.fromEntries(chain)))).toEqual(expected);
  });

  it("lets the including file replace a tree, with a warning", () => {
    const xml = documentOf('<SubTree ID="Sub"/>', `${tree("Sub", "<Drive/>")}<include path="sub.xml"/>`);
    const { spec, diagnostics } = load(xml, disk({ "my trees/sub.xml": SUB }));
    expect(spec?.trees.get("Sub")?.root.id).toBe("Drive");
    expect(diagnostics).toMatchObject([{ code: "duplicate-tree", file: "my trees/main.xml" }]);
  });

  it("makes a Groot2 project run its only tree", () => {
    const project = '<root BTCPP_format="4" project_name="P"><include path="sub.xml"/><TreeNodesModel/></root>';
    expect(load(project, disk({ "my trees/sub.xml": SUB })).spec?.mainTree).toBe("Sub");
  });
});

describe("the format", () => {
  it.each([
    { declared: ' BTCPP_format="4"', option: 0, format: 4, found: [] },
    { declared: ' BTCPP_format="3"', option: 0, format: 3, found: [] },
    { declared: "", option: 0, format: 3, found: ["warning missing-format"] },
    { declared: "", option: 4, format: 4, found: [] },
    { declared: ' BTCPP_format="4"', option: 3, format: 3, found: [] },
    { declared: ' BTCPP_format="5"', option: 0, format: undefined, found: ["error bad-format"] },
  ] as const)("is $format for '$declared' and the option $option", ({ declared, option, format, found }) => {
    const xml = documentOf("<A/>", "", declared);
    expect(load(xml, { format: option }).spec?.trees.get("Main")?.format).toBe(format);
    expect(codes(xml, { format: option })).toEqual(found);
  });

  it("of an unmarked include is that of its includer", () => {
    const files = disk({ "my trees/sub.xml": `<root>${tree("Sub", "<A/>")}</root>` });
    expect(load(caller('path="sub.xml"'), files).spec?.trees.get("Sub")?.format).toBe(4);
  });

  it.each([
    '<Script code="a := 1"/>',
    '<A _skipIf="true"/>',
    '<Parallel success_count="1"><A/></Parallel>',
    '<Read x="{=}"/>',
    '<Read x="{@a}"/>',
    '<SubTree ID="Sub" _autoremap="true"/>',
    '<SubTree ID="Sub" _skipIf="true"/>',
  ])("is taken to be 4 for %s, with a warning that says to add it", (body) => {
    const { spec, diagnostics } = load(unmarked(body, tree("Sub", "<A/>")));
    expect(spec?.trees.get("Main")?.format).toBe(4);
    expect(diagnostics.find(({ code }) => code === "missing-format")?.fix).toContain('BTCPP_format="4"');
  });

  it("3 lets a tag name a tree", () => {
    const { spec } = load(unmarked("<Sub/>", tree("Sub", "<A/>")));
    expect(spec?.trees.get("Main")?.root).toMatchObject({ id: "SubTree", calls: "Sub" });
  });
});
