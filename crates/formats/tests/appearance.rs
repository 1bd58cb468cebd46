//! Texture coordinates, normals, colours, materials and pictures in OBJ and PLY files.

mod support;

use std::sync::Arc;

use glam::{Vec2, Vec3};
use kerf_formats::Model;
use kerf_geometry::{Random, Transparency, Wrap};
use support::{PIXELS, assert_one_warning, png, png_of, read, try_read};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3\n";
/// The linear value of sRGB 128.
const MID_GREY: f32 = 0.21586;

fn obj(library: &str) -> Vec<u8> {
    format!("mtllib {library}\n{TRIANGLE}").into_bytes()
}

fn painted(statements: &str, picture: (&str, &[u8])) -> (Model, Vec<String>) {
    let library = format!("newmtl paint\n{statements}");
    let (model, asked) = try_read(&[("a.obj", &obj("a.mtl")), ("a.mtl", library.as_bytes()), picture]);
    (model.unwrap(), asked)
}

fn pixels(model: &Model) -> &[[u8; 4]] {
    &model.appearance.finishes[0].texture.as_ref().unwrap_or_else(|| panic!("{:?}", model.warnings)).pixels
}

fn jpeg(samples: &[u8], color: jpeg_encoder::ColorType, progressive: bool) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, 95);
    encoder.set_progressive(progressive);
    encoder.encode(&samples.repeat(9 * 5), 9, 5, color).unwrap();
    bytes
}

/// Each corner's look is a function of its position, so any corner that gets another's shows.
#[test]
fn corners_keep_their_own_look_when_faces_are_split() {
    let mut random = Random::new(1);
    for count in 3..40 {
        let spike =
            |corner| Vec2::from_angle(std::f32::consts::TAU * corner as f32 / count as f32) * random.range(0.2, 1.0);
        let outline: Vec<Vec2> = (0..count).map(spike).collect();
        let lines = |line: fn(&Vec2) -> String| outline.iter().map(line).collect::<Vec<_>>();
        let words = |word: &dyn Fn(usize) -> String| (0..count).map(word).collect::<Vec<_>>().join(" ");
        let obj = format!(
            "{}{}f {}\n{}",
            lines(|Vec2 { x, y }| format!("v {x} {y} 0\n")).concat(),
            lines(|Vec2 { x, y }| format!("vt {x} {y} 0\n")).into_iter().rev().collect::<String>(),
            words(&|corner| format!("{0}/-{0}/{0}", corner + 1)),
            lines(|Vec2 { x, y }| format!("vn {x} {y} 2\n")).concat(),
        );
        let ply = |vertex_uv: &str, face_uv: &str, uvs: String| {
            format!(
                "ply\nformat ascii 1.0\nelement vertex {count}\nproperty float x\nproperty float y\nproperty float z\n\
                 property float nx\nproperty float ny\nproperty float nz\n{vertex_uv}element face 1\n{face_uv}\
                 property list uchar int vertex_indices\nend_header\n{}{uvs} {count} {}\n",
                lines(|Vec2 { x, y }| format!("{x} {y} 0 {x} {y} 2 {x} {y}\n")).concat(),
                words(&|corner| corner.to_string()),
            )
        };
        let by_vertex = ply("property float s\nproperty float t\n", "", String::new());
        let uvs = format!("{} {}", 2 * count, lines(|Vec2 { x, y }| format!("{x} {y} ")).concat());
        let by_face = ply("property float a\nproperty float c\n", "property list uchar float texcoord\n", uvs);
        for (name, text) in [("a.obj", obj), ("a.ply", by_vertex), ("a.ply", by_face)] {
            let Model { mesh, appearance, warnings } = read(&[(name, text.as_bytes())]);
            assert!(warnings.is_empty() && appearance.corners.len() == count - 2);
            for (triangle, corners) in appearance.corners.iter().enumerate() {
                for (position, corner) in mesh.corners(triangle).into_iter().zip(corners) {
                    assert_eq!(corner.uv, Vec2::new(position.x, 1.0 - position.y));
                    assert!(corner.normal.abs_diff_eq(position.with_z(2.0).normalize(), 1e-6));
                }
            }
        }
    }
}

