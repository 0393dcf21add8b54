"""Computes flow accumulation with fastscapelib, or sunlight with insolation, on square cells.

Usage: flow COLUMNS SPACING, or sun COLUMNS SPACING LATITUDE DAY... It reads `heights.r32` in the
current folder, and prints 32-bit floats.
"""

import sys

import fastscapelib as fs
import numpy as np
from insolation import insolf
from numpy.typing import NDArray

Grid = NDArray[np.float64]

STEPS_IN_HOUR = 4


def with_neighbors(values: Grid) -> Grid:
    """The nine copies of a grid that are shifted by up to one cell."""
    rows, columns = values.shape
    padded = np.pad(values, 1, mode="edge")
    return np.stack([padded[z : z + rows, x : x + columns] for z in range(3) for x in range(3)])


def flow(heights: Grid, spacing: float) -> Grid:
    """The drained area, and then how much of it is at a pit, a flat or an edge."""
    grid = fs.RasterGrid(list(heights.shape), [spacing, spacing], fs.NodeStatus.FIXED_VALUE)
    graph = fs.FlowGraph(grid, [fs.PFloodSinkResolver(), fs.MultiFlowRouter(1.125)])
    special = (graph.update_routes(heights) != heights).astype(np.float64)
    special[[0, -1], :] = special[:, [0, -1]] = 1
    return np.stack([graph.accumulate(1.0), graph.accumulate(with_neighbors(special).max(axis=0))])


def sun(heights: Grid, spacing: float, latitude: float, days: list[int]) -> Grid:
    """The mean hours of full sun a day, with shadows and then without. North is row 0."""
    down, across = np.gradient(heights, spacing)
    normal = np.stack([-across, -down, np.ones_like(heights)]) / np.sqrt(1 + across**2 + down**2)
    total = np.zeros((2, *heights.shape))
    for day in days:
        for step in range(24 * STEPS_IN_HOUR):
            time = insolf.julian_day(2023, 1, 1, 0) + day - 1 + (step + 0.5) / 24 / STEPS_IN_HOUR
            toward = np.ravel(insolf.sunvector(time, latitude, 0, 0))
            if toward[2] > 0:
                facing = np.maximum(np.tensordot(toward, normal, 1), 0)
                total += [facing * insolf.doshade(heights, spacing, toward), facing]
    return total / STEPS_IN_HOUR / len(days)


def main(kind: str, columns: str, spacing: str, *rest: str) -> None:
    heights = np.fromfile("heights.r32", "<f4").reshape(-1, int(columns)).astype(np.float64)
    if kind == "flow":
        result = flow(heights, float(spacing))
    else:
        result = sun(heights, float(spacing), float(rest[0]), [int(day) for day in rest[1:]])
    sys.stdout.buffer.write(result.astype("<f4").tobytes())


main(*sys.argv[1:])
