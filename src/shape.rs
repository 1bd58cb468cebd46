//! Shapes for spawning and for overlap queries.

use glam::Vec3;
use kerf_geometry::{Convex, Hull, Solid};

use crate::Error;

/// A convex shape, as in a scene file. Sizes are full sizes, and all but a hull are centred on the origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A box.
    Box {
        /// Along X, Y and Z.
        size: [f32; 3],
    },
    /// A ball.
    Sphere {
        /// In metres.
        radius: f32,
    },
    /// A cylinder along Y with half a ball on each end.
    Capsule {
        /// In metres.
        radius: f32,
        /// From tip to tip, so at least twice the radius.
        height: f32,
    },
    /// A cylinder along Y.
    Cylinder {
        /// In metres.
        radius: f32,
        /// From end to end.
        height: f32,
    },
    /// The convex hull of some points.
    Hull {
        /// At least three that are not on one line.
        points: Vec<[f32; 3]>,
    },
}

impl Shape {
    pub(crate) fn to_solid(&self) -> Result<Solid, Error> {
        let convex = match *self {
            Self::Box { size: [x, y, z] } => {
                Convex::Hull(Hull::cuboid(Vec3::new(length("size", x)?, length("size", y)?, length("size", z)?)))
            }
            Self::Sphere { radius } => Convex::Sphere { radius: length("radius", radius)? },
            Self::Capsule { radius, height } if height < 2.0 * radius => {
                return Err(Error::new(format!(
                    "a capsule's height includes its caps, so {height} is too little for a radius of {radius}"
                )));
            }
            Self::Capsule { radius, height } => {
                Convex::Capsule { radius: length("radius", radius)?, height: length("height", height)? }
            }
            Self::Cylinder { radius, height } => {
                Convex::Cylinder { radius: length("radius", radius)?, height: length("height", height)? }
            }
            Self::Hull { ref points } => {
                let points: Vec<Vec3> = points.iter().map(|&point| point.into()).collect();
                Convex::Hull(Hull::from_points(&points).map_err(Error::new)?)
            }
        };
        let solid = Solid::from_convex(convex);
        if solid.mass.volume.is_normal() && solid.mass.principal_axes().1.to_array().into_iter().all(f32::is_normal) {
            Ok(solid)
        } else {
            Err(Error::new("the shape is too small or too large to simulate"))
        }
    }
}

fn length(what: &str, value: f32) -> Result<f32, Error> {
    if value > 0.0 && value.is_finite() {
        Ok(value)
    } else {
        Err(Error::new(format!("a shape's {what} must be finite and more than zero, but is {value}")))
    }
}
