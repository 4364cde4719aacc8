/** What each folder of src/ may import, besides whatever those may import. docs/architecture.md gives the reasons. */
const IMPORTS = {
  engine: [],
  xml: ["engine"],
  check: ["xml"],
  render: ["xml"],
  ros: [],
  goals: ["ros"],
  leaves: ["xml", "goals"],
  navigation: ["leaves"],
  runtime: ["check", "leaves"],
  navigator: ["runtime", "navigation"],
  "adapters/rcl": ["ros"],
  "adapters/memory": ["ros"],
  sim: ["navigation", "adapters/memory"],
  record: ["runtime"],
  monitor: ["runtime", "render"],
  testing: ["runtime", "adapters/memory"],
};

/** These read no clock and do no I/O, which is what makes a replay exact. biome.json bans the globals that would. */
const PURE = ["engine", "xml", "check", "render", "ros", "goals", "leaves", "navigation", "runtime", "navigator"];

const reach = (folder) => [folder, ...IMPORTS[folder].flatMap(reach)];
const within = (folders) => `^src/(${[...new Set(folders)].join("|")})/`;

module.exports = {
  forbidden: [
    ...Object.keys(IMPORTS).map((folder) => ({
      name: `layer-${folder.replace("/", "-")}`,
      severity: "error",
      from: { path: within([folder]) },
      to: { path: "^src/", pathNot: within(reach(folder)) },
    })),
    { name: "nothing-imports-cli", severity: "error", from: { pathNot: "^src/cli/" }, to: { path: "^src/cli/" } },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
    { name: "pure-core", severity: "error", from: { path: within(PURE) }, to: { dependencyTypes: ["core"] } },
    {
      name: "one-rclnodejs-importer",
      severity: "error",
      from: { pathNot: "^src/adapters/rcl/" },
      to: { path: "rclnodejs(/|$)" },
    },
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
