//! A blade in one body: the plane that it keeps to, the material that stops it there, and what a stroke takes away.
//!
//! Points of a section are seen from the blade: x is ahead of the grip along the edge, and y is above the edge.

use std::sync::Arc;

use glam::{DVec2, Quat, Vec3};
use kerf_cut::{Cutting, Outline, Section, Sweep};
use kerf_geometry::{Pose, Solid};
use kerf_rigid::{BodyId, JointId, MAX_STOPS, Stop};
use kerf_scene::Blade;

use super::tuning::*;

/// The slopes under which the floor's highest point is looked for. The blade rocks by less in a step.
const ROCKING: [f64; 3] = [-0.03, 0.0, 0.03];

/// The plane of a cut.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub body: BodyId,
    /// In the body's frame. X is across the plane.
    pub frame: Pose,
    /// Where the teeth last were, in the body's frame.
    pub contact: Vec3,
}

impl Slot {
    pub fn seen_from(&self, piece: BodyId, origin: Vec3) -> Self {
        let frame = Pose::new(self.frame.position - origin, self.frame.rotation);
        Self { body: piece, frame, contact: self.contact - origin }
    }

    pub fn is_unfinished_in(&self, solid: &Solid) -> bool {
        let across = self.frame.rotation * Vec3::X;
        let heights = || solid.surface.positions.iter().map(|&position| across.dot(position - self.frame.position));
        heights().any(|height| height > WALL_DEPTH as f32) && heights().any(|height| height < -WALL_DEPTH as f32)
    }

    /// The same, turned to face as a blade at `pose` in the body's frame does, if that is near enough to slip in.
    pub fn catching(&self, pose: &Pose, blade: &Blade) -> Option<Self> {
        let (contact, alignment) =
            (pose.inverse_transform_point(self.contact), (self.frame.rotation * Vec3::X).dot(pose.rotation * Vec3::X));
        let half_turn = if alignment < 0.0 { Quat::from_xyzw(0.0, 1.0, 0.0, 0.0) } else { Quat::IDENTITY };
        (contact.x.abs() <= CAPTURE_DISTANCE
            && alignment.abs() >= libm::cosf(CAPTURE_ANGLE)
            && contact.length() <= 2.0 * blade.ends[1])
            .then_some(Self { frame: Pose::new(self.frame.position, self.frame.rotation * half_turn), ..*self })
    }
}

#[derive(Clone)]
pub struct Bite {
    pub slot: Slot,
    pub guide: Option<JointId>,
    /// In the middle of the slot, less what has been cut.
    material: Section,
    /// On either side of it.
    walls: Arc<Section>,
    /// Beyond the whole body, from anywhere near it.
    far: f64,
    /// Where the blade was after the last step.
    pub last: Edge,
    /// In m²: what strokes have earned and not yet cut.
    owed: f64,
}

/// Where a blade's edge is in a slot's plane.
#[derive(Clone, Copy)]
pub struct Edge {
    /// Below the grip.
    pub origin: DVec2,
    pub along: DVec2,
    /// The x of the heel and the tip, and the blade's depth at each.
    ends: [f64; 2],
    depths: [f64; 2],
    /// Its y in the tool's frame.
    level: f32,
}

impl Edge {
    /// For a blade whose tool has this pose in the slot's frame.
    pub fn new(pose: &Pose, blade: &Blade) -> Self {
        let flat = |vector: Vec3| DVec2::new(f64::from(-vector.z), vector.y.into());
        Self {
            origin: flat(pose.transform_point(Vec3::Y * blade.edge)),
            along: flat(pose.rotation * Vec3::NEG_Z).normalize_or(DVec2::X),
            ends: blade.ends.map(f64::from),
            depths: blade.depths.map(f64::from),
            level: blade.edge,
        }
    }

    fn in_plane(&self, point: DVec2) -> DVec2 {
        self.origin + self.along.rotate(point)
    }

    /// In the slot's frame.
    pub fn raise(&self, point: DVec2) -> Vec3 {
        let DVec2 { x, y } = self.in_plane(point);
        Vec3::new(0.0, y as f32, -x as f32)
    }

    /// The stretch that cuts: from the first mark of a grid that is fixed in the plane to the last.
    fn teeth(&self) -> [f64; 2] {
        let [heel, tip] = self.ends.map(|end| (end + self.origin.dot(self.along)) / END_GRID);
        [(heel + 0.3).ceil(), (tip - 0.3).floor()].map(|mark| mark * END_GRID - self.origin.dot(self.along))
    }

    /// Keeps `point` beyond the side of the blade that passes through `through`.
    fn stop(&self, point: DVec2, through: DVec2, outwards: DVec2) -> Stop {
        let normal = Vec3::new(0.0, outwards.y as f32, -outwards.x as f32);
        Stop { point: self.raise(point), normal, offset: outwards.dot(through) as f32 + normal.y * self.level }
    }
}

impl Bite {
    /// `None` unless the teeth face material. With `is_new`, a blade that lies on its flat is refused too.
    pub fn new(slot: Slot, solid: &Solid, edge: Edge, kerf: f32, is_new: bool) -> Option<Self> {
        let beside = 0.5 * f64::from(kerf) + WALL_DEPTH;
        let [left, material, right] = Section::of(solid, &slot.frame.into(), [-beside, 0.0, beside]);
        let bounds = solid.surface.bounds();
        let far = 2.0 * f64::from(bounds.size().length()) + edge.ends[1];
        let top = |section: &Section| highest(&section.seen_from(edge.origin, edge.along), &edge, far, 0.0);
        top(&material)?;
        if is_new && (top(&left)?.y - top(&right)?.y).abs() > STEEPEST_BITE * 2.0 * beside {
            return None;
        }
        Some(Self { slot, guide: None, material, walls: Arc::new(left.joined(right)), far, last: edge, owed: 0.0 })
    }

