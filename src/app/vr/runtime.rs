//! Finding the OpenXR loader, a runtime and a headset, and saying which of them is missing.

use std::sync::OnceLock;

use openxr::sys::Result as Code;
use openxr::{ApplicationInfo, Entry, ExtensionSet, FormFactor};

use crate::app::launch::{self, Outcome};

const RUNTIME_ADVICE: &str = if cfg!(windows) {
    "Install and start SteamVR, and set it as the OpenXR runtime under Settings > OpenXR"
} else {
    "Start SteamVR and set it as the OpenXR runtime under Settings > OpenXR, or start Monado's monado-service"
};

/// Kept for the life of the process, since not every runtime survives being unloaded.
static LOADER: OnceLock<Entry> = OnceLock::new();

/// Checks for a loader and a runtime. On Linux it may start the process again, so call it before doing any work.
pub fn find() -> Result<(), String> {
    if cfg!(target_os = "macos") {
        return Err(
            "no OpenXR runtime exists for macOS. VR needs SteamVR on Windows, or SteamVR or Monado on Linux".into()
        );
    }
    launch::quieten_drivers();
    let entry = load()?;
    let extensions = LOADER.get_or_init(|| entry).enumerate_extensions().map_err(no_runtime)?;
    if !extensions.khr_vulkan_enable2 {
        return Err(format!("the active OpenXR runtime cannot draw with Vulkan. {RUNTIME_ADVICE}"));
    }
    Ok(())
}

/// Puts a missing runtime or headset before any other reason for a window that did not open.
pub(in crate::app) fn explain(outcome: Outcome) -> Outcome {
    Outcome { result: diagnose().map_or(outcome.result, Err), ..outcome }
}

/// Why the runtime that [`find`] found cannot be used, if that is for want of its service or a headset.
///
/// Call it only after a failure: it makes an instance of its own, and SteamVR on Linux can hang in destroying one.
pub fn diagnose() -> Option<String> {
    let application = ApplicationInfo { application_name: "Kerf", ..Default::default() };
    let instance = match LOADER.get()?.create_instance(&application, &ExtensionSet::default(), &[]) {
        Ok(instance) => std::mem::ManuallyDrop::new(instance),
        Err(code) => return Some(no_runtime(code)),
    };
    let code = instance.system(FormFactor::HEAD_MOUNTED_DISPLAY).err()?;
    Some(no_headset(&instance.properties().map_or("the OpenXR runtime".into(), |found| found.runtime_name), code))
}

fn no_runtime(code: Code) -> String {
    format!("no OpenXR runtime is running, or it has no headset ({code:?}). {RUNTIME_ADVICE}")
}

fn no_headset(runtime: &str, code: Code) -> String {
    format!(
        "no headset was found by {runtime} ({code:?}). Plug it in, switch it on, and wait until the runtime shows it"
    )
}

#[cfg(windows)]
fn load() -> Result<Entry, String> {
    Ok(Entry::linked())
}

#[cfg(not(windows))]
fn load() -> Result<Entry, String> {
    // SAFETY: a library of this name is an OpenXR loader.
    let loaded = unsafe { Entry::load() };
    #[cfg(target_os = "linux")]
    if loaded.is_err() {
        super::loader::restart_with_versioned()?;
    }
    loaded.map_err(|_| {
        "no OpenXR loader was found. Install libopenxr_loader.so.1 (libopenxr-loader1 on Debian and Ubuntu, openxr on \
         Arch and Fedora), and SteamVR or Monado"
            .into()
    })
}
