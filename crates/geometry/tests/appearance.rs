//! An appearance follows its triangles through splits, flips and transforms.

use std::sync::Arc;

use glam::{Mat3, Vec3};
use kerf_geometry::{Appearance, Corner, Random, Source};

#[test]
fn a_look_that_is_linear_in_position_stays_so_when_remapped() {
    let mut random = Random::new(1);
    let look_at = |point: Vec3| Corner { uv: point.truncate(), normal: Vec3::Y, color: point };
    let triangles: Vec<[Vec3; 3]> = (0..20).map(|_| [(); 3].map(|()| random.in_box(Vec3::ONE))).collect();
    let appearance = Appearance {
        corners: triangles.iter().map(|points| points.map(look_at)).collect(),
        finish_of_triangle: (0..20).map(|triangle| Some(triangle % 2)).collect(),
        finishes: vec![Arc::default(); 2],
        inside: 0,
    };
    assert_eq!(
        appearance.remapped(&(0..20).map(|triangle| Some(Source::whole(triangle))).collect::<Vec<_>>()),
        appearance
    );

    for triangle in 0..20 {
        let corners = [(); 3].map(|()| random.unit_vector().abs()).map(|weights| weights / weights.element_sum());
        let remapped = appearance.remapped(&[None, Some(Source { triangle, corners })]);
        assert_eq!(remapped.finish_of_triangle, [None, Some(triangle % 2)]);
        assert_eq!(remapped.corners[0], [Corner::default(); 3]);
        let [a, b, c] = triangles[triangle as usize];
        for (corner, weights) in remapped.corners[1].iter().zip(corners) {
            let expected = look_at(Mat3::from_cols(a, b, c) * weights);
            assert!(corner.uv.abs_diff_eq(expected.uv, 1e-5) && corner.color.abs_diff_eq(expected.color, 1e-5));
        }
    }
    assert!(Appearance::default().remapped(&[None, Some(Source::whole(3))]).is_empty());
}

#[test]
fn normals_stay_square_to_the_surface_and_on_its_side_at_any_scale() {
    let mut random = Random::new(2);
    for power in -15..15 {
        let stretch = random.unit_vector().signum() * (Vec3::ONE + random.in_box(Vec3::splat(0.8)));
        let matrix = Mat3::from_quat(random.rotation()) * Mat3::from_diagonal(stretch);
        let normal = random.unit_vector();
        let appearance =
            Appearance { corners: vec![[Corner { normal, ..Corner::default() }; 3]], ..Appearance::default() };
        let moved = appearance.transformed(matrix * 10f32.powi(power)).corners[0][0].normal;
        let (along, across) = normal.any_orthonormal_pair();
        assert!(moved.dot(matrix * along).abs() < 1e-4 && moved.dot(matrix * across).abs() < 1e-4);
        assert!(moved.is_normalized() && moved.dot(matrix * normal) > 0.0);
    }
}
