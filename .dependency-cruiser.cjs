/** What each folder of src/ may import, besides whatever those may import. docs/architecture.md gives the reasons. */
const IMPORTS = {
  engine: [],
  xml: ["engine"],
  check: ["xml"],
  render: ["xml"],
  ros: [],
  goals: ["ros"],
  geometry: ["engine", "goals"],
  nodes: ["xml", "geometry"],
  runtime: ["check", "nodes"],
  "nav2/navigator": ["runtime", "geometry"],
  "adapters/rcl": ["ros"],
  "adapters/memory": ["ros"],
  sim: ["geometry", "adapters/memory"],
  guardian: ["runtime"],
  history: ["runtime", "render"],
  record: ["history"],
  explain: ["record"],
  monitor: ["history"],
  testing: ["history", "adapters/memory"],
  editor: ["testing"],
};

/** These read no clock and do no I/O, which is what makes a replay exact. biome.json bans the globals that would. */
const PURE = [
  "engine",
  "xml",
  "check",
  "render",
  "ros",
  "goals",
  "nodes",
  "geometry",
  "navigation",
  "runtime",
  "history",
  "nav2",
  "guardian",
];

/** These may also import the files at the top of nav2/, which name its interfaces and know its releases. */
const KNOWS_NAV2 = ["nav2/navigator", "sim"];

const ALSO = {
  geometry: ["^src/nodes/(host|message-age).ts$"],
};

/** These are written as a plugin is: they import the public node API and each other, and nothing else. */
const LIKE_PLUGINS = "^src/(nav2/nodes/|navigation/|nav2/(interfaces|releases).ts$)";

const reach = (folder) => [folder, ...IMPORTS[folder].flatMap(reach)];
const within = (folders) => `^src/(${[...new Set(folders)].join("|")})/`;

module.exports = {
  forbidden: [
    ...Object.keys(IMPORTS).map((folder) => ({
      name: `layer-${folder.replace("/", "-")}`,
      severity: "error",
      from: { path: within([folder]) },
      to: {
        path: "^src/",
        pathNot: [
          within(reach(folder)),
          ...(ALSO[folder] ?? []),
          ...(KNOWS_NAV2.includes(folder) ? ["^src/nav2/[^/]+$"] : []),
        ],
      },
    })),
    {
      name: "public-node-api-only",
      severity: "error",
      from: { path: LIKE_PLUGINS },
      to: { pathNot: [LIKE_PLUGINS, "^src/node-api.ts$", "node_modules/zod/"] },
    },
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
