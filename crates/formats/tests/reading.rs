//! One pyramid, saved in every way that we know of, must read the same. Damaged copies must be refused.

use glam::Vec3;
use kerf_formats::{read_mesh, write_obj};
use kerf_geometry::{Pose, Random, TriangleMesh};

const POINTS: [[f32; 3]; 5] = [[-1.0, 0.0, -1.0], [1.0, 0.0, -1.0], [1.0, 0.0, 1.0], [-1.0, 0.0, 1.0], [0.0, 3.0, 0.0]];
const TRIANGLES: [[u32; 3]; 6] = [[0, 1, 2], [0, 2, 3], [1, 0, 4], [2, 1, 4], [3, 2, 4], [0, 3, 4]];
const OBJ: &str = "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 3 0\nf 1 2 3 4\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n";

fn corners() -> Vec<[Vec3; 3]> {
    TRIANGLES.iter().map(|triangle| triangle.map(|index| Vec3::from(POINTS[index as usize]))).collect()
}

#[track_caller]
fn assert_pyramid(name: &str, bytes: impl AsRef<[u8]>) {
    let mesh = read_mesh(name, bytes.as_ref()).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!((0..mesh.triangles.len()).map(|index| mesh.corners(index)).collect::<Vec<_>>(), corners());
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, expected: &str) {
    let message = read_mesh(name, bytes.as_ref()).unwrap_err().to_string();
    assert!(message.contains(expected), "expected `{expected}` in: {message}");
}

fn text_stl() -> String {
    let facet = |corners: [Vec3; 3]| {
        let vertices = corners.map(|Vec3 { x, y, z }| format!("   vertex {x:e} {y:e} {z:e}\n")).concat();
        format!(" facet normal 0 0 0\n  outer loop\n{vertices}  endloop\n endfacet\n")
    };
    format!("solid my pyramid\n{}endsolid my pyramid\n", corners().into_iter().map(facet).collect::<String>())
}

