//! How the tools are made: convex parts of a few stuffs, some of which are only drawn.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use kerf_geometry::{Appearance, Convex, Finish, Hull, MassProperties, Part, Pose, Solid, rotation_from_degrees};

use super::{Blade, Tool, ToolKind};

/// In metres.
const THINNEST_BLADE: f32 = 0.0008;

#[derive(Clone, Copy)]
enum Stuff {
    Steel,
    Iron,
    Wood,
    Brass,
    Casing,
    Rubber,
    Enamel,
}

/// In the order of [`Stuff`]: density, linear colour, roughness and metallic. The casing's density is with its motor.
const STUFFS: [(f32, [f32; 3], f32, f32); 7] = [
    (7850.0, [0.62, 0.66, 0.72], 0.35, 0.6),
    (7850.0, [0.09, 0.1, 0.11], 0.5, 0.5),
    (700.0, [0.36, 0.1, 0.03], 0.45, 0.0),
    (8500.0, [0.8, 0.55, 0.14], 0.35, 0.6),
    (600.0, [0.9, 0.25, 0.02], 0.5, 0.0),
    (1100.0, [0.025, 0.025, 0.03], 0.8, 0.0),
    (7200.0, [0.03, 0.13, 0.32], 0.45, 0.0),
];

#[derive(Default)]
pub struct Assembly {
    parts: Vec<(Part, Stuff)>,
    trim: Vec<(Part, Stuff)>,
}

/// The solid, and its mass in kg.
pub fn of(tool: Tool) -> (Solid, f32) {
    let mut assembly = match tool.kind {
        ToolKind::HandSaw => hand_saw(),
        ToolKind::PoweredSaw => powered_saw(),
        ToolKind::Knife => knife(),
        ToolKind::Hammer => hammer(),
        ToolKind::Vice => vice([Tool::VICE_MOUTH.min.z, Tool::VICE_MOUTH.max.z]),
    };
    if let Some(blade) = tool.kind.blade() {
        assembly.add_blade(blade, tool.kerf);
    }
    assembly.finish()
}

fn hand_saw() -> Assembly {
    let wood = |outline: &[[f32; 2]]| (plate(outline, 0.024), Stuff::Wood);
    let rivet = |[ahead, up]: [f32; 2]| (rod(Vec3::new(0.0, up, -ahead), 0.007, 0.027, ALONG_X), Stuff::Brass);
    Assembly {
        parts: vec![
            wood(&[[-0.028, -0.05], [0.002, -0.05], [0.018, 0.05], [-0.012, 0.05]]),
            wood(&[[-0.03, 0.05], [0.06, 0.04], [0.06, 0.064], [0.02, 0.072], [-0.036, 0.066]]),
            wood(&[[-0.046, -0.066], [0.0, -0.07], [0.06, -0.058], [0.06, -0.036], [-0.04, -0.05]]),
            wood(&[[0.036, -0.04], [0.06, -0.04], [0.06, 0.044], [0.044, 0.044]]),
        ],
        trim: [[0.05, 0.03], [0.048, 0.0], [0.047, -0.03]].map(rivet).into(),
    }
}

fn powered_saw() -> Assembly {
    let casing =
        [[-0.05, -0.11], [-0.03, -0.13], [0.17, -0.13], [0.2, -0.11], [0.2, -0.05], [0.16, -0.03], [-0.05, -0.04]];
    let rubber = |outline: &[[f32; 2]]| (plate(outline, 0.03), Stuff::Rubber);
    Assembly {
        parts: vec![
            (plate(&casing, 0.08), Stuff::Casing),
            rubber(&[[-0.07, -0.012], [0.09, -0.005], [0.08, 0.018], [-0.06, 0.014]]),
            rubber(&[[-0.07, -0.012], [-0.05, -0.06], [-0.035, -0.04], [-0.05, -0.012]]),
            rubber(&[[0.07, -0.005], [0.11, -0.034], [0.14, -0.034], [0.085, 0.012]]),
        ],
        trim: vec![(rod(Vec3::new(0.0, -0.082, -0.04), 0.034, 0.086, ALONG_X), Stuff::Rubber)],
    }
}

fn knife() -> Assembly {
    let handle = [[-0.06, -0.016], [0.06, -0.01], [0.06, 0.013], [-0.052, 0.014], [-0.064, 0.002]];
    let rivet = |ahead: f32| (rod(Vec3::NEG_Z * ahead, 0.003, 0.019, ALONG_X), Stuff::Steel);
    Assembly { parts: vec![(plate(&handle, 0.018), Stuff::Rubber)], trim: [-0.04, 0.0, 0.04].map(rivet).into() }
}

fn hammer() -> Assembly {
    let (head, reach) = (Tool::HAMMER_HEAD, Tool::HAMMER_REACH);
    let shaft = [[-0.07, -0.017], [-head.z - 0.018, -0.011], [-head.z - 0.018, 0.011], [-0.07, 0.017]];
    let half = Vec3::new(0.018, reach, 0.018);
    Assembly {
        parts: vec![(plate(&shaft, 0.022), Stuff::Wood), (block(head - half, head + half), Stuff::Iron)],
        trim: vec![],
    }
}

