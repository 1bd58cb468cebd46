//! Dual-cone culling: patches that are too flat to collide with themselves are not searched.
//!
//! If every normal of a patch stays within a right angle of one axis, the number of its triangles over any point, seen
//! along that axis, is the winding number of its contour there. So the patch cannot touch itself while that contour is
//! simple (Volino and Thalmann, 1994). The surface normal cone decides the first condition. For the second, the paper
//! asks only that the binormals of the mesh's own boundary fit a cone, and ignores the contour that the hierarchy's
//! splits make. The conservative mode goes on to check the whole contour.

mod cone;
mod contour;
mod cull;
mod patch;
mod simple;

pub use cone::{Cone, DualCone};
pub use contour::Contour;
pub use cull::Criterion;
