//! A mesh or a character is refused by name, or it has finite corners and can be put through repair.

#![no_main]

use kerf_fuzz::MESH_NAMES;

/// Repair is tried only where it is quick.
const MOST_REPAIRED: usize = 64;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&format, bytes)) = input.split_first() else { return };
    let name = MESH_NAMES[usize::from(format) % MESH_NAMES.len()];
    // It is also its own materials, textures and buffers.
    match kerf_formats::read_model(name, bytes, &mut |_| Ok(bytes.to_vec())) {
        Ok(model) => {
            let mut corners = (0..model.mesh.triangles.len()).flat_map(|face| model.mesh.corners(face));
            assert!(corners.all(|corner| corner.is_finite()));
            if model.mesh.triangles.len() <= MOST_REPAIRED {
                drop(kerf_geometry::repair(&model.mesh));
            }
        }
        Err(error) => assert!(error.to_string().contains(name), "{error}"),
    }
    drop(kerf_formats::read_character(name, bytes, &mut |_| Ok(bytes.to_vec())));
});
