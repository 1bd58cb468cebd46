//! Cones of directions: made for a leaf in lanes, and merged upwards as in Provot, 1997.

use glam::{Vec3, Vec3A, Vec4};
use kerf_lanes::{Kernel, Lanes, Simd, Vectors};

use crate::bounds::{Path, points};
use crate::tolerance::{THINNEST_SINE, WIDEST_CONE};
use crate::topology::NO_NEIGHBOR;
use crate::tree::{Face, LEAF};

/// The directions within `half_angle` radians of `axis`.
#[derive(Clone, Copy, Debug)]
pub struct Cone {
    pub axis: Vec3,
    pub half_angle: f32,
}

impl Cone {
    const EMPTY: Self = Self { axis: Vec3::ZERO, half_angle: -1.0 };
    const WIDE: Self = Self { axis: Vec3::ZERO, half_angle: f32::INFINITY };

    fn of(direction: Vec3A) -> Self {
        direction.try_normalize().map_or(Self::WIDE, |axis| Self { axis: axis.into(), half_angle: 0.0 })
    }

    pub fn is_empty(&self) -> bool {
        self.half_angle < 0.0
    }

    /// Whether it lies safely within a half-space.
    pub fn is_narrow(&self) -> bool {
        self.half_angle < WIDEST_CONE
    }

    /// The narrowest cone round both.
    fn merged(self, other: Self) -> Self {
        let (wider, narrower) = if self.half_angle >= other.half_angle { (self, other) } else { (other, self) };
        if narrower.is_empty() || !wider.is_narrow() {
            return wider;
        }
        let cosine = wider.axis.dot(narrower.axis);
        let across = narrower.axis - wider.axis * cosine;
        let sine = across.length();
        let turn = 0.5 * (libm::atan2f(sine, cosine) + narrower.half_angle - wider.half_angle);
        if turn <= 0.0 {
            return wider;
        }
        let (turn_sine, turn_cosine) = libm::sincosf(turn);
        let axis = (wider.axis * turn_cosine + across * (turn_sine / sine)).try_normalize();
        axis.map_or(Self::WIDE, |axis| Self { axis, half_angle: wider.half_angle + turn })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct DualCone {
    /// Holds every triangle's normal at every time in the step.
    pub normals: Cone,
    /// Of the mesh's own boundary: square to each edge and its triangle's normal, at both ends of the step.
    pub binormals: Cone,
}

impl DualCone {
    /// Culls nothing.
    pub const WIDE: Self = Self { normals: Cone::WIDE, binormals: Cone::WIDE };

    pub fn of_leaf(faces: &[Face], paths: &[Path], neighbors: &[[u32; 3]], simd: Simd) -> Self {
        let normals = simd.run(NormalCone { faces, paths });
        if !normals.is_narrow() {
            return Self::WIDE;
        }
        let mut binormals = Cone::EMPTY;
        for face in faces {
            for edge in (0..3).filter(|&edge| neighbors[face.triangle as usize][edge] == NO_NEIGHBOR) {
                let [a, b, c] = [0, 1, 2].map(|corner| &paths[face.corners[(edge + corner) % 3] as usize]);
                for (along, inwards) in [(b.start - a.start, c.start - a.start), (b.end - a.end, c.end - a.end)] {
                    binormals = binormals.merged(Cone::of(along.cross(along.cross(inwards))));
                }
            }
        }
        Self { normals, binormals }
    }

    pub fn merged(&self, other: &Self) -> Self {
        Self { normals: self.normals.merged(other.normals), binormals: self.binormals.merged(other.binormals) }
    }

    /// The paper's test: both cones are narrow, and the normals' axis is outside the binormal cone.
    pub fn culls(&self) -> bool {
        let Self { normals, binormals } = self;
        let holds_axis = || normals.axis.dot(binormals.axis).abs() >= libm::cosf(binormals.half_angle);
        normals.is_narrow() && (binormals.is_empty() || (binormals.is_narrow() && !holds_axis()))
    }
}

/// A moving triangle's normal is a quadratic in time, and so a positive mix of its three Bernstein coefficients.
struct NormalCone<'a> {
    faces: &'a [Face],
    paths: &'a [Path],
}

impl Kernel for NormalCone<'_> {
    type Output = Cone;

    fn run<L: Lanes>(self) -> Cone {
        L::enable(
            #[inline(always)]
            || {
                // By coefficient, axis and face. A leaf that is not full repeats its last face at every width.
                let mut normals = [[[0.0; LEAF]; 3]; 3];
                let mut least_sine = L::splat(1.0);
                for first in (0..LEAF).step_by(L::WIDTH) {
                    for (stored, (normal, scale)) in normals.iter_mut().zip(self.coefficients::<L>(first)) {
                        let length = normal.dot(normal).sqrt();
                        // NaN, from a triangle of no size or from overflow, becomes zero.
                        least_sine = least_sine.lesser((length / (scale + length)).greater(L::zero()));
                        let unit = normal * (L::splat(1.0) / length);
                        unit.x.store(&mut stored[0][first..]);
                        unit.y.store(&mut stored[1][first..]);
                        unit.z.store(&mut stored[2][first..]);
                    }
                }
                let sum =
                    |axis: usize| normals[1][axis].chunks_exact(4).map(Vec4::from_slice).sum::<Vec4>().element_sum();
                let axis = Vec3::new(sum(0), sum(1), sum(2)).try_normalize();
                let Some(axis) = axis.filter(|_| least_sine.least() > THINNEST_SINE) else { return Cone::WIDE };

                let mut least_cosine = L::splat(1.0);
                for [x, y, z] in &normals {
                    for first in (0..LEAF).step_by(L::WIDTH) {
                        let unit =
                            Vectors { x: L::load(&x[first..]), y: L::load(&y[first..]), z: L::load(&z[first..]) };
                        least_cosine = least_cosine.lesser(unit.dot(Vectors::splat(axis)));
                    }
                }
                Cone { axis, half_angle: libm::acosf(least_cosine.least().max(-1.0)) }
            },
        )
    }
}

impl NormalCone<'_> {
    /// Each with the size of the products that it was made from, which its rounding is a share of.
    #[inline(always)]
    fn coefficients<L: Lanes>(&self, first: usize) -> [(Vectors<L>, L); 3] {
        let (mut start, mut end) = ([Vectors::<L>::zero(); 3], [Vectors::<L>::zero(); 3]);
        for corner in 0..3 {
            let path = |lane: usize| {
                &self.paths[self.faces[(first + lane).min(self.faces.len() - 1)].corners[corner] as usize]
            };
            start[corner] = points(
                #[inline(always)]
                |lane| path(lane).start,
            );
            end[corner] = points(
                #[inline(always)]
                |lane| path(lane).end,
            );
        }
        let (a, b, c, d) = (start[1] - start[0], start[2] - start[0], end[1] - end[0], end[2] - end[0]);
        // The least keeps a length whose square has underflowed from passing.
        let scale = (a.dot(a).greater(c.dot(c)) * b.dot(b).greater(d.dot(d))).greater(L::splat(1e-28)).sqrt();
        [(a.cross(b), scale), (a.cross(d) + c.cross(b), scale + scale), (c.cross(d), scale)]
    }
}
