//! Whether the picture is whole. Bevy compiles shaders in the background, and leaves out what needs one till then.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use bevy::render::render_resource::{CachedPipelineState, PipelineCache};
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::shader::ShaderCacheError;

/// Frames in a row that must ask for no new shader. One drawn thing can call for another in the next frame, and the
/// panels take two to settle their sizes and so the view's.
const QUIET_FRAMES: u32 = 4;

/// Shared between the app and its renderer.
#[derive(Resource, Clone, Default)]
pub struct Readiness(Arc<Shared>);

#[derive(Default)]
struct Shared {
    quiet_frames: AtomicU32,
    shader_error: OnceLock<String>,
}

impl Readiness {
    pub fn is_drawn(&self) -> bool {
        self.0.quiet_frames.load(Ordering::Relaxed) >= QUIET_FRAMES
    }

    /// Discounts the frames so far.
    pub fn start_again(&self) {
        self.0.quiet_frames.store(0, Ordering::Relaxed);
    }

    /// Why a part of the picture will never be drawn.
    pub fn shader_error(&self) -> Option<&String> {
        self.0.shader_error.get()
    }
}

pub fn plugin(app: &mut App) {
    let readiness = Readiness::default();
    app.insert_resource(readiness.clone());
    app.sub_app_mut(RenderApp).insert_resource(readiness).add_systems(Render, watch.in_set(RenderSystems::Cleanup));
}

fn watch(cache: Res<PipelineCache>, readiness: Res<Readiness>, mut pipelines_before: Local<usize>) {
    let pipelines = cache.pipelines().count();
    if std::mem::replace(&mut *pipelines_before, pipelines) != pipelines || cache.waiting_pipelines().next().is_some() {
        readiness.start_again();
    } else if !readiness.is_drawn() {
        for pipeline in cache.pipelines() {
            if let CachedPipelineState::Err(
                error @ (ShaderCacheError::ProcessShaderError(_) | ShaderCacheError::CreateShaderModule(_)),
            ) = &pipeline.state
            {
                readiness.0.shader_error.get_or_init(|| error.to_string());
            }
        }
        readiness.0.quiet_frames.fetch_add(1, Ordering::Relaxed);
    }
}
