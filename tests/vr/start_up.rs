//! What `--vr` says when something that it needs is missing.

use std::fs;
use std::process::Command;

use crate::system::{System, fresh_folder};

fn assert_refusal(status: Option<i32>, messages: &str, expected: &str) {
    assert_eq!(status, Some(1), "{messages}");
    let error = messages.lines().last().unwrap_or_default();
    assert!(error.contains(expected) && error.contains("SteamVR") && error.contains("Monado"), "{messages}");
    assert!(!messages.contains("panicked"), "{messages}");
}

#[test]
fn a_missing_loader_is_named() {
    // Empty files come before any loader that this machine has.
    let folder = fresh_folder("no-loader");
    for name in ["libopenxr_loader.so", "libopenxr_loader.so.1"] {
        fs::write(folder.join(name), "").unwrap();
    }
    let output = Command::new(env!("CARGO_BIN_EXE_kerf")).arg("--vr").env("LD_LIBRARY_PATH", folder).output().unwrap();
    assert_refusal(output.status.code(), &String::from_utf8_lossy(&output.stderr), "no OpenXR loader");
}

#[test]
fn a_runtime_that_is_not_installed_or_not_running_is_named() {
    let Some(system) = System::start("no-runtime") else { return };
    for command in ["XR_RUNTIME_JSON=missing.json kerf --vr", "kerf --vr", "DISPLAY= kerf --vr"] {
        let mut kerf = system.spawn("kerf", command);
        assert_refusal(kerf.finish().code(), &kerf.messages(), "no OpenXR runtime");
    }
}
