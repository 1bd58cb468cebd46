//! A clip is refused by name, or its last frame can be posed.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match kerf_formats::read_mocap("a.bvh", bytes) {
        Ok(clip) => assert!(clip.frames() == 0 || clip.positions(clip.frames() - 1).is_some()),
        Err(error) => assert!(error.to_string().contains("a.bvh"), "{error}"),
    }
});