    /// How far the edge is below the top of the walls that are beside the blade, or near it. `None` if there are none.
    pub fn depth(&self, edge: &Edge) -> Option<f64> {
        let ([heel, tip], walls) = (edge.ends, self.walls.seen_from(edge.origin, edge.along));
        let (min, max) = (DVec2::new(heel, -GUIDE_REACH), DVec2::new(tip + GUIDE_REACH, edge.depths[0]));
        let top = walls.within(min, max).flatten().map(|point| point.y).reduce(f64::max);
        let is_buried = walls.area(min.with_y(max.y - GULLET), max) > NO_AREA;
        if is_buried { Some(max.y) } else { top }
    }

    /// The middle of where the teeth are on the material.
    pub fn contact(&self, edge: &Edge) -> Option<DVec2> {
        let outline = self.material.seen_from(edge.origin, edge.along);
        let (first, last) = floor(&outline, edge, TOUCH)
            .fold((f64::MAX, f64::MIN), |(first, last), point| (first.min(point.x), last.max(point.x)));
        (first <= last).then(|| DVec2::new(first.midpoint(last), 0.0))
    }

    /// Three on the floor, and whichever is nearest of those at the tip, the back and the handle.
    pub fn stops(&self, edge: &Edge) -> [Option<Stop>; MAX_STOPS] {
        let outline = self.material.seen_from(edge.origin, edge.along);
        let [a, b, c] = ROCKING.map(|slope| {
            highest(&outline, edge, self.far, slope).map(|point| edge.stop(point, DVec2::ZERO, DVec2::NEG_Y))
        });

        let ([heel, tip], [heel_depth, tip_depth]) = (edge.ends, edge.depths);
        let (shoulder, nose) = (DVec2::new(heel, heel_depth), DVec2::new(tip, tip_depth));
        let walls = self.walls.seen_from(edge.origin, edge.along);
        let ahead = outline.within(DVec2::new(tip - GULLET, GULLET), nose.with_x(self.far)).flatten();
        let beside = walls.within(DVec2::new(heel - GULLET, GULLET), shoulder.with_x(tip)).flatten();
        let above = outline.within(DVec2::new(heel, 0.5 * tip_depth), DVec2::new(tip - GULLET, self.far));
        let overhang = above.filter(|[from, to]| to.x > from.x).flatten();
        let sides = (ahead.map(|point| (point, nose, DVec2::X)))
            .chain(beside.map(|point| (point, shoulder, DVec2::X)))
            .chain(overhang.map(|point| (point, nose, (nose - shoulder).perp().normalize())));
        let gap = |&(point, through, outwards): &(DVec2, DVec2, DVec2)| outwards.dot(point - through);
        let nearest = sides.min_by(|a, b| gap(a).total_cmp(&gap(b)));
        [a, b, c, nearest.map(|(point, through, outwards)| edge.stop(point, through, outwards))]
    }

    /// Takes `area` more from under the teeth, down to no further than `feed` below them.
    pub fn cut(&mut self, edge: &Edge, area: f64, feed: f64, kerf: f32) -> Option<Sweep> {
        self.owed += area;
        let outline = self.material.seen_from(edge.origin, edge.along);
        let ([heel, tip], lowest) = (edge.teeth(), -feed.clamp(TOUCH, MOST_FEED));
        let above = |level: f64| outline.area(DVec2::new(heel, level), DVec2::new(tip, GULLET));
        let (mut low, mut high) = (lowest, GULLET);
        while high - low > 0.01 * LEAST_FEED {
            let middle = low.midpoint(high);
            *(if above(middle) > self.owed { &mut low } else { &mut high }) = middle;
        }
        if high > highest(&outline, edge, self.far, 0.0)?.y - LEAST_FEED {
            return None;
        }
        self.owed = 0.0;

        // Out into the air wherever that takes nothing more, which keeps the slot's outline simple.
        let is_clear = |min: DVec2, max: DVec2| outline.area(min, max) < NO_AREA;
        let top = if is_clear(DVec2::new(heel, GULLET), DVec2::new(tip, self.far)) { self.far } else { GULLET };
        let heel = if is_clear(DVec2::new(-self.far, high), DVec2::new(heel, top)) { -self.far } else { heel };
        let tip = if is_clear(DVec2::new(tip, high), DVec2::new(self.far, top)) { self.far } else { tip };
        let corners = [[heel, high], [tip, high], [tip, top], [heel, top]].map(|corner| edge.in_plane(corner.into()));
        self.material.remove(corners);
        let [a, b, c, d] = corners.map(|corner| Cutting::from(self.slot.frame).raise(corner));
        Some(Sweep { from: [d, c], to: [a, b], kerf })
    }
}

/// Points of the material that face the teeth, down to `depth` below them.
fn floor<'a>(outline: &'a Outline, edge: &Edge, depth: f64) -> impl Iterator<Item = DVec2> + use<'a> {
    let [heel, tip] = edge.teeth();
    let near = outline.within(DVec2::new(heel, -depth), DVec2::new(tip, GULLET));
    near.filter(|[from, to]| to.x < from.x).flatten()
}

fn highest(outline: &Outline, edge: &Edge, depth: f64, slope: f64) -> Option<DVec2> {
    floor(outline, edge, depth).max_by(|a, b| (a.y + slope * a.x).total_cmp(&(b.y + slope * b.x)))
}