#[test]
fn colours_are_srgb_on_any_scale() {
    let obj = |color: &str| format!("v 0 0 0 {color}\nv 1 0 0 {color}\nv 0 1 0 {color}\nf 1 2 3");
    let ply = |kind: &str, color: &str, by_face: bool| {
        let channels = format!("property {kind} red\nproperty {kind} green\nproperty {kind} blue\n");
        let [(of_vertex, v), (of_face, f)] =
            [!by_face, by_face].map(|has| if has { (&*channels, color) } else { ("", "") });
        format!(
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n{of_vertex}\
             element face 1\nproperty list uchar int vertex_indices\n{of_face}end_header\n\
             0 0 0 {v}\n1 0 0 {v}\n0 1 0 {v}\n3 0 1 2 {f}\n"
        )
    };
    for (name, text) in [
        ("a.obj", obj("1 0.50196 0")),
        ("a.obj", obj("255 128 0")),
        ("a.ply", ply("uchar", "255 128 0", false)),
        ("a.ply", ply("uchar", "255 128 0", true)),
        ("a.ply", ply("ushort", "65535 32896 0", false)),
        ("a.ply", ply("float", "1 0.50196 0", false)),
    ] {
        for corner in read(&[(name, text.as_bytes())]).appearance.corners[0] {
            assert!(corner.color.abs_diff_eq(Vec3::new(1.0, MID_GREY, 0.0), 1e-4), "{text}");
        }
    }
    assert!(read(&[("a.obj", obj("1").as_bytes())]).appearance.is_empty());
}

#[test]
fn faces_take_the_material_before_them() {
    let obj = b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nusemtl unused\nusemtl Material #2\nf 1 2 3 4\n\
        usemtl glass # a comment\nf 1 2 3\nusemtl lost\nf 1 2 3\nusemtl Material #2\nf 1 2 3\nmtllib one.mtl two.MTL";
    let one = "\u{feff}newmtl Material #1\r\nKd 1 1 1\r\nnewmtl Material #2\r\n\tKd 0.1 0.2 0.3\r\nNs 250\r\nTr 1\r\n";
    let two = b"newmtl glass\nKd 0.5\nd 0.25\nTr 0.1\nNs 1\nPr 0.1\nPm 1\nnewmtl unused\nmap_Kd missing.png";
    let model = read(&[("a.obj", obj), ("one.mtl", one.as_bytes()), ("two.MTL", two)]);
    assert_eq!(model.appearance.finish_of_triangle, [None, Some(0), Some(0), Some(1), None, Some(0)]);
    let summary =
        model.appearance.finishes.iter().map(|f| (f.color, f.roughness, f.metallic, f.opacity, f.transparency));
    assert!(summary.eq([
        (Vec3::new(0.1, 0.2, 0.3), 0.5, 0.0, 1.0, Transparency::Opaque),
        (Vec3::splat(0.5), 0.1, 1.0, 0.25, Transparency::Blend),
    ]));
    assert_one_warning(&model, "a.obj:11: no material library defines `lost`");
}

#[test]
fn a_material_is_found_however_its_name_is_spaced() {
    for name in ["red\u{a0}paint", "red \tpaint", "red paint\0\0"] {
        let obj = format!("mtllib a.mtl\n{}", TRIANGLE.replace("paint", name));
        let model = read(&[("a.obj", obj.as_bytes()), ("a.mtl", b"newmtl red paint\nKd 1 0 0")]);
        assert_eq!(model.appearance.finishes[0].color, Vec3::X);
    }
}

