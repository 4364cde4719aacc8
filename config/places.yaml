# Example places for trees/deliver.xml, as x;y;yaw in the map. Name a file like this one in blackboard_files.
places:
  shelf: 1;0;0
  bench: 3;2;1.57
  door: { x: 5, y: 0, yaw: 3.14 }
