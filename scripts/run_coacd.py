"""Prints CoACD's hulls for a closed mesh, and its times, as crates/formats/examples/decomposition.rs reads them."""

import argparse
import time

import coacd  # type: ignore[import-untyped]
import trimesh


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh", help="an OBJ, STL, PLY or GLB file")
    mesh = trimesh.load_mesh(parser.parse_args().mesh, process=False)
    # CoACD would take the seams between texture patches for holes, and spend time on remeshing.
    mesh.merge_vertices(merge_tex=True, merge_norm=True)
    coacd.set_log_level("error")

    wall, cpu = time.perf_counter(), time.process_time()
    hulls = coacd.run_coacd(coacd.Mesh(mesh.vertices, mesh.faces))
    print("CoACD", time.perf_counter() - wall, time.process_time() - cpu)
    for points, triangles in hulls:
        print(*points[triangles].flat)


if __name__ == "__main__":
    main()