fn binary_stl(header: &str, count: u32) -> Vec<u8> {
    let mut bytes = format!("{header:80}").into_bytes();
    bytes.extend(count.to_le_bytes());
    for corners in corners() {
        bytes.extend([0; 12]);
        bytes.extend(corners.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
        bytes.extend([0; 2]);
    }
    bytes
}

/// With properties and an element to skip, and `y` before `x`.
fn ply(format: &str, coordinate: &str, index: &str) -> Vec<u8> {
    let mut bytes = format!(
        "ply\nformat {format} 1.0\ncomment made for a test\nelement vertex 5\nproperty {coordinate} y\n\
         property {coordinate} x\nproperty uchar scan id\nproperty {coordinate} z\nelement face 6\n\
         property list uchar {index} vertex_indices\nproperty list ushort float texcoord\n\
         element edge 1\nproperty int vertex1\nend_header\n"
    )
    .into_bytes();
    let mut put = |values: &[(&str, f32)]| {
        for &(scalar, value) in values {
            let mut encoded = match scalar {
                _ if format == "ascii" => format!("{value} ").into_bytes(),
                "char" | "uchar" => (value as i8).to_le_bytes().to_vec(),
                "short" | "ushort" => (value as i16).to_le_bytes().to_vec(),
                "int" | "uint32" => (value as i32).to_le_bytes().to_vec(),
                "float" => value.to_le_bytes().to_vec(),
                _ => f64::from(value).to_le_bytes().to_vec(),
            };
            if format == "binary_big_endian" {
                encoded.reverse();
            }
            bytes.extend(encoded);
        }
        bytes.extend((format == "ascii").then_some(b'\n'));
    };
    for [x, y, z] in POINTS {
        put(&[(coordinate, y), (coordinate, x), ("uchar", 13.0), (coordinate, z)]);
    }
    for [a, b, c] in TRIANGLES.map(|triangle| triangle.map(|corner| corner as f32)) {
        put(&[("uchar", 3.0), (index, a), (index, b), (index, c), ("ushort", 1.0), ("float", 0.5)]);
    }
    put(&[("int", 1.0)]);
    bytes
}

fn text_ply() -> String {
    String::from_utf8(ply("ascii", "float", "int")).unwrap()
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    for (name, text) in [("a.obj", OBJ.to_owned()), ("a.STL", text_stl()), ("a.Ply", text_ply())] {
        let marked = format!("\u{feff}{text}");
        for text in [&text, &marked] {
            assert_pyramid(name, text);
            assert_pyramid(name, text.replace('\n', "\r\n"));
            assert_pyramid(name, text.replace('\n', "\r"));
            assert_pyramid(name, text.replace('\n', " \n\n").replace(' ', "\t"));
            assert_pyramid(name, text.trim_end());
            assert_pyramid(name, text.to_uppercase());
            assert_pyramid(name, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
            assert_pyramid(name, text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
        }
    }
}

#[test]
fn obj_takes_the_whole_syntax() {
    let text =
        b"# caf\xe9 \\\nmtllib C:\\models\\\nv -1 0 -1 1.0\nv +1 0 -1 0.5 0.5 0.5\nv 1. 0 \\\n 1e0 # here\nvt 0 0\n\
        g base\nv -1 0 1\nf -4/1 -3/1/1 -2//1 \\\n-1\nl 1 2\nf 2 1 5\nv 0 3 0\ns off\nf 3 2 -1\nf 4 3 5\nf 1 4 5";
    assert_pyramid("a.obj", text);
}

#[test]
fn binary_stl_is_told_from_text() {
    assert_pyramid("a.stl", binary_stl("", 6));
    assert_pyramid("a.stl", binary_stl("solid pyramid", 6));
    assert_pyramid("a.stl", [binary_stl("solid pyramid", 6), b"\r\n".to_vec()].concat());
    assert_pyramid("a.stl", text_stl().replace("normal 0 0 0", "normal nan -1.#IND 0"));
    assert_pyramid("a.stl", text_stl().replacen("endfacet\n", "endfacet\nendsolid\nsolid second\n", 1));
}

#[test]
fn ply_takes_any_encoding_and_types() {
    for format in ["ascii", "binary_little_endian", "binary_big_endian"] {
        for (coordinate, index) in [("float", "int"), ("double", "uint32"), ("char", "ushort"), ("short", "uchar")] {
            assert_pyramid("a.ply", ply(format, coordinate, index));
        }
    }
}

#[test]
fn ply_strips_keep_their_winding() {
    let points = POINTS.map(|[x, y, z]| format!("{x} {y} {z}\n")).concat();
    let text = format!(
        "ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float y\nproperty float z\n\
         element tristrips 1\nproperty list int int vertex_indices\nend_header\n{points}\
         15 1 2 0 3 4 -1 1 0 4 4 4 4 1 2 -1\n"
    );
    let triangles = read_mesh("a.ply", text.as_bytes()).unwrap().triangles;
    assert_eq!(triangles, [[1, 2, 0], [0, 2, 3], [0, 3, 4], [1, 0, 4], [1, 4, 2]]);
    assert_refused("a.ply", text.replace("2 -1\n", "2 -2\n"), "-2.0 cannot be a vertex index");
}

#[test]
fn an_obj_file_that_stops_within_a_line_is_refused() {
    let count = 300;
    let vertices: String = (0..count).map(|x| format!("v {x} {} 0\nvt 0 0\n", x % 2)).collect();
    for form in ["", "/1"] {
        let face = |first: usize| format!("f {first}{form} {}{form} {}{form}\n", first + 1, first + 2);
        let text = vertices.clone() + &(1..count - 1).map(face).collect::<String>();
        assert_eq!(read_mesh("a.obj", text.trim_end().as_bytes()).unwrap().triangles.len(), count - 2);
        for length in vertices.len() + 1..text.find("f 260").unwrap() {
            let start = &text[..length];
            if start.ends_with('\n') {
                assert!(read_mesh("a.obj", start.as_bytes()).is_ok());
            } else {
                assert_refused("a.obj", start, "cut short");
            }
        }
    }
    assert_refused("a.obj", vertices.trim_end(), "the file may be cut short");
    assert_refused("a.obj", format!("{OBJ}f 1/1/1 2/2/2 3/3/"), "a.obj:11: the file is cut short");
}

#[test]
fn faults_are_named_with_their_place() {
    assert_refused("a.obj", OBJ.replace("0 3 0", "0 nan 0"), "a.obj:5: a vertex has a coordinate that is NaN");
    assert_refused("a.obj", OBJ.replace("0 3 0", "0 1e39 0"), "a.obj:5: a vertex has a coordinate");
    assert_refused("a.obj", OBJ.replace("0 3 0", "0 3 1.#QNAN"), "a.obj:5: expected a number");
    assert_refused("a.obj", OBJ.replace("0 3 0", "0 3,5 0"), "a.obj:5: expected a number, found `3,5`; write decimals");
    assert_refused("a.obj", OBJ.replace("v 0 3 0", "v 0 3"), "a.obj:5: a vertex needs 3");
    assert_refused("a.obj", OBJ.replace("v 0 3 0", "v0 3 0"), "a.obj:5: expected a statement");
    assert_refused("a.obj", OBJ.replace("f 2 1 5", "f 2 1 6"), "a.obj:7: a face uses vertex 6, but the file has 5");
    assert_refused("a.obj", OBJ.replace("f 2 1 5", "f 2 0 5"), "a.obj:7: a face uses vertex 0");
    assert_refused("a.obj", OBJ.replace("f 2 1 5", "f 2 1 -6"), "a.obj:7: a face uses vertex -6");
    assert_refused("a.obj", OBJ.replace("f 2 1 5", "f 2 1"), "a.obj:7: a face needs at least 3");
    assert_refused("a.obj", "v 0 0 0", "no faces");
    assert_refused("a.obj", "", "empty");
    assert_refused("a.stl", text_stl().replacen("outer", "otter", 1), "a.stl:3: expected `outer loop`");
    assert_refused("a.stl", binary_stl("", 2), "at byte 80: the header promises 2 triangles, but the file holds 6");
    assert_refused("a.ply", text_ply().replace("3 0 1 2", "3 0 1 9"), "a.ply:20: a face uses vertex 9");
    assert_refused("a.ply", text_ply().replace("3 0 1 2", "3 0 1 -1"), "a.ply:20: -1.0 cannot be a vertex index");
    assert_refused("a.ply", text_ply().replace("face 6", "face 5"), "more data than its header");
    assert_refused("a.ply", OBJ, "a.ply:1: this is not a PLY file");
    assert_refused("a.fbx", "Kaydara", "not supported by this version");
}

#[test]
fn a_header_that_claims_billions_is_refused() {
    assert_refused("a.stl", binary_stl("solid", 2_000_000_000), "promises 2000000000 triangles, and it holds 6");
    assert_refused("a.ply", text_ply().replace("face 6", "face 2000000000"), "a.ply:9: the file is cut short");
    assert_refused("a.ply", text_ply().replace("3 0 1 2", "4000000000 0 1 2"), "a.ply:20:");
    assert_pyramid("a.ply", text_ply().replace("end_header", "element nothing 9000000000000000000\nend_header"));
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let text_stl = text_stl().replace("endsolid my pyramid\n", "endsolid").into_bytes();
    let text_ply = text_ply().trim_end().as_bytes().to_vec();
    let binary_ply = ply("binary_big_endian", "float", "int");
    for (name, bytes) in
        [("a.stl", binary_stl("solid", 6)), ("a.stl", text_stl), ("a.ply", text_ply), ("a.ply", binary_ply)]
    {
        for length in 0..bytes.len() {
            assert!(read_mesh(name, &bytes[..length]).is_err(), "{name} at {length} of {}", bytes.len());
        }
    }
}

#[test]
fn damaged_files_give_an_error_or_a_sound_mesh() {
    let mut random = Random::new(1);
    let binary_ply = ply("binary_little_endian", "double", "int");
    let samples = [
        ("a.obj", OBJ.into()),
        ("a.stl", text_stl().into()),
        ("a.stl", binary_stl("", 6)),
        ("a.ply", text_ply().into()),
        ("a.ply", binary_ply),
    ];
    for (name, sample) in samples.iter().cycle().take(10_000) {
        let mut bytes: Vec<u8> = sample.clone();
        for _ in 0..=random.below(3) {
            let byte = if random.below(2) == 0 { random.below(256) as u8 } else { sample[random.below(sample.len())] };
            bytes[random.below(sample.len())] = byte;
        }
        if let Ok(mesh) = read_mesh(name, &bytes) {
            assert!(mesh.positions.iter().all(|position| position.is_finite()));
            assert!(mesh.triangles.as_flattened().iter().all(|&index| (index as usize) < mesh.positions.len()));
        }
    }
}

/// The triangles must all face the polygon's way and add up to its area, which they can only do by tiling it.
fn assert_tiled(outline: &[Vec3], normal: Vec3) {
    let vertices: String = outline.iter().map(|point| format!("v {} {} {}\n", point.x, point.y, point.z)).collect();
    let face: String = (1..=outline.len()).map(|index| format!(" {index}")).collect();
    let mesh = read_mesh("a.obj", format!("{vertices}f{face}").as_bytes()).unwrap();
    let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).dot(normal) / 2.0;
    let by_shoelace: f32 = outline.windows(2).map(|side| area([outline[0], side[0], side[1]])).sum();
    let by_triangles: f32 = (0..mesh.triangles.len()).map(|index| area(mesh.corners(index)).abs()).sum();
    assert_eq!(mesh.triangles.len(), outline.len() - 2);
    assert!((by_triangles / by_shoelace - 1.0).abs() < 1e-4, "{by_triangles} against {by_shoelace} for {outline:?}");
}

#[test]
fn concave_faces_are_tiled() {
    let mut random = Random::new(2);
    for count in (4..60).cycle().take(400) {
        let rotation = random.rotation();
        let spike = |corner: usize| {
            let angle = std::f32::consts::TAU * corner as f32 / count as f32;
            rotation * Vec3::new(angle.cos(), angle.sin(), 0.0) * random.range(0.1, 1.0)
        };
        assert_tiled(&(0..count).map(spike).collect::<Vec<_>>(), rotation * Vec3::Z);
    }
    let comb = [
        (0, 0),
        (1, 0),
        (2, 0),
        (5, 0),
        (5, 3),
        (4, 3),
        (4, 1),
        (3, 1),
        (3, 3),
        (2, 3),
        (2, 1),
        (1, 1),
        (1, 3),
        (0, 3),
    ];
    let keyhole = [(0, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 1), (1, 2), (2, 2), (2, 1), (1, 1)];
    for outline in [&comb[..], &keyhole] {
        let mut outline: Vec<Vec3> = outline.iter().map(|&(x, y)| Vec3::new(x as f32, y as f32, 0.0)).collect();
        for _ in 0..outline.len() {
            outline.rotate_left(1);
            assert_tiled(&outline, Vec3::Z);
        }
    }
}

#[test]
fn written_obj_reads_back_to_the_same_bits() {
    let mut random = Random::new(3);
    let positions: Vec<Vec3> = (-30..30).map(|power| random.unit_vector() * 10f32.powi(power)).collect();
    let mesh = TriangleMesh { positions, triangles: (0..58).map(|first| [first, first + 1, first + 2]).collect() };
    let pose = Pose::new(Vec3::ZERO, random.rotation());
    let mut bytes = Vec::new();
    write_obj(&mut bytes, "two\nv 0 0 0\\", &mesh, &pose).unwrap();
    let read = read_mesh("a.obj", &bytes).unwrap();
    assert_eq!(read.triangles, mesh.triangles);
    assert_eq!(read.positions, mesh.positions.iter().map(|&point| pose.transform_point(point)).collect::<Vec<_>>());
}

/// The fuzzer made these. Their coordinates span dozens of orders of magnitude, which is the worst case for exact arithmetic.
#[test]
fn a_tangle_with_coordinates_of_every_size_is_repaired_to_a_solid() {
    for bytes in [&include_bytes!("fuzzed/wide-exponents.stl")[..], include_bytes!("fuzzed/slow-union.stl")] {
        let solid = kerf_geometry::repair(&kerf_formats::read_mesh("a.stl", bytes).unwrap()).unwrap().mesh;
        assert!(solid.is_closed() && solid.signed_volume() > 0.0);
    }
}

#[test]
fn a_ply_file_with_too_many_faces_is_refused_at_its_header() {
    let vertices = "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n";
    let faces = "element face 10000001\nproperty list uchar int vertex_indices\n";
    let text = format!("ply\nformat ascii 1.0\n{vertices}{faces}end_header\n{}", "0 ".repeat(6_000_000));
    let error = kerf_formats::read_mesh("a.ply", text.as_bytes()).unwrap_err().to_string();
    assert!(error.contains("a.ply:7") && error.contains("limit of 10000000 triangles"), "{error}");
}
