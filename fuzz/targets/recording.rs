//! Each moment of a recording is refused, or gives a frame whose indices can be followed.

#![no_main]

libfuzzer_sys::fuzz_target!(|plain: &[u8]| {
    let path = std::env::temp_dir().join(format!("kerf-fuzz-{}.kerf", std::process::id()));
    std::fs::write(&path, kerf_fuzz::wrapped(plain)).expect("the folder for temporary files takes one");
    if let Ok(mut recording) = kerf_record::Recording::open(&path) {
        for moment in 0..recording.marks().len() {
            drop((recording.commands(moment), recording.history_of(moment)));
            recording.see(moment).iter().for_each(|seen| follow(&seen.frame));
        }
    }
    drop(std::fs::remove_file(path));
});

/// As the view and the exports do.
fn follow(frame: &kerf_sim::Frame) {
    for body in frame.bodies.iter() {
        let looks = (&body.info.solid.surface, &body.info.solid.appearance);
        drop(kerf_formats::write_textured_obj(std::io::sink(), "", looks, &body.pose));
    }
    for cloth in &frame.cloths {
        let corners = cloth.topology.triangles.iter().flatten().map(|&vertex| vertex as usize);
        corners.for_each(|vertex| _ = std::hint::black_box((cloth.positions[vertex], cloth.topology.uvs[vertex])));
    }
    for (people, crowd) in frame.crowd.iter().flat_map(|all| all.crowds.iter().map(move |crowd| (all, crowd))) {
        crowd.people.clone().for_each(|person| _ = std::hint::black_box(people.position(person)));
    }
    frame.fluid.iter().for_each(|fluid| drop(kerf_fluid::surface(&fluid.picture)));
}