#[test]
fn what_is_missing_from_the_look_is_a_warning() {
    let model = read(&[("a.obj", &obj("my model.mtl"))]);
    assert_one_warning(&model, "a.obj:1: the materials in `my model.mtl` are left out: no such file");
    assert!(model.appearance.finishes.is_empty());
    let (model, _) = painted("Kd 1 0 0\nmap_Kd gone.png", ("", b""));
    assert_one_warning(&model, "the texture `gone.png` is left out: no such file");
    assert_eq!(model.appearance.finishes[0].color, Vec3::X);
    assert_one_warning(&painted("Kd 0,5 0,5 0,5", ("", b"")).0, "line 2 of `a.mtl` is not understood");
    for (from, to, expected) in [
        ("3/3", "3/4", "a.obj:8: a face uses texture coordinates that"),
        ("3/3", "3/-4", "a.obj:8: a face uses texture coordinates that"),
        ("3/3", "3/3/1", "a.obj:8: a face uses a normal that"),
        ("vt 1 0", "vt 1,5 0", "a.obj:5: texture coordinates that are not numbers"),
    ] {
        assert_one_warning(&read(&[("a.obj", TRIANGLE.replace(from, to).as_bytes())]), expected);
    }
    let many: String = (0..1000).map(|library| format!("mtllib {library}.mtl\n")).collect();
    let warnings = read(&[("a.obj", (many + TRIANGLE).as_bytes())]).warnings;
    assert_eq!(warnings[20..], ["a.obj: 980 more warnings are not shown"]);
}

#[test]
fn a_texture_is_found_however_its_path_was_written() {
    for (written, path) in [
        ("wood #1.png", "wood #1.png"),
        ("maps\\wood.png", "maps/wood.png"),
        ("../maps/wood.png", "../maps/wood.png"),
        ("\"maps/wood.png\"", "wood.png"),
        ("Wood.PNG", "Wood.png"),
        ("maps\\Wood.png", "maps/wood.png"),
        ("wood.png", "WOOD.PNG"),
        ("D:\\art\\wood.png", "textures/wood.png"),
        ("-bm 1 -mm 0 1 -blendu off 2 by 4.png", "2 by 4.png"),
    ] {
        assert_eq!(pixels(&painted(&format!("map_Kd {written}"), (path, &png())).0), PIXELS);
    }
    for absolute in ["C:\\maps\\wood.png", "/maps/wood.png", "\\\\studio\\maps\\wood.png", "file:///maps/wood.png"] {
        assert_eq!(painted(&format!("map_Kd {absolute}"), ("wood.png", &png())).1, ["a.mtl", "wood.png"]);
    }
    let (model, asked) = painted("map_Kd https://example.invalid/wood.png", ("wood.png", &png()));
    assert_one_warning(&model, "it is a URL");
    assert_eq!(asked, ["a.mtl"]);
    let in_folder = [("a.obj", &*obj("in/a.mtl")), ("in/a.mtl", b"newmtl paint\nmap_Kd b.png"), ("in/b.png", &png())];
    assert_eq!(pixels(&read(&in_folder)), PIXELS);
}

#[test]
fn a_texture_takes_its_options_and_is_shared() {
    let (model, _) = painted("Kd 0 0 0\nmap_Kd -s 2 4 1 -o 0.5 -clamp on b.png\nmap_d b.png", ("b.png", &png()));
    let finish = &model.appearance.finishes[0];
    assert_eq!(
        (finish.color, finish.wrap, finish.transparency),
        (Vec3::ONE, [Wrap::Clamp; 2], Transparency::CutOut(0.5))
    );
    assert_eq!(model.appearance.corners[0].map(|corner| corner.uv.to_array()), [[0.5, 1.0], [2.5, 1.0], [0.5, -3.0]]);

    let twice = [obj("a.mtl"), b"usemtl other\nf 1 2 3".to_vec()].concat();
    let library = b"newmtl paint\nmap_Kd b.png\nnewmtl other\nmap_Kd b.png";
    let finishes = read(&[("a.obj", &twice), ("a.mtl", library), ("b.png", &png())]).appearance.finishes;
    assert!(Arc::ptr_eq(finishes[0].texture.as_ref().unwrap(), finishes[1].texture.as_ref().unwrap()));
}

