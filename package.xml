<?xml version="1.0"?>
<package format="3">
  <name>bt_bridge</name>
  <version>0.2.0</version>
  <description>A behavior-tree executive that runs BehaviorTree.CPP XML and never loses track of a goal.</description>
  <maintainer email="maintainers@example.org">bt_bridge maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>

  <!-- Node.js 20.20.2 or later is needed too. The distros' own is too old, so rosdep cannot provide it. -->
  <depend>rcl</depend>
  <depend>rcl_action</depend>
  <depend>rcl_lifecycle</depend>
  <depend>action_msgs</depend>
  <depend>bond</depend>
  <depend>diagnostic_msgs</depend>
  <depend>geometry_msgs</depend>
  <depend>lifecycle_msgs</depend>
  <depend>nav2_msgs</depend>
  <depend>nav_msgs</depend>
  <depend>rosgraph_msgs</depend>
  <depend>sensor_msgs</depend>
  <depend>std_msgs</depend>
  <depend>std_srvs</depend>
  <depend>tf2_msgs</depend>
  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>nav2_common</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
