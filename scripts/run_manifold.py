"""Times Manifold on the mesh and cells that crates/cut/examples/timing.rs writes.

Only its cutting is timed. It is not asked to find islands, hulls or inertia, all of which Kerf's time includes.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import trimesh
from manifold3d import Manifold, Mesh  # type: ignore[import-not-found]
from numpy.typing import NDArray

RUNS = 5


def read_rows(path: Path, width: int) -> list[NDArray[np.float64]]:
    return [np.array(line.split(), dtype=np.float64).reshape(-1, width) for line in path.read_text().splitlines()]


def trimmed(solid: Manifold, sides: NDArray[np.float64]) -> Manifold:
    for x, y, z, offset in sides:
        solid = solid.trim_by_plane((-x, -y, -z), -offset)
    return solid


def report(method: str, whole: Manifold, cut: Callable[[], list[Manifold]]) -> None:
    milliseconds = []
    for _ in range(RUNS):
        start = time.perf_counter()
        pieces = cut()
        # Manifold does the work only once a result is asked for.
        triangles = sum(piece.num_tri() for piece in pieces)
        milliseconds.append(1000 * (time.perf_counter() - start))
    share = sum(piece.volume() for piece in pieces) / whole.volume()
    print(f"  Manifold, {method}: {statistics.median(milliseconds):.0f} ms, {triangles} triangles, {share:.4%} of it")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder: Path = parser.parse_args().folder
    mesh = trimesh.load_mesh(folder / "mesh.obj", process=False)
    whole = Manifold(Mesh(np.array(mesh.vertices, dtype=np.float32), np.array(mesh.faces, dtype=np.uint32)))
    cells = [Manifold.hull_points(corners) for corners in read_rows(folder / "corners.txt", 3)]
    planes = read_rows(folder / "sides.txt", 4)
    report("intersecting with each cell", whole, lambda: [whole ^ cell for cell in cells])
    report("trimming by each cell's planes", whole, lambda: [trimmed(whole, sides) for sides in planes])


if __name__ == "__main__":
    main()