#[test]
fn ply_names_its_textures_in_comments() {
    let ply = b"ply\nformat ascii 1.0\ncomment TextureFile gone.png\ncomment TextureFile My Scan.PNG\n\
        element vertex 3\nproperty float x\nproperty float y\nproperty float z\nproperty float u\nproperty float v\n\
        element face 3\nproperty list uchar int vertex_indices\nproperty int texnumber\nend_header\n\
        0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2 0\n3 0 1 2 1\n3 0 1 2 -1\n";
    let model = read(&[("a.ply", ply), ("My Scan.PNG", &png())]);
    assert_eq!(model.appearance.finish_of_triangle, [None, Some(0), None]);
    assert_eq!(pixels(&model), PIXELS);
    assert_one_warning(&model, "a.ply:3: the texture `gone.png` is left out");
}

#[test]
fn pictures_of_every_kind_become_rgba() {
    use jpeg_encoder::ColorType::{Luma, Rgb};
    use png::{BitDepth, ColorType};
    for (picture, expected, tolerance) in [
        (png_of((1, 1), ColorType::Rgb, BitDepth::Sixteen, &[1, 0, 2, 0, 3, 0]), [1, 2, 3, 255], 0),
        (png_of((1, 1), ColorType::Grayscale, BitDepth::One, &[0x80]), [255; 4], 0),
        (png_of((1, 1), ColorType::GrayscaleAlpha, BitDepth::Eight, &[7, 9]), [7, 7, 7, 9], 0),
        (png_of((1, 1), ColorType::Indexed, BitDepth::Eight, &[1]), [40, 50, 60, 255], 0),
        (jpeg(&[200, 100, 30], Rgb, false), [200, 100, 30, 255], 3),
        (jpeg(&[200, 100, 30], Rgb, true), [200, 100, 30, 255], 3),
        (jpeg(&[90], Luma, false), [90, 90, 90, 255], 1),
    ] {
        for pixel in pixels(&painted("map_Kd b.png", ("b.png", &picture)).0) {
            assert!(pixel.iter().zip(expected).all(|(got, wanted)| got.abs_diff(wanted) <= tolerance), "{pixel:?}");
        }
    }
}

#[test]
fn a_picture_that_is_too_large_or_unknown_is_left_out() {
    let wide = png_of((8193, 1), png::ColorType::Grayscale, png::BitDepth::Eight, &[0; 8193]);
    let mut claims = jpeg(&[90], jpeg_encoder::ColorType::Luma, false);
    let frame = claims.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    claims[frame + 5..frame + 9].fill(0xff);
    for (picture, expected) in [
        (wide, "it is 8193 × 1 pixels, and the limit is 8192 a side"),
        (claims, "it is 65535 × 65535 pixels"),
        (png()[..50].to_vec(), "it is damaged"),
        (b"BM".to_vec(), "neither PNG nor JPEG"),
        (b"version https://git-lfs".to_vec(), "Git LFS pointer"),
    ] {
        assert_one_warning(&painted("map_Kd b.png", ("b.png", &picture)).0, expected);
    }
}

#[test]
fn damage_to_the_look_never_costs_the_shape() {
    let mut random = Random::new(2);
    let library = b"newmtl paint\nKd 1 0.5 0\nNs 10\nd 0.5\nmap_Kd -s 2 2 -clamp on b.png".to_vec();
    let pictures = [png(), jpeg(&[200, 100, 30], jpeg_encoder::ColorType::Rgb, true)];
    for round in 0..3000 {
        let mut files = [library.clone(), pictures[round % 2].clone()];
        let damaged = &mut files[random.below(2)];
        let at = random.below(damaged.len());
        damaged[at] = random.below(256) as u8;
        assert_eq!(
            read(&[("a.obj", &obj("a.mtl")), ("a.mtl", &files[0]), ("b.png", &files[1])]).mesh.triangles.len(),
            1
        );
    }
}
