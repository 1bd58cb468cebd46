//! Volume, centre of mass and inertia, worked out in `f64`.
//!
//! A closed surface is a signed sum of tetrahedra that share one apex. With the apex at the origin, corners a, b, c,
//! s = a + b + c and volume v, a tetrahedron has ∫x = v s / 4 and ∫xxᵀ = v (aaᵀ + bbᵀ + ccᵀ + ssᵀ) / 20. The apex is
//! put in the middle of the shape, so that nothing cancels for a shape far from the origin. A flat triangle of area A
//! has ∫x = A s / 3 and ∫xxᵀ = A (aaᵀ + bbᵀ + ccᵀ + ssᵀ) / 12.

use glam::{DMat3, DQuat, DVec3, Mat3, Quat, Vec3, Vec3Swizzles};

use crate::Pose;
use crate::tolerances::DIAGONAL_INERTIA;
use crate::triangle::each_corner;

/// How a shape's volume is spread. Multiply by density for mass and inertia in kilograms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties {
    /// In m³.
    pub volume: f32,
    /// The centre of mass.
    pub center: Vec3,
    /// About `center`, at density 1.
    pub inertia: Mat3,
}

/// The sums that give the mass properties of a closed surface, to which its triangles are added one by one.
#[derive(Clone, Copy, Debug)]
pub struct Moments {
    /// Negative if the surface is inside out.
    pub volume: f64,
    apex: DVec3,
    first: DVec3,
    /// The second moment is symmetric: these are its xx, yy and zz, and its xy, yz and zx.
    squares: DVec3,
    products: DVec3,
}

impl Moments {
    /// `apex` is any point near the surface.
    pub fn about(apex: DVec3) -> Self {
        Self { volume: 0.0, apex, first: DVec3::ZERO, squares: DVec3::ZERO, products: DVec3::ZERO }
    }

    /// Adds a triangle.
    #[inline]
    pub fn add(&mut self, corners: [DVec3; 3]) {
        let [a, b, c] = each_corner(corners, |corner| corner - self.apex);
        let (share, sum) = (a.dot(b.cross(c)) / 6.0, a + b + c);
        self.volume += share;
        self.first += sum * (share / 4.0);
        self.squares += (a * a + b * b + c * c + sum * sum) * (share / 20.0);
        self.products += (a * a.yzx() + b * b.yzx() + c * c.yzx() + sum * sum.yzx()) * (share / 20.0);
    }

    /// Adds all the triangles of another that has the same apex.
    pub fn include(&mut self, other: &Self) {
        self.volume += other.volume;
        self.first += other.first;
        self.squares += other.squares;
        self.products += other.products;
    }

    /// Whichever way the surface is wound.
    pub fn mass_properties(&self) -> MassProperties {
        if self.volume == 0.0 {
            return MassProperties::massless(self.apex.as_vec3());
        }
        let center = self.first / self.volume;
        let ([xx, yy, zz], [xy, yz, zx]) = (self.squares.to_array(), self.products.to_array());
        let second = DMat3::from_cols_array(&[xx, xy, zx, xy, yy, yz, zx, yz, zz]);
        let spread = (second - outer(center) * self.volume) * self.volume.signum();
        MassProperties {
            volume: self.volume.abs() as f32,
            center: (center + self.apex).as_vec3(),
            inertia: inertia_of_spread(spread).as_mat3(),
        }
    }
}

impl MassProperties {
    /// For a shape with no volume.
    pub fn massless(center: Vec3) -> Self {
        Self { volume: 0.0, center, inertia: Mat3::ZERO }
    }

    /// For the inside of a closed surface, whichever way it is wound. `apex` is any point near it.
    pub(crate) fn enclosed_by(triangles: impl Iterator<Item = [Vec3; 3]>, apex: Vec3) -> Self {
        let mut moments = Moments::about(apex.as_dvec3());
        triangles.for_each(|corners| moments.add(each_corner(corners, |corner| corner.as_dvec3())));
        moments.mass_properties()
    }

