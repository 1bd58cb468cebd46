//! The calls of a [`World`] that work in lanes, and the choice of those.

use glam::Vec3;
use kerf_lanes::{Kernel, Lanes, Simd, with_threads_awake};

use crate::fill::Fill;
use crate::picture::Picture;
use crate::settings::Settings;
use crate::solids::{Loads, Solids};
use crate::source::Source;
use crate::world::World;

/// Calls a function that is generic over lanes, with no more than a tile's row has.
macro_rules! in_lanes {
    ($simd:expr, $function:ident($($argument:ident: $type:ty),*) -> $output:ty) => {{
        struct Call<'a>($($type),*);

        impl Kernel for Call<'_> {
            type Output = $output;

            fn run<L: Lanes>(self) -> $output {
                let Self($($argument),*) = self;
                World::$function::<L::UpToEight>($($argument),*)
            }
        }
        with_threads_awake(|| $simd.run(Call($($argument),*)))
    }};
}

impl World {
    /// The fluid before its first step, among solids that are at rest at their poses.
    pub fn new(settings: Settings, fills: &[Fill], sources: &[Source], solids: &Solids) -> Self {
        Self::resumed(settings, None, fills, sources, solids)
    }

    /// The same, with the fills poured into what a picture of the same grid shows. That picture must have its flow.
    pub fn resumed(
        settings: Settings,
        start: Option<&Picture>,
        fills: &[Fill],
        sources: &[Source],
        solids: &Solids,
    ) -> Self {
        in_lanes!(Simd::best(), new_in(settings: Settings, start: Option<&'a Picture>, fills: &'a [Fill], sources: &'a [Source], solids: &'a Solids<'a>) -> World)
    }

    /// Adds the forces on the fluid, and finds what it does to the solids in a sub-step of `dt` seconds.
    pub fn couple(&mut self, solids: &Solids, dt: f32, simd: Simd) -> Loads {
        let world = self;
        in_lanes!(simd, couple_in(world: &'a mut World, solids: &'a Solids<'a>, dt: f32) -> Loads)
    }

    /// Makes the flow incompressible, with each blocked face at the velocity of the move that its solid has just made.
    /// Returns the indices of the sleeping bodies that must be woken.
    pub fn project(&mut self, solids: &Solids, dt: f32, simd: Simd) -> Vec<usize> {
        let world = self;
        in_lanes!(simd, project_in(world: &'a mut World, solids: &'a Solids<'a>, dt: f32) -> Vec<usize>)
    }

    /// Carries everything along the projected flow, past the solids as they make their move.
    pub fn advect(&mut self, dt: f32, simd: Simd) {
        let world = self;
        in_lanes!(simd, advect_in(world: &'a mut World, dt: f32) -> ());
    }

    /// Sets the velocity everywhere, and carries the fluid along it for `dt` seconds as it is. It shows advection alone.
    pub fn carry_along(&mut self, velocity_at: &dyn Fn(Vec3) -> Vec3, dt: f32) {
        let world = self;
        in_lanes!(Simd::best(), carry_along_in(world: &'a mut World, velocity_at: &'a dyn Fn(Vec3) -> Vec3, dt: f32) -> ());
    }
}
