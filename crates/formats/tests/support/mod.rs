//! Files made in memory.

use kerf_formats::{Model, read_model};

/// Reads the first of `files`, with the others beside it. Also gives the paths that were asked for.
pub fn try_read(files: &[(&str, &[u8])]) -> (Result<Model, String>, Vec<String>) {
    let mut asked = Vec::new();
    let mut sibling = |path: &str| {
        asked.push(path.to_owned());
        files.iter().find(|(name, _)| *name == path).map(|(_, bytes)| bytes.to_vec()).ok_or("no such file".to_owned())
    };
    let model = read_model(files[0].0, files[0].1, &mut sibling).map_err(|error| error.to_string());
    if let Ok(model) = &model {
        assert_sound(model);
    }
    (model, asked)
}

#[track_caller]
pub fn read(files: &[(&str, &[u8])]) -> Model {
    try_read(files).0.unwrap()
}

/// What the rest of Kerf relies on.
fn assert_sound(Model { mesh, appearance, .. }: &Model) {
    assert!(!mesh.triangles.is_empty() && mesh.positions.iter().all(|position| position.is_finite()));
    assert!(mesh.triangles.as_flattened().iter().all(|&index| (index as usize) < mesh.positions.len()));
    for length in [appearance.corners.len(), appearance.finish_of_triangle.len()] {
        assert!(length == 0 || length == mesh.triangles.len());
    }
    assert!(appearance.finish_of_triangle.iter().flatten().all(|&index| (index as usize) < appearance.finishes.len()));
    for corner in appearance.corners.as_flattened() {
        assert!(corner.uv.is_finite() && corner.color.is_finite());
        assert!(corner.normal.length() == 0.0 || corner.normal.is_normalized());
    }
    for texture in appearance.finishes.iter().flat_map(|finish| &finish.texture) {
        assert_eq!(texture.pixels.len(), (texture.width * texture.height) as usize);
    }
}

#[track_caller]
pub fn assert_one_warning(model: &Model, expected: &str) {
    assert!(matches!(&model.warnings[..], [only] if only.contains(expected)), "{:?}", model.warnings);
}

/// Red above blue, each one pixel.
pub const PIXELS: [[u8; 4]; 2] = [[255, 0, 0, 255], [0, 0, 255, 128]];

pub fn png() -> Vec<u8> {
    png_of((1, 2), png::ColorType::Rgba, png::BitDepth::Eight, PIXELS.as_flattened())
}

pub fn png_of((width, height): (u32, u32), color: png::ColorType, depth: png::BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == png::ColorType::Indexed {
        encoder.set_palette(vec![10, 20, 30, 40, 50, 60]);
    }
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}
