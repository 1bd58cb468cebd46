"""Times `kerf collide` and ipc-toolkit in turn, each on every processor, and prints the medians.

Neither time includes reading. Kerf's includes finding the edges, which ipc-toolkit is given, and is that of a new
process each run. Kerf finds every pair, and ipc-toolkit only the first impact, or whether there is any intersection.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

RUNS = 5


def run_kerf(kerf: Path, files: list[Path]) -> Any:
    return json.loads(subprocess.run([kerf, "collide", *files, "--json"], check=True, stdout=subprocess.PIPE).stdout)


def compare(title: str, ours: Callable[[], Any], theirs: Callable[[], object]) -> None:
    our_times, their_times = [], []
    for _ in range(RUNS):
        found = ours()
        our_times.append(found["ms"]["build"] + found["ms"]["detect"])
        start = time.perf_counter()
        answer = theirs()
        their_times.append(1000 * (time.perf_counter() - start))
    our_time, their_time = statistics.median(our_times), statistics.median(their_times)
    pairs = sum(len(found.get(kind, [])) for kind in ("triangle_pairs", "vertex_face", "edge_edge"))
    print(f"{title}: Kerf {our_time:.1f} ms ({pairs} pairs), ipc-toolkit {their_time:.1f} ms ({answer})", end="")
    print(f", {their_time / our_time:.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kerf", type=Path)
    parser.add_argument("files", type=Path, nargs=2)
    arguments = parser.parse_args()
    kerf: Path = arguments.kerf
    files: list[Path] = arguments.files

    # A child's peak starts from its parent's size, so it is taken before the large imports.
    child = subprocess.Popen([kerf, "collide", *files, "--json"], stdout=subprocess.DEVNULL)
    peak = os.wait4(child.pid, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"Kerf's peak memory, with reading and printing: {peak / 1e6:.0f} MB")

    import ipctk  # type: ignore[import-not-found]
    import numpy as np
    import trimesh

    frames = [trimesh.load_mesh(file, process=False) for file in files]
    start, end = (np.asfortranarray(frame.vertices, dtype=np.float64) for frame in frames)
    faces = np.asfortranarray(frames[0].faces, dtype=np.int32)
    mesh = ipctk.CollisionMesh(start, ipctk.edges(faces), faces)
    compare(
        "continuous",
        lambda: run_kerf(kerf, files),
        lambda: ipctk.compute_collision_free_stepsize(
            mesh, start, end, broad_phase=ipctk.LBVH(), narrow_phase_ccd=ipctk.AdditiveCCD()
        ),
    )
    compare(
        "discrete, on A",
        lambda: run_kerf(kerf, files[:1]),
        lambda: ipctk.has_intersections(mesh, start, broad_phase=ipctk.LBVH()),
    )


if __name__ == "__main__":
    main()
