//! A scene is refused with a message that can be shown, or it loads.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    if let Err(errors) = kerf_scene::load(&kerf_fuzz::with_neighbours(text), "main.toml".as_ref(), &[]) {
        assert!(errors.to_string().contains(".toml"), "{errors}");
    }
});