pub fn vice([back, front]: [f32; 2]) -> Assembly {
    let (min, max) = (Tool::VICE_MOUTH.min, Tool::VICE_MOUTH.max);
    let jaw = |face: f32, outwards: f32| {
        let outline =
            [[0.0, min.y], [0.045, min.y], [0.02, max.y], [0.0, max.y]].map(|[out, up]| [-face - outwards * out, up]);
        (plate(&outline, max.x - min.x), Stuff::Enamel)
    };
    let end = max.z + 0.05;
    let (base, screw) = (block(Vec3::new(min.x, 0.0, -end), Vec3::new(max.x, min.y, end)), Vec3::new(0.0, 0.02, end));
    Assembly {
        parts: vec![(base, Stuff::Enamel), jaw(back, -1.0), jaw(front, 1.0)],
        trim: vec![
            (rod(screw + Vec3::Z * 0.02, 0.012, 0.04, ALONG_Z), Stuff::Steel),
            (rod(screw + Vec3::Z * 0.028, 0.005, 0.18, ALONG_X), Stuff::Steel),
        ],
    }
}

impl Assembly {
    /// The plate is thinner than its kerf, as a real one is for the set of its teeth.
    fn add_blade(&mut self, Blade { ends: [heel, tip], edge, depths }: Blade, kerf: f32) {
        let thickness = (0.5 * kerf).max(THINNEST_BLADE);
        let outline = [[heel, edge], [tip, edge], [tip, edge + depths[1]], [heel, edge + depths[0]]];
        self.parts.push((plate(&outline, thickness), Stuff::Steel));
        if kerf > 0.0 {
            let teeth = ((tip - heel) / (0.005 + 2.0 * kerf)).round();
            let pitch = (tip - heel) / teeth;
            let tooth = |number: usize| {
                let start = heel + pitch * number as f32;
                let corners = [[start, 0.7 * pitch], [start + 0.7 * pitch, 0.0], [start + pitch, 0.7 * pitch]];
                (plate(&corners.map(|[ahead, up]| [ahead, edge + up]), 1.4 * thickness), Stuff::Iron)
            };
            self.trim.extend((0..teeth as usize).map(tooth));
        }
    }

    pub fn finish(self) -> (Solid, f32) {
        let weighed = |(part, stuff): &(Part, Stuff)| {
            let (own, density) = (part.convex.mass_properties(), STUFFS[*stuff as usize].0);
            (part.pose, MassProperties { volume: own.volume * density, inertia: own.inertia * density, ..own })
        };
        let weight = MassProperties::combined(&self.parts.iter().map(weighed).collect::<Vec<_>>());
        let volume: f32 = self.parts.iter().map(|(part, _)| part.convex.mass_properties().volume).sum();

        let drawn = || self.parts.iter().chain(&self.trim);
        let painted = |(part, stuff): &(Part, Stuff)| vec![Some(*stuff as u32); part.convex.to_mesh().triangles.len()];
        let finish = |(_, color, roughness, metallic): (f32, [f32; 3], f32, f32)| {
            Arc::new(Finish { color: color.into(), roughness, metallic, ..Finish::default() })
        };
        let solid = Solid {
            surface: Solid::from_parts(drawn().map(|(part, _)| part.clone()).collect()).surface,
            appearance: Appearance {
                finish_of_triangle: drawn().flat_map(painted).collect(),
                finishes: STUFFS.map(finish).into(),
                ..Appearance::default()
            },
            mass: MassProperties { volume, center: weight.center, inertia: weight.inertia * (volume / weight.volume) },
            parts: self.parts.into_iter().map(|(part, _)| part).collect(),
            shell: None,
        };
        (solid, weight.volume)
    }
}

/// A convex outline of points that are each ahead and up, as thick as this along X.
fn plate(outline: &[[f32; 2]], thickness: f32) -> Part {
    let both_sides = |&point: &[f32; 2]| {
        let Vec2 { x: ahead, y: up } = point.into();
        [-0.5, 0.5].map(|side| Vec3::new(side * thickness, up, -ahead))
    };
    let points: Vec<Vec3> = outline.iter().flat_map(both_sides).collect();
    Hull::from_points(&points).expect("a tool's outlines have area").into()
}

fn block(min: Vec3, max: Vec3) -> Part {
    Part { pose: Pose::from_position(min.midpoint(max)), convex: Convex::Hull(Hull::cuboid(max - min)) }
}

/// The turns, in degrees, that lay a rod along each axis.
const ALONG_X: Vec3 = Vec3::new(0.0, 0.0, 90.0);
const ALONG_Z: Vec3 = Vec3::new(90.0, 0.0, 0.0);

fn rod(middle: Vec3, radius: f32, length: f32, turn: Vec3) -> Part {
    let rotation: Quat = rotation_from_degrees(turn);
    Part { pose: Pose::new(middle, rotation), convex: Convex::Hull(Hull::prism(radius, length, 12)) }
}
