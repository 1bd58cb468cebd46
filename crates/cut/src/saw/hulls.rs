//! The concave decomposition of a slot: each hull that it enters becomes a left hull, a right hull, and bridges across
//! what the blade has not reached. The left and right ones are made once.

use std::sync::OnceLock;

use glam::{DVec2, DVec3};
use kerf_geometry::triangle::girth;
use kerf_geometry::{HalfSpace, Hull, Part, Polyhedron};
use rayon::prelude::*;

use super::bite::Frame;
use super::prism::Prism;
use crate::inherit::Share;
use crate::stock::{Region, Stock};
use crate::tolerance::{LEAST_SAWN_GIRTH, SAWN_HULL_SLACK, SAWN_HULL_VERTICES};

/// The hulls that the slot's plane crosses, in the order of the stock's.
pub struct SlotHulls {
    crossed: Vec<Crossed>,
    frame: Frame,
    /// What is beyond each side of the slot.
    beyond: [HalfSpace; 2],
}

struct Crossed {
    index: usize,
    /// Its part that is between the slot's sides.
    slice: Polyhedron,
    girth: f64,
    halves: OnceLock<Vec<Sawn>>,
}

#[derive(Clone)]
struct Sawn {
    region: Region,
    part: Part,
}

impl SlotHulls {
    pub fn new(stock: &Stock, frame: Frame, half_width: f64) -> Self {
        let beyond =
            [1.0, -1.0].map(|way| HalfSpace::through(frame.origin, frame.axes.z_axis * way).shrunk(half_width));
        let between = beyond.map(HalfSpace::opposite);
        let crossed = stock.hulls.par_iter().enumerate().filter_map(|(index, Region { shape, .. })| {
            let slice = shape.within(&between)?;
            Some(Crossed { index, slice, girth: girth(shape.volume(), shape.triangles()), halves: OnceLock::new() })
        });
        Self { crossed: crossed.collect(), frame, beyond }
    }

    /// Every hull of the stock, less the prism.
    pub fn shares(&self, stock: &Stock, prism: &Prism) -> Vec<Share> {
        let (mut crossed, mut shares) = (self.crossed.iter().peekable(), Vec::new());
        for (index, (region, part)) in stock.hulls.iter().zip(&stock.solid.parts).enumerate() {
            match crossed.next_if(|hull| hull.index == index).and_then(|hull| self.sawn(hull, &region.shape, prism)) {
                Some(sawn) => {
                    shares.extend(sawn.into_iter().map(|Sawn { region, part }| Share { region, part: Some(part) }))
                }
                None => shares.push(Share { region: region.clone(), part: Some(part.clone()) }),
            }
        }
        shares
    }

    /// `None` if the prism does not enter it.
    fn sawn(&self, hull: &Crossed, whole: &Polyhedron, prism: &Prism) -> Option<Vec<Sawn>> {
        let (mut bridges, slack) = (Vec::new(), SAWN_HULL_SLACK * hull.girth);
        let walls: Vec<[DVec2; 2]> = (0..prism.corners.len()).map(|wall| prism.wall(wall)).collect();
        if !self.divide(hull.slice.clone(), &walls, prism, slack, &mut bridges) {
            return None;
        }
        let finished = |shape: Polyhedron| {
            let points: Vec<_> = shape.corners.iter().map(|corner| corner.as_vec3()).collect();
            let own_girth = girth(shape.volume(), shape.triangles());
            (own_girth >= LEAST_SAWN_GIRTH * hull.girth).then_some(())?;
            let part = Hull::inscribed(&points, SAWN_HULL_VERTICES, slack.min(0.1 * own_girth) as f32).ok()?.into();
            Some(Sawn { region: shape.into(), part })
        };
        let halves = hull
            .halves
            .get_or_init(|| self.beyond.iter().filter_map(|&side| finished(whole.within(&[side])?)).collect());
        Some(halves.iter().cloned().chain(bridges.into_iter().filter_map(finished)).collect())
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
