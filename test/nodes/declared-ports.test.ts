import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { serveScripted } from "../../src/adapters/memory/scripted-service.js";
import { loadSpec } from "../../src/check/load-spec.js";
import { documentOf, tree } from "../check/support.js";
import { declare, ending, publisher, startDeclared } from "./support.js";

const add = (rest) => `Add: { kind: service, type: lab/srv/Add, ${rest} }`;
const said = (diagnostics) => diagnostics.map(({ line, severity, code }) => `${line} ${severity} ${code}`);
const checked = (yaml, xml) => said(loadSpec(documentOf(xml), { models: declare(yaml).leaves }).diagnostics);

/** The servers that the leaf calls. */
function called(rest, attributes, blackboard = {}) {
  const graph = new MemoryGraph();
  const calls = [];
  for (const name of ["/a", "/b", "/left/add"]) {
    const respond = () => {
      calls.push(name);
      return { success: true };
    };
    serveScripted(graph, { name, type: "lab/srv/Add", respond });
  }
  expect(ending(startDeclared(add(rest), `<Add ${attributes}/>`, { graph, blackboard }))).toBe("succeeded");
  return calls;
}

describe("the port that names a declared leaf's server", () => {
  it.each([
    ["name: a", 'service_name="b"', "/b"],
    ["name: a", 'service_name=""', "/a"],
    ["name: a", 'server_name=""', "/a"],
    ["name: a, ports: { service_name: a }", 'service_name="b"', "/b"],
    ["name: a, ports: { service_name: a }", "", "/a"],
    ["name: '{adder}'", 'adder="b"', "/b"],
    ["name: {adder}", 'adder="{key}"', "/b"],
    ["name: '{adder}', ports: { adder: a }", "", "/a"],
    ["name: '{adder}', ports: { adder: a }", 'adder=""', "/a"],
    ["name: '{server_name}', ports: { server_name: '{key}' }", "", "/b"],
    ["name: '{arm}/add'", 'arm="left"', "/left/add"],
    ["name: '{arm}/add', ports: { arm: left }", "", "/left/add"],
  ])("with %s and %s is %s", (rest, attributes, server) => {
    expect(called(rest, attributes, { key: "b" })).toEqual([server]);
  });

  it("stays the leaf's own where it fills a field", () => {
    expect(called("name: a, inputs: { service_name: a }", 'service_name="7"')).toEqual(["/a"]);
  });

  it("must be given if it has no default", () => {
    expect(checked(add("name: '{adder}'"), "<Add/>")).toEqual(["2 warning missing-port"]);
  });

  it.each([
    ["name: '{a}/{b}'", "1 error bad-value"],
    ["name: '{name}'", "1 error bad-port"],
    ["name: '{x}', inputs: { x: a }", "1 error bad-port"],
    ["name: a, ports: { service_name: b }", "1 warning unused-port"],
    ["name: a, inputs: { x: a }, ignored: [x]", "1 error bad-port"],
  ])("is reported in %s", (rest, expected) => {
    expect(said(declare(add(rest)).diagnostics)).toEqual([expected]);
  });
});

describe("a port that does nothing", () => {
  const XML = '<Sequence>\n<Add/>\n<Add retries=""/>\n<Add retries="{unwritten}"/>\n</Sequence>';

  it("gets a warning on the line that sets it", () => {
    expect(checked(add("name: a, ports: { retries: 1 }"), XML)).toEqual(["5 warning unused-port"]);
  });

  it("gets none once it is declared as ignored, and takes any value", () => {
    const rest = "name: a, ignored: [retries]";
    expect([...declare(add(rest)).diagnostics, ...checked(add(rest), XML)]).toEqual([]);
    expect(called(rest, 'retries="{unwritten}"')).toEqual(["/a"]);
  });
});

describe("an action in the handler of a TryCatch", () => {
  const COUNT = "Count: { kind: action, type: lab/action/Count, name: count }";
  const models = declare(`${add("name: a")}\n${COUNT}`).leaves;

  it.each([
    ['catch_on_halt="true"', "<Add/><Count/>", ["2 warning action-on-halt"]],
    ['catch_on_halt="1"', '<Add/><Inverter><SubTree ID="Sub"/></Inverter>', ["4 warning action-on-halt"]],
    ['catch_on_halt="true"', "<Count/><Add/>", []],
    ['catch_on_halt="false"', "<Add/><Count/>", []],
    ["", "<Add/><Count/>", []],
  ])("with %s and %s gives %j", (attribute, children, expected) => {
    const xml = documentOf(`<TryCatch ${attribute}>${children}</TryCatch>`, tree("Sub", "\n<Count/>"));
    expect(said(loadSpec(xml, { models }).diagnostics)).toEqual(expected);
  });

  it("is named in the log on a halt, and sends nothing", () => {
    const handled = '<TryCatch catch_on_halt="true"><Sleep msec="900"/><Count/></TryCatch>';
    const node = startDeclared(COUNT, `<Timeout msec="100">${handled}</Timeout>`);
    ending(node);
    expect(node.logs("warn")).toContainEqual(expect.stringContaining("Count: its goal for /count is not sent"));
    expect(node.commands("sendGoal")).toEqual([]);
  });
});

