"""Times each built-in scene at its own size and at ten times that, and prints a Markdown table.

A fluid gets ten times the cells, and its cloth ten times the triangles. Several crowds get ten times the people, on ten
times the ground. Any other scene is laid out ten times over on one floor.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path
from typing import Any

Table = dict[str, Any]

SCENES = Path(__file__).resolve().parent.parent / "scenes"
THINGS = ("body", "joint", "tool", "fracture", "explosion", "saw", "cloth", "crowd")
PLACES = {"position", "point", "points", "min", "max", "heel", "tip", "line"}
NAMES = {"name", "body", "bodies"}

# In metres. A static box that is this wide is the floor.
FLOOR = 100
MARGIN = 12


def read(path: Path) -> Table:
    """With the things of its includes."""
    own = tomllib.loads(path.read_text(encoding="utf-8"))
    whole: Table = {}
    for part in [*(read(path.parent / name) for name in own.pop("include", [])), own]:
        whole = merged(whole, part)
    return whole


def merged(earlier: Table, later: Table) -> Table:
    whole = dict(earlier)
    for key, value in later.items():
        if key in THINGS and key in whole:
            value = whole[key] + value
        elif isinstance(value, dict):
            value = merged(whole.get(key, {}), value)
        whole[key] = value
    return whole


def toml(value: Any, key: str = "") -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(own)} = {toml(item, own)}" for own, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(str(SCENES / value) if key == "file" else value)


def moved(value: Any, key: str, shift: list[float], copy: int) -> Any:
    """A shape's own points stay as they are."""
    if isinstance(value, dict):
        return {own: item if own == "shape" else moved(item, own, shift, copy) for own, item in value.items()}
    if isinstance(value, list) and key in PLACES and not isinstance(value[0], list):
        return [along + by for along, by in zip(value, shift, strict=True)]
    if isinstance(value, list):
        return [moved(item, key, shift, copy) for item in value]
    return f"{copy}.{value}" if key in NAMES else value


def stretched(value: Any, key: str) -> Any:
    """Places lie √10 times as far out. Shapes keep their sizes."""
    if isinstance(value, dict):
        return {own: item if own == "shape" else stretched(item, own) for own, item in value.items()}
    if isinstance(value, list) and key in PLACES and not isinstance(value[0], list):
        return [value[0] * math.sqrt(10), value[1], value[2] * math.sqrt(10)]
    return [stretched(item, key) for item in value] if isinstance(value, list) else value


def is_floor(body: Table) -> bool:
    return bool(body.get("motion") == "static" and body["shape"].get("box", {}).get("size", [0])[0] >= FLOOR)


def tenfold(scene: Table, report: Table) -> Table:
    if "fluid" in scene:
        scene["fluid"]["cell"] /= 10 ** (1 / 3)
        for sheet in (cloth["shape"]["sheet"] for cloth in scene.get("cloth", []) if "sheet" in cloth["shape"]):
            sheet["cells"] = [round(count * math.sqrt(10)) for count in sheet["cells"]]
        return scene
    if len(scene.get("crowd", [])) > 1:
        for floor in filter(is_floor, scene["body"]):
            size = floor["shape"]["box"]["size"]
            size[::2] = [along * math.sqrt(10) for along in size[::2]]
        for crowd in scene["crowd"]:
            crowd["count"] *= 10
        return {key: stretched(value, key) for key, value in scene.items()}
    places = [body["position"] for body in report["bodies"]]
    places += [place for crowd in report["crowds"] for place in crowd["positions"]]
    pitch = [max(at[axis] for at in places) - min(at[axis] for at in places) + MARGIN for axis in (0, 2)]
    shifts = [[(copy % 3 - 1) * pitch[0], 0, (copy // 3 - 1) * pitch[1]] for copy in range(10)]
    floors = [body for body in scene["body"] if is_floor(body)]
    for floor in floors:
        floor["shape"]["box"]["size"][::2] = [max(FLOOR, 6 * along) for along in pitch]
    for key in THINGS:
        placed = key in ("body", "cloth", "tool")
        things = [{"position": [0, 0, 0], **own} if placed and "path" not in own else own for own in scene.get(key, [])]
        things = [own for own in things if key != "body" or not is_floor(own)]
        scene[key] = [moved(own, key, shift, copy) for copy, shift in enumerate(shifts) for own in things]
    scene["body"] += floors
    return scene


def peak_memory(command: list[str]) -> float | None:
    """In MB, or None if it fails."""
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    return usage.ru_maxrss * 1024 / 1e6 if status == 0 else None


def run(launcher: Executor, kerf: str, scene: Path, steps: int, folder: Path) -> tuple[Table, str]:
    """Its report, and its cells of the table."""
    command = [kerf, "run", str(scene), "--steps", str(steps), "--report", str(folder / "report.json")]
    memory = launcher.submit(peak_memory, command).result()
    if memory is None:
        sys.exit(f"{scene.name} failed")
    report = json.loads((folder / "report.json").read_text(encoding="utf-8"))
    mean = sum(report["step_ms"]) / steps
    return report, f"{mean:.{2 if mean < 1 else 1 if mean < 10 else 0}f} | {memory:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kerf", help="the binary")
    parser.add_argument("scenes", nargs="*", help="by default, all")
    parser.add_argument("--steps", type=int, default=60)
    arguments = parser.parse_args()
    # A process's peak memory starts at its parent's, and this one grows as it reads reports.
    launcher = ProcessPoolExecutor(1)
    print("| scene | ms a step | MB | ten times: ms a step | MB |\n|---|--:|--:|--:|--:|")
    for name in arguments.scenes or sorted(path.stem for path in SCENES.glob("*.toml")):
        with tempfile.TemporaryDirectory() as temporary:
            folder, path = Path(temporary), SCENES / f"{name}.toml"
            report, own = run(launcher, arguments.kerf, path, arguments.steps, folder)
            larger = tenfold(read(path), report)
            text = "\n".join(f"{key} = {toml(value)}" for key, value in larger.items())
            (folder / path.name).write_text(text, encoding="utf-8")
            _, ten_times = run(launcher, arguments.kerf, folder / path.name, arguments.steps, folder)
            print(f"| `{name}` | {own} | {ten_times} |", flush=True)


if __name__ == "__main__":
    main()
