//! The concave decomposition of a slot: each hull that it enters becomes a left hull, a right hull, and bridges across
//! what the blade has not reached. The left and right ones are made once.

use std::borrow::Cow;
use std::sync::OnceLock;

use glam::{DVec2, DVec3};
use kerf_geometry::triangle::girth;
use kerf_geometry::{HalfSpace, Hull, Part, Polyhedron};
use rayon::prelude::*;

use super::bite::Frame;
use super::open_cut::HullRole;
use super::prism::Prism;
use crate::inherit::Share;
use crate::stock::{Region, polyhedron_of};
use crate::tolerance::{BEND_COARSENESS, LEAST_SAWN_GIRTH, SAWN_HULL_SLACK, SAWN_HULL_VERTICES};

pub struct SlotHulls {
    /// One for each of the solid's parts.
    regions: Vec<Region>,
    /// Those that the slot's plane crosses, in the same order.
    crossed: Vec<Crossed>,
    frame: Frame,
    /// What is beyond each side of the slot.
    beyond: [HalfSpace; 2],
}

struct Crossed {
    index: usize,
    /// Its part that is between the slot's sides.
    slice: Polyhedron,
    /// What its tolerances are shares of.
    girth: f64,
    halves: OnceLock<Vec<Sawn>>,
}

struct Sawn {
    role: HullRole,
    region: Region,
    part: Part,
}

impl Crossed {
    fn slack(&self) -> f64 {
        SAWN_HULL_SLACK * self.girth
    }

    /// A piece of it, unless that is too thin to keep.
    fn finished(&self, shape: Polyhedron, role: HullRole) -> Option<Sawn> {
        let own_girth = girth(shape.volume(), shape.triangles());
        (own_girth >= LEAST_SAWN_GIRTH * self.girth).then_some(())?;
        let points: Vec<_> = shape.corners.iter().map(|corner| corner.as_vec3()).collect();
        let hull = Hull::inscribed(&points, SAWN_HULL_VERTICES, self.slack().min(0.1 * own_girth) as f32).ok()?;
        Some(Sawn { role, region: shape.into(), part: hull.into() })
    }
}

impl SlotHulls {
    /// `is_bend` is whether the slot goes on from another. A curve has one for each step, which cuts the slivers that
    /// the last left into more slivers. So all are then held to the girth of the stoutest hull, and more loosely.
    pub fn new(parts: &[Part], frame: Frame, half_width: f64, is_bend: bool) -> Self {
        let beyond =
            [1.0, -1.0].map(|way| HalfSpace::through(frame.origin, frame.axes.z_axis * way).shrunk(half_width));
        let between = beyond.map(HalfSpace::opposite);
        let regions: Vec<Region> = parts.iter().map(|part| polyhedron_of(part).into()).collect();
        let girth_of = |shape: &Polyhedron| girth(shape.volume(), shape.triangles());
        let stoutest = || regions.iter().map(|region| girth_of(&region.shape)).fold(0.0, f64::max);
        let bend_girth = is_bend.then(|| BEND_COARSENESS * stoutest());
        let crossed = regions.par_iter().enumerate().filter_map(|(index, Region { shape, .. })| {
            let slice = shape.within(&between)?;
            Some(Crossed {
                index,
                slice,
                girth: bend_girth.unwrap_or_else(|| girth_of(shape)),
                halves: OnceLock::new(),
            })
        });
        Self { crossed: crossed.collect(), regions, frame, beyond }
    }

    /// The corners of what is between the slot's sides, in its plane.
    pub fn footprint(&self) -> impl Iterator<Item = DVec2> {
        self.crossed.iter().flat_map(|hull| &hull.slice.corners).map(|&corner| self.frame.flatten(corner).truncate())
    }

    /// Every one of the solid's `parts`, less the prism. Those that the prism has made have a role.
    pub fn shares(&self, parts: &[Part], prism: &Prism) -> Vec<(Share<'_>, Option<HullRole>)> {
        let walls: Vec<[DVec2; 2]> = (0..prism.corners.len()).map(|wall| prism.wall(wall)).collect();
        let (mut crossed, mut shares) = (self.crossed.iter().peekable(), Vec::new());
        let share = |region, part| Share { region, part: Some(part) };
        for (index, (region, part)) in self.regions.iter().zip(parts).enumerate() {
            let hull = crossed.next_if(|hull| hull.index == index);
            let Some((hull, bridges)) = hull.and_then(|hull| Some((hull, self.bridges(hull, &walls, prism)?))) else {
                shares.push((share(Cow::Borrowed(region), part.clone()), None));
                continue;
            };
            let half = |(side, role)| hull.finished(region.shape.within(&[side])?, role);
            let sides = self.beyond.into_iter().zip([HullRole::Right, HullRole::Left]);
            let halves = hull.halves.get_or_init(|| sides.filter_map(half).collect());
            shares
                .extend(halves.iter().map(|own| (share(Cow::Borrowed(&own.region), own.part.clone()), Some(own.role))));
            shares.extend(bridges.into_iter().map(|own| (share(Cow::Owned(own.region), own.part), Some(own.role))));
        }
        shares
    }

    /// `None` if the prism does not enter the hull.
    fn bridges(&self, hull: &Crossed, walls: &[[DVec2; 2]], prism: &Prism) -> Option<Vec<Sawn>> {
        let mut bridges = Vec::new();
        let is_entered = self.divide(hull.slice.clone(), walls, prism, hull.slack(), &mut bridges);
        is_entered.then(|| bridges.into_iter().filter_map(|shape| hull.finished(shape, HullRole::Bridge)).collect())
    }

    /// Splits a slice by each wall that runs through it, and keeps what the prism does not cover. Returns whether it
    /// covers anything.
    fn divide(
        &self,
        slice: Polyhedron,
        walls: &[[DVec2; 2]],
        prism: &Prism,
        slack: f64,
        kept: &mut Vec<Polyhedron>,
    ) -> bool {
        let points: Vec<DVec2> = slice.corners.iter().map(|&corner| self.frame.flatten(corner).truncate()).collect();
        let runs_through = |&[start, end]: &[DVec2; 2]| {
            let along = (end - start).normalize();
            let places =
                points.iter().map(|&point| DVec2::new(along.dot(point - start), along.perp_dot(point - start)));
            let (min, max) = places.fold((DVec2::MAX, DVec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
            min.y < -slack && max.y > slack && max.x > slack && min.x < start.distance(end) - slack
        };
        let Some(found) = walls.iter().position(runs_through) else {
            let is_covered = prism.covers(self.frame.flatten(slice.middle()).truncate());
            kept.extend((!is_covered).then_some(slice));
            return is_covered;
        };
        let [start, end] = walls[found];
        let normal: DVec3 = self.frame.axes * (end - start).perp().normalize().extend(0.0);
        let side = HalfSpace::through(self.frame.raise(start.extend(0.0)), normal);
        let halves = [side, side.opposite()]
            .map(|side| self.divide(slice.clipped(side), &walls[found + 1..], prism, slack, kept));
        halves != [false; 2]
    }
}
