//! Prints `docs/scene-reference.md`.

fn main() {
    print!("{}", kerf_scene::reference());
}