describe("an enum", () => {
  const set = (rest) => `Set: { kind: publish, type: lab/msg/Mode, name: mode, ${rest} }`;
  const sent = (rest, attributes, options) => {
    const node = startDeclared(set(rest), `<Set ${attributes}/>`, options);
    ending(node);
    return node.published("/mode")[0];
  };

  it.each([
    ["inputs: { to: mode }", 'to="DRIVING"', { mode: 2 }],
    ["inputs: { to: mode }, ports: { to: DRIVING }", "", { mode: 2 }],
    ["inputs: { to: modes }", 'to="DRIVING;0;PARKED"', { modes: [2, 0, 1] }],
    ["inputs: { to: . }", `to='{"mode": "PARKED", "label": "PARKED"}'`, { mode: 1, label: "PARKED" }],
    ["constants: { mode: PARKED }", "", { mode: 1 }],
    ["inputs: { to: mode }, enums: { FAST: 9 }", 'to="FAST"', { mode: 9 }],
    ["inputs: { to: label }, enums: { FAST: 9 }", 'to="FAST"', { label: "FAST" }],
  ])("fills a field: %s, %s", (rest, attributes, message) => {
    expect(sent(rest, attributes)).toMatchObject(message);
  });

  it("of the leaf's own works where the type is not known", () => {
    const rest = "inputs: { to: mode }, ports: { to: FAST }, constants: { other: FAST }, enums: { FAST: 9 }";
    expect(sent(rest, "", { describe: () => undefined })).toEqual({ mode: 9, other: 9 });
  });

  it("of a message whose type is not known loads, and says what to do once it is needed", () => {
    const graph = new MemoryGraph();
    publisher(graph, "/mode")({ mode: 1 });
    const yaml =
      "Is: { kind: topic, type: lab/msg/Mode, name: mode, outputs: { now: mode }, succeed_if: now == PARKED }";
    const node = startDeclared(yaml, "<Is/>", { graph, describe: () => undefined });
    ending(node);
    expect(node.runtime.status).toMatchObject({
      state: "error",
      reason: { message: expect.stringContaining("under enums") },
    });
    expect(said(declare(yaml.replace("PARKED", "PARKT")).diagnostics)).toEqual(["1 error unknown-port"]);
  });

  it("that is misspelt is refused at load, with the one that was meant", () => {
    expect(() => sent("inputs: { to: mode }", 'to="DRIVNG"')).toThrow('did you mean "DRIVING"?');
  });

  it.each([
    ["", 1, "succeeded"],
    ["", 2, "CONDITION_FALSE"],
    ['wanted="DRIVING"', 2, "succeeded"],
  ])("is read by succeed_if: %s, %d", (attributes, mode, expected) => {
    const graph = new MemoryGraph();
    publisher(graph, "/mode", "lab/msg/Mode")({ mode });
    const yaml = `Is: { kind: topic, type: lab/msg/Mode, name: mode, outputs: { now: mode }, ports: { wanted: PARKED },
      succeed_if: now == wanted && now <= DRIVING }`;
    expect(ending(startDeclared(yaml, `<Is ${attributes}/>`, { graph }))).toBe(expected);
  });
});

it("a 64-bit field gets every digit of a number in ~/run", () => {
  const node = startDeclared(
    "Say: { kind: publish, type: lab/msg/All, name: all, inputs: { n: big } }",
    '<Say n="{id}"/>',
  );
  ending(node);
  node.send("run", '{"values": {"id": 1766744000123456789}}');
  node.until(() => node.published("/all").length > 0);
  expect(node.published("/all")).toMatchObject([{ big: 1766744000123456789n }]);
});

describe("qos", () => {
  it.each([
    ["transient_local", "succeeded"],
    ["volatile", "NO_MESSAGE"],
  ])("with the durability %s decides whether a topic leaf hears a latched message", (durability, expected) => {
    const graph = new MemoryGraph();
    publisher(graph, "/mode", "lab/msg/Mode")({ mode: 1 });
    const yaml = `Is: { kind: topic, type: lab/msg/Mode, name: mode, max_age: .inf, qos: { durability: ${durability} } }`;
    expect(ending(startDeclared(yaml, "<Is/>", { graph }))).toBe(expected);
  });

  it("is checked", () => {
    const { diagnostics } = declare(
      "Go: { kind: event, type: lab/msg/Mode, name: go, qos: { reliability: best-effort } }",
    );
    expect(diagnostics).toMatchObject([{ code: "bad-value", fix: 'did you mean "best_effort"?' }]);
  });
});

describe("a leaf file", () => {
  it("may use one alias many times", () => {
    const copies = Array.from({ length: 300 }, (_, index) => `Add${index}: *add`);
    const { leaves, diagnostics } = declare([add("name: a").replace(": {", ": &add {"), ...copies].join("\n"));
    expect([leaves.length, diagnostics]).toEqual([301, []]);
  });

  it("is refused where aliases multiply", () => {
    const levels = Array.from({ length: 30 }, (_, index) => `a${index + 1}: &a${index + 1} [*a${index}, *a${index}]`);
    expect(declare(["a0: &a0 [1]", ...levels].join("\n")).diagnostics[0]?.message).toContain("limit of 10000");
  });

  it("marks a leaf that must not start over", () => {
    expect(declare(add("name: a, repeatable: false")).leaves[0]?.repeatable).toBe(false);
  });
});