    /// The area of a sheet, and its properties at 1 kg/m², unless it has no area. `origin` is any point near it.
    pub(crate) fn of_sheet(triangles: impl Iterator<Item = [Vec3; 3]>, origin: Vec3) -> Option<(f32, Self)> {
        let (mut area, mut first_moment, mut second_moment) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for corners in triangles {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3() - origin.as_dvec3());
            let (share, sum) = (0.5 * (b - a).cross(c - a).length(), a + b + c);
            area += share;
            first_moment += sum * (share / 3.0);
            second_moment += (outer(a) + outer(b) + outer(c) + outer(sum)) * (share / 12.0);
        }
        (area as f32).is_normal().then(|| {
            let center = first_moment / area;
            let inertia = inertia_of_spread(second_moment - outer(center) * area).as_mat3();
            (area as f32, Self { volume: 0.0, center: (center + origin.as_dvec3()).as_vec3(), inertia })
        })
    }

    /// For several placed shapes as one. Where they overlap, the volume counts twice.
    pub fn combined(parts: &[(Pose, Self)]) -> Self {
        let center_of = |(pose, part): &(Pose, Self)| pose.transform_point(part.center).as_dvec3();
        let volume: f64 = parts.iter().map(|(_, part)| f64::from(part.volume)).sum();
        if volume == 0.0 {
            return Self::massless(Vec3::ZERO);
        }
        let center = parts.iter().map(|placed| center_of(placed) * f64::from(placed.1.volume)).sum::<DVec3>() / volume;
        let mut inertia = DMat3::ZERO;
        for placed @ (pose, part) in parts {
            let rotation = DMat3::from_quat(pose.rotation.as_dquat().normalize());
            inertia += rotation * part.inertia.as_dmat3() * rotation.transpose();
            inertia += inertia_of_spread(outer(center_of(placed) - center) * f64::from(part.volume));
        }
        Self { volume: volume as f32, center: center.as_vec3(), inertia: inertia.as_mat3() }
    }

    /// The rotation R and the moments m for which `inertia` = R diag(m) Rᵀ, by Jacobi's method. R is exactly the
    /// identity when `inertia` is diagonal to rounding.
    pub fn principal_axes(&self) -> (Quat, Vec3) {
        // Convergence is quadratic: a finite matrix needs about five sweeps.
        const MAX_SWEEPS: usize = 32;
        let mut inertia = self.inertia.as_dmat3();
        let mut axes = DMat3::IDENTITY;
        for _ in 0..MAX_SWEEPS {
            let mut settled = true;
            for (p, q) in [(0, 1), (0, 2), (1, 2)] {
                if let Some(turn) = turn_that_clears(&inertia, p, q) {
                    inertia = turn.transpose() * inertia * turn;
                    axes *= turn;
                    settled = false;
                }
            }
            if settled {
                break;
            }
        }
        (DQuat::from_mat3(&axes).normalize().as_quat(), diagonal(&inertia).as_vec3())
    }
}

/// The smallest rotation in the plane of axes `p` and `q` that makes their product of inertia zero, unless it is.
fn turn_that_clears(inertia: &DMat3, p: usize, q: usize) -> Option<DMat3> {
    let (first, second, product) = (inertia.col(p)[p], inertia.col(q)[q], inertia.col(p)[q]);
    if product.abs() <= DIAGONAL_INERTIA * (first * second).abs().sqrt() {
        return None;
    }
    let cotangent_of_double = (second - first) / (2.0 * product);
    let root = (cotangent_of_double * cotangent_of_double + 1.0).sqrt();
    let tangent = cotangent_of_double.signum() / (cotangent_of_double.abs() + root);
    let cosine = 1.0 / (tangent * tangent + 1.0).sqrt();
    let mut turn = DMat3::IDENTITY;
    turn.col_mut(p)[p] = cosine;
    turn.col_mut(p)[q] = -tangent * cosine;
    turn.col_mut(q)[p] = tangent * cosine;
    turn.col_mut(q)[q] = cosine;
    Some(turn)
}

fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

fn diagonal(matrix: &DMat3) -> DVec3 {
    DVec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z)
}

/// From ∫xxᵀ to the inertia tensor.
fn inertia_of_spread(spread: DMat3) -> DMat3 {
    DMat3::from_diagonal(DVec3::splat(diagonal(&spread).element_sum())) - spread
}
