import { parseDefinition } from "../../src/adapters/rcl/definition.js";

export const RELEASES = ["humble", "jazzy", "kilted", "lyrical"];

const POSE = "geometry_msgs/PoseStamped";
const PATH = "nav_msgs/Path path";
const DURATION = "builtin_interfaces/Duration";
const MOTION = `${DURATION} time_allowance, K+ bool disable_collision_checks`;
const STRAIGHT = `geometry_msgs/Point target, float32 speed, ${MOTION}`;
const ROUTE = `uint16 start_id, ${POSE} start, uint16 goal_id, ${POSE} goal, bool use_start, bool use_poses`;
const poses = (name) => `HJ ${POSE}[] ${name}, K+ nav_msgs/Goals ${name}`;

/** The fields of what a tree sends. Initials before a field name the releases that have it, if not all do. */
const FIELDS = {
  "builtin_interfaces/msg/Duration": "int32 sec, uint32 nanosec",
  "builtin_interfaces/msg/Time": "int32 sec, uint32 nanosec",
  "std_msgs/msg/Empty": "",
  "std_msgs/msg/Header": "builtin_interfaces/Time stamp, string frame_id",
  "std_srvs/srv/Empty_Request": "",
  "geometry_msgs/msg/Point": "float64 x, float64 y, float64 z",
  "geometry_msgs/msg/Quaternion": "float64 x, float64 y, float64 z, float64 w",
  "geometry_msgs/msg/Pose": "Point position, Quaternion orientation",
  "geometry_msgs/msg/PoseStamped": "std_msgs/Header header, Pose pose",
  "nav_msgs/msg/Path": `std_msgs/Header header, ${POSE}[] poses`,
  "nav_msgs/msg/Goals": `std_msgs/Header header, ${POSE}[] goals`,
  ...named("nav2_msgs/action/*_Goal", {
    AssistedTeleop: `${DURATION} time_allowance`,
    BackUp: STRAIGHT,
    ComputeAndTrackRoute: ROUTE,
    ComputePathThroughPoses: `${poses("goals")}, ${POSE} start, string planner_id, bool use_start`,
    ComputePathToPose: `${POSE} goal, ${POSE} start, L ${POSE}[] viapoints, string planner_id, bool use_start`,
    ComputeRoute: ROUTE,
    DockRobot: `bool use_dock_id, string dock_id, ${POSE} dock_pose, string dock_type, float32 max_staging_time, bool navigate_to_staging_pose`,
    DriveOnHeading: STRAIGHT,
    FollowObject: `string pose_topic, string tracked_frame, ${DURATION} max_duration`,
    FollowPath: `${PATH}, string controller_id, string goal_checker_id, J+ string progress_checker_id, L string path_handler_id`,
    NavigateThroughPoses: `${poses("poses")}, string behavior_tree`,
    NavigateToPose: `${POSE} pose, string behavior_tree`,
    SmoothPath: `${PATH}, string smoother_id, ${DURATION} max_smoothing_duration, bool check_for_collisions`,
    Spin: `float32 target_yaw, ${MOTION}`,
    UndockRobot: "string dock_type, float32 max_undocking_time",
    Wait: `${DURATION} time`,
  }),
  ...named("nav2_msgs/srv/*_Request", {
    ClearCostmapAroundPose: `${POSE} pose, float64 reset_distance, L string[] plugins`,
    ClearCostmapAroundRobot: "float32 reset_distance, L string[] plugins",
    ClearCostmapExceptRegion: "float32 reset_distance, L string[] plugins",
    ClearEntireCostmap: "HJK std_msgs/Empty request, L string[] plugins",
    GetCosts: `bool use_footprint, ${POSE}[] poses`,
    IsPathValid: `${PATH}, K+ uint8 max_cost, K+ bool consider_unknown_as_obstacle, L string layer_name, L string footprint, L bool stop_at_first_collision, L float64 max_lookahead_distance`,
    Toggle: "bool enable",
  }),
};

function named(pattern, types) {
  return Object.fromEntries(Object.entries(types).map(([name, fields]) => [pattern.replace("*", name), fields]));
}

/** Gives a type's definition in that release, or undefined. */
export function typesOf(release) {
  const initial = release[0].toUpperCase();
  function inRelease(field) {
    const [, marks = "H+", rest] = /^(?:([HJKL]+\+?) )?(.*)$/.exec(field);
    return (marks.endsWith("+") ? "HJKL".slice("HJKL".indexOf(marks[0])) : marks).includes(initial) ? rest : "";
  }
  return function define(type) {
    return type in FIELDS
      ? parseDefinition(type, FIELDS[type].split(", ").map(inRelease).join("\n"), define)
      : undefined;
  };
}
