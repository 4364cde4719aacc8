"""What the navigation double knows: the map's walls, and whatever the newest lidar scan hit. Points are complex."""

import heapq
import itertools

import numpy as np
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import LaserScan

# These two are Nav2's stock values.
ROBOT_RADIUS_M = 0.22
MARKING_RANGE_M = 2.5
# Wider than the robot, which cuts corners as it follows a path.
CLEARANCE_M = 0.38
GRID_M = 0.1
NEIGHBOURS = [(dx, dy) for dx, dy in itertools.product((-1, 0, 1), repeat=2) if dx or dy]


class Surroundings:
    def __init__(self) -> None:
        self._walls = np.empty(0, complex)
        self._hits = np.empty(0, complex)

    @property
    def has_map(self) -> bool:
        return len(self._walls) > 0

    def read_map(self, grid: OccupancyGrid) -> None:
        rows, columns = np.divmod(np.flatnonzero(grid.data), grid.info.width)
        origin = grid.info.origin.position
        self._walls = complex(origin.x, origin.y) + (columns + 0.5 + 1j * (rows + 0.5)) * grid.info.resolution

    def read_scan(self, scan: LaserScan, position: complex, yaw: float) -> None:
        ranges = np.array(scan.ranges)
        rays = np.flatnonzero((ranges > 0) & (ranges <= MARKING_RANGE_M))
        self._hits = position + ranges[rays] * np.exp(1j * (yaw + scan.angle_min + rays * scan.angle_increment))

    def is_clear(self, points: list[complex]) -> bool:
        return bool(points) and bool(self._gaps(np.array(points)).min() > ROBOT_RADIUS_M)

    def plan(self, start: complex, goal: complex) -> list[complex] | None:
        """A* on a grid that has its origin at the start. Passing close to something is dear, but possible."""
        frontier = [(0.0, 0.0, [(0, 0)])]
        visited = set()
        while frontier:
            _, cost, cells = heapq.heappop(frontier)
            if cells[-1] in visited:
                continue
            visited.add(cells[-1])
            x, y = cells[-1]
            here = start + complex(x, y) * GRID_M
            if abs(here - goal) < GRID_M:
                return [*(start + complex(*cell) * GRID_M for cell in cells), goal]
            gap = self._gaps(np.array([here]))[0]
            if gap <= ROBOT_RADIUS_M and len(cells) > 1:
                continue
            for dx, dy in NEIGHBOURS:
                step = complex(dx, dy) * GRID_M
                total = cost + abs(step) * (1 if gap > CLEARANCE_M else 10)
                if (x + dx, y + dy) not in visited:
                    heapq.heappush(frontier, (total + abs(goal - here - step), total, [*cells, (x + dx, y + dy)]))
        return None

    def _gaps(self, points: np.ndarray) -> np.ndarray:
        return np.abs(points[:, None] - np.concatenate([self._walls, self._hits])).min(axis=1)
