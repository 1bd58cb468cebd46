//! Writes each target's first inputs into `corpus`. Arguments are further scenes, meshes and clips to start from.

#[path = "../../crates/record/tests/sessions/mod.rs"]
mod sessions;

use std::fs;
use std::path::{Path, PathBuf};

use kerf_fuzz::{MESH_NAMES, TETRAHEDRON, unwrapped};
use kerf_geometry::Hull;
use kerf_record::{Moment, Recorder};
// Everything here is built with the calls that count coverage, which it answers.
use libfuzzer_sys as _;

/// Larger inputs only slow the fuzzer down.
const MOST_BYTES: usize = 100_000;

const CLIP: &str = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 4 Xposition Yposition Zrotation Xrotation\n\
    JOINT Leg\n{\nOFFSET 0 -1 0\nCHANNELS 1 Xrotation\nEnd Site\n{\nOFFSET 0 -1 0\n}\n}\n}\n\
    MOTION\nFrames: 2\nFrame Time: 0.1\n0 1 2 3 4\n5 6 7 8 9\n";

fn sow(target: &str, bytes: &[u8]) -> std::io::Result<()> {
    let folder = Path::new("corpus").join(target);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(format!("{:08x}", crc32fast::hash(bytes))), bytes)
}

fn recording_of(tables: &'static str) -> std::io::Result<Vec<u8>> {
    let (scene, origin, mut simulation) = sessions::open(tables);
    let mut recorder = Recorder::new(Vec::new())?;
    recorder.record(&Moment::of(&simulation, Some(origin)))?;
    // Every kind of command is in the one step that is kept, late enough for cuts and pieces.
    let mut commands = Vec::new();
    for _ in 0..36 {
        let own = sessions::commands(&scene, &simulation.frame());
        own.iter().for_each(|command| simulation.send(command.clone()));
        commands.extend(own);
        simulation.step();
    }
    let frame = kerf_sim::Frame { step: 1, ..(*simulation.frame()).clone() }.into();
    recorder.record(&Moment { commands, frame, ..Moment::of(&simulation, None) })?;
    recorder.finish()
}

fn main() -> std::io::Result<()> {
    for (_, tables) in sessions::SYSTEMS {
        sow("recording", &unwrapped(&recording_of(tables)?))?;
        sow("scene", format!("include = ['parts/ground.toml']\n{}", tables.replace("ball.obj", "a.obj")).as_bytes())?;
    }
    let mut stl = vec![1];
    kerf_formats::write_stl(&mut stl, &Hull::prism(0.3, 0.6, 5).to_mesh())?;
    sow("mesh", &stl)?;
    sow("mesh", &[&[0], TETRAHEDRON.as_bytes()].concat())?;
    sow("mocap", CLIP.as_bytes())?;
    for path in std::env::args_os().skip(1).map(PathBuf::from) {
        let (bytes, extension) = (fs::read(&path)?, path.extension().unwrap_or_default().to_string_lossy());
        match (&*extension, MESH_NAMES.iter().position(|name| name[2..] == extension)) {
            _ if bytes.len() > MOST_BYTES => {}
            ("toml", _) => sow("scene", &bytes)?,
            ("bvh", _) => sow("mocap", &bytes)?,
            (_, Some(format)) => sow("mesh", &[&[format as u8], &bytes[..]].concat())?,
            _ => {}
        }
    }
    Ok(())
}
