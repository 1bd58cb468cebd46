"""Times Kerf's steps as it saws through a mesh, beside Manifold's subtraction of the same slab."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import trimesh
from manifold3d import Manifold, Mesh  # type: ignore[import-not-found]

STEPS = 180
KERF = 0.002
RUNS = 5


def scene(mesh: trimesh.Trimesh) -> str:
    """The mesh is clamped at its top, and a level stroke goes through its middle along X."""
    (left, _, back), (right, top, front) = mesh.bounds
    height = mesh.bounds.mean(axis=0)[1]
    keys = ", ".join(
        f"{{ time = {time}, heel = [{x}, {height}, {back - 1}], tip = [{x}, {height}, {front + 1}] }}"
        for time, x in zip((0, STEPS / 60), section_ends(mesh), strict=True)
    )
    return (
        "[[body]]\nshape.mesh = { file = 'mesh.ply', units = 'm' }\n"
        f"anchor = {{ min = [{left}, {top - KERF}, {back}], max = [{right}, {top + 1}, {front}] }}\n"
        f"[[saw]]\nkerf = {KERF}\nstroke = [{keys}]\n"
    )


def section_ends(mesh: trimesh.Trimesh) -> tuple[float, float]:
    """Where the stroke meets and leaves the mesh, so that every step cuts."""
    heights = mesh.triangles[:, :, 1] - mesh.bounds.mean(axis=0)[1]
    along = mesh.triangles[(heights.min(axis=1) < KERF) & (heights.max(axis=1) > -KERF)][:, :, 0]
    return float(along.min()), float(along.max())


def manifold_of(mesh: trimesh.Trimesh) -> Manifold:
    return Manifold(Mesh(np.array(mesh.vertices, dtype=np.float32), np.array(mesh.faces, dtype=np.uint32)))


def ten_times(mesh: trimesh.Trimesh) -> trimesh.Trimesh:
    """The same shape with each triangle as nine, and every eighteenth of those as three."""
    fine = manifold_of(mesh).refine(3).to_mesh()
    vertices, faces = np.array(fine.vert_properties)[:, :3], np.array(fine.tri_verts, dtype=np.int64)
    a, b, c = faces[::18].T
    middles = len(vertices) + np.arange(len(a))
    thirds = [np.column_stack([start, end, middles]) for start, end in ((a, b), (b, c), (c, a))]
    return trimesh.Trimesh(
        np.vstack([vertices, vertices[faces[::18]].mean(axis=1)]),
        np.vstack([np.delete(faces, np.s_[::18], axis=0), *thirds]),
        process=False,
    )


def time_kerf(binary: Path, mesh: trimesh.Trimesh) -> tuple[float, float, int]:
    """The median and the worst whole step in milliseconds, each the median of the runs, and the pieces at the end."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        mesh.export(folder / "mesh.ply")
        (folder / "saw.toml").write_text(scene(mesh))
        reports = []
        for _ in range(RUNS):
            command = [binary, "run", folder / "saw.toml", "--steps", str(STEPS), "--report", folder / "report.json"]
            subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
            reports.append(json.loads((folder / "report.json").read_text()))
    median = statistics.median(statistics.median(report["step_ms"]) for report in reports)
    return median, statistics.median(max(report["step_ms"]) for report in reports), len(reports[0]["bodies"])


def time_manifold(mesh: trimesh.Trimesh) -> float:
    """The median over slots of several depths, in milliseconds."""
    whole = manifold_of(mesh)
    (start, end), (_, height, middle) = section_ends(mesh), mesh.bounds.mean(axis=0)
    width, milliseconds = mesh.extents[2] + 2, []
    for share in np.linspace(0.1, 1, 9):
        slab = Manifold.cube((1 + share * (end - start), KERF, width))
        slab = slab.translate((start - 1, height - KERF / 2, middle - width / 2))
        began = time.perf_counter()
        # Manifold does the work only once a result is asked for.
        (whole - slab).num_tri()
        milliseconds.append(1000 * (time.perf_counter() - began))
    return statistics.median(milliseconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of kerf")
    parser.add_argument("mesh", help="a closed OBJ, STL, PLY or GLB file")
    arguments = parser.parse_args()
    mesh = trimesh.load_mesh(arguments.mesh, process=False)
    mesh.merge_vertices(merge_tex=True, merge_norm=True)
    print("triangles  pieces  median ms  worst ms  Manifold ms  median ratio  worst ratio")
    for case in (mesh, ten_times(mesh)):
        (median, worst, pieces), peer = time_kerf(arguments.binary, case), time_manifold(case)
        figures = f"{median:10.2f} {worst:9.2f} {peer:12.1f} {peer / median:13.1f} {peer / worst:12.1f}"
        print(f"{len(case.faces):9} {pieces:7} {figures}", flush=True)


if __name__ == "__main__":
    main()
