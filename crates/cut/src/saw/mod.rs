//! Sawing with a blade that has a width: a solid loses just what the edge has swept.
//!
//! While the edge keeps to one plane, the slot is a prism over all that it has swept there. Each sweep takes that prism
//! out of the solid as it was when the blade bit, and never out of the last result, so errors and slivers do not pile up.
//! A sweep that leaves the plane makes the result the new stock, and starts another slot.

mod band;
mod bite;
mod fixed;
mod hulls;
mod open_cut;
mod pieces;
mod prism;
mod region;
mod rim;
mod subtract;

use std::sync::Arc;

use glam::{DMat3, DVec2, DVec3, Vec3};
use kerf_geometry::{Aabb, Random, Solid};
use rayon::prelude::*;

use crate::fracture::Piece;
use crate::tolerance::{
    ATTEMPTS, LEAST_CHANGE, PLANE_PER_KERF, PLANE_PER_SIZE, REMEMBERED_EDGES, RIM_SLACK, SWEPT_BORDER,
};
use bite::{Bite, Frame, hair_of};
pub use open_cut::{HullRole, OpenCut, PatchTriangle, PatchedSurface, Split};
use pieces::Remains;
use prism::Prism;
use region::Swept;

/// A blade's cutting edge: its heel, and its tip.
pub type Edge = [DVec3; 2];

/// A short, straight move of a blade, in the frame of the solid.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    /// Where the edge starts.
    pub from: Edge,
    /// Where it ends.
    pub to: Edge,
    /// The width that it removes, in metres. Zero is a knife.
    pub kerf: f32,
}

impl Sweep {
    /// The same, in the frame of a piece with this origin.
    fn seen_from(self, origin: Vec3) -> Self {
        let [from, to] = [self.from, self.to].map(|edge| edge.map(|point| point - origin.as_dvec3()));
        Self { from, to, ..self }
    }
}

/// What a sweep did.
enum Outcome {
    /// The solid is still one piece. If the blade met nothing, it is the very same one.
    Whole,
    /// It has come apart, or is all gone. Each piece comes with a workpiece in which the cut can go on.
    Parted(Vec<(Piece, Workpiece)>),
    /// No result could be found. The solid is as it was, and the next sweep in the same plane makes up for it.
    Failed,
}

/// A solid that is being sawn. A clone is cheap.
#[derive(Clone)]
pub struct Workpiece {
    solid: Arc<Solid>,
    bounds: Aabb,
    /// In m³, or for a shell, its area.
    amount: f64,
    slot: Option<Slot>,
    /// Where the latest sweeps ended, oldest first.
    marks: Vec<Mark>,
    random: Random,
    leads_with_tip: bool,
    open_cut: Option<Arc<OpenCut>>,
    front: Vec<[Vec3; 2]>,
    /// The triangles that the slot has cut or removed so far.
    pub touched: usize,
}

#[derive(Clone)]
struct Slot {
    bite: Arc<Bite>,
    swept: Swept,
}

/// A sweep that starts where another ended must join it exactly, or a knife would leave a thread between them.
#[derive(Clone, Copy)]
struct Mark {
    given: Edge,
    /// Where the cut really ends, in its plane.
    reached: Edge,
    normal: Option<DVec3>,
}

impl Workpiece {
    /// A solid or a shell that has no slot open.
    pub fn new(solid: Arc<Solid>) -> Self {
        let amount = f64::from(solid.shell.as_ref().map_or(solid.mass.volume, |shell| shell.area));
        let (bounds, random) = (solid.surface.bounds(), Random::new(0));
        let (slot, marks, open_cut, front) = Default::default();
        Self { solid, bounds, amount, slot, marks, random, leads_with_tip: false, open_cut, front, touched: 0 }
    }

    /// Itself as the only piece, to start [`saw`] from.
    pub fn into_pieces(self) -> Vec<(Piece, Self)> {
        vec![(Piece { solid: self.solid.clone(), origin: Vec3::ZERO, is_shard: false }, self)]
    }

    /// As it is now. It keeps its frame for as long as it is one piece.
    pub fn solid(&self) -> &Arc<Solid> {
        &self.solid
    }

    /// The slot that last changed the solid, unless it has come apart since.
    pub fn open_cut(&self) -> Option<&Arc<OpenCut>> {
        self.open_cut.as_ref()
    }

    /// The stretches of an edge, each from heel to tip, that were in the material when a sweep last
    /// removed any. They are handed over once.
    pub fn take_front(&mut self) -> Vec<[Vec3; 2]> {
        std::mem::take(&mut self.front)
    }

    /// Removes what a sweep passes through. One that twists is taken as two flat triangles.
    fn cut(&mut self, sweep: Sweep) -> Outcome {
        let Some([from, to]) = self.near_stretch(&sweep) else { return Outcome::Whole };
        if plane_of(from, to).is_none_or(|(normal, _)| is_in_plane(to, from[0], normal, self.flatness(sweep.kerf))) {
            return self.cut_flat(sweep);
        }
        // One diagonal gives the left side a little too much, and the other the right, so they take turns.
        self.leads_with_tip ^= true;
        let diagonal = if self.leads_with_tip { [from[0], to[1]] } else { [to[0], from[1]] };
        let second = Sweep { from: diagonal, to, ..sweep };
        match self.cut_flat(Sweep { from, to: diagonal, ..sweep }) {
            Outcome::Whole => self.cut_flat(second),
            Outcome::Parted(pieces) => Outcome::Parted(cut_each(pieces, second, Self::cut_flat).0),
            Outcome::Failed => Outcome::Failed,
        }
    }

    fn cut_flat(&mut self, sweep: Sweep) -> Outcome {
        let Some(near) = self.near_stretch(&sweep) else { return Outcome::Whole };
        let flatness = self.flatness(sweep.kerf);
        let mark = self.take_mark(sweep.from, near[0], flatness);
        let from = mark.reached;
        let fits = |Slot { bite, .. }: &Slot| {
            let (origin, normal) = (bite.frame.origin, bite.frame.axes.z_axis);
            let starts_in = mark.normal.is_none() || is_in_plane(from, origin, normal, 0.1 * bite.hair);
            bite.kerf == sweep.kerf && starts_in && near.iter().all(|&edge| is_in_plane(edge, origin, normal, flatness))
        };
        let mut slot = match self.slot.clone().filter(fits) {
            Some(slot) => slot,
            None => match plane_of(from, near[1]).filter(|&(_, advance)| advance > 2.0 * flatness) {
                Some((normal, _)) => self.open_slot(&mark, normal, sweep.kerf),
                // Too short a move to tell its plane by. It counts towards the next.
                None => return self.leave_mark(Mark { given: sweep.to, ..mark }),
            },
        };

        let frame = slot.bite.frame;
        let [start, end] = [from, sweep.to].map(|edge| edge.map(|point| frame.flatten(point).truncate()));
        slot.swept.add(start, end);
        if let Some(before) = mark.normal {
            // Round a bend, the two slots leave a wedge on the outside.
            let forwards = (start[1] - start[0]).perp().normalize_or_zero();
            let backwards = forwards * -forwards.dot(end[0] + end[1] - start[0] - start[1]).signum();
            let depth = 0.5 * f64::from(sweep.kerf) * before.cross(frame.axes.z_axis).length();
            slot.swept.add(start.map(|point| point + backwards * depth), start);
        }
        let reached = end.map(|point| frame.raise(point.extend(0.0)));
        self.leave_mark(Mark { given: sweep.to, reached, normal: Some(frame.axes.z_axis) });
        self.take_out(slot, [start, end])
    }

    /// How far a blade may stray from a plane and still be in it.
    fn flatness(&self, kerf: f32) -> f64 {
        (PLANE_PER_SIZE * f64::from(self.bounds.size().length())).max(PLANE_PER_KERF * f64::from(kerf))
    }

    /// The stretch of the edge that may meet the solid, at the start and the end.
    fn near_stretch(&self, sweep: &Sweep) -> Option<[Edge; 2]> {
        let reach = self.bounds.expanded(sweep.kerf + 1e-3 * self.bounds.size().length());
        let swept = Aabb::from_points([sweep.from, sweep.to].as_flattened().iter().map(|point| point.as_vec3()));
        let (center, half) = (reach.center().as_dvec3(), 0.5 * reach.size().as_dvec3());
        let range = |[heel, tip]: Edge| {
            let length = heel.distance(tip).max(f64::MIN_POSITIVE);
            let radius = half.dot((tip - heel).abs()) / length;
            [-radius, radius]
                .map(|offset| (((center - heel).dot(tip - heel) / length + offset) / length).clamp(0.0, 1.0))
        };
        let ([a, b], [c, d]) = (range(sweep.from), range(sweep.to));
        let stretch = [a.min(c), b.max(d)];
        (swept.overlaps(&reach) && stretch[0] < stretch[1])
            .then(|| [sweep.from, sweep.to].map(|[heel, tip]| stretch.map(|share| heel.lerp(tip, share))))
    }

    /// The mark of the sweep that ended on the line of `edge`, moved to that edge's ends. `near` is a stretch of it.
    fn take_mark(&mut self, edge: Edge, near: Edge, flatness: f64) -> Mark {
        let share_of = |[heel, tip]: Edge, point: DVec3| (point - heel).dot(tip - heel) / heel.distance_squared(tip);
        let is_on =
            |given: Edge, point: DVec3| given[0].lerp(given[1], share_of(given, point)).distance(point) <= flatness;
        let found = self.marks.iter().rposition(|mark| near.iter().all(|&point| is_on(mark.given, point)));
        found.map(|index| self.marks.remove(index)).map_or(Mark { given: edge, reached: edge, normal: None }, |mark| {
            let reached = edge.map(|point| mark.reached[0].lerp(mark.reached[1], share_of(mark.given, point)));
            Mark { given: edge, reached, ..mark }
        })
    }

    fn leave_mark(&mut self, mark: Mark) -> Outcome {
        self.marks.drain(..self.marks.len().saturating_sub(REMEMBERED_EDGES - 1));
        self.marks.push(mark);
        Outcome::Whole
    }

    fn open_slot(&mut self, from: &Mark, normal: DVec3, kerf: f32) -> Slot {
        let ([heel, tip], is_bend) = (from.reached, from.normal.is_some());
        let (center, along) = (self.bounds.center().as_dvec3(), (tip - heel).normalize());
        let origin = center - normal * normal.dot(center - heel);
        let frame = Frame { origin, axes: DMat3::from_cols(along, normal.cross(along), normal) };
        let follows_another = self.slot.is_some() && !is_bend;
        let stock = if follows_another { self.trimmed(&self.solid) } else { self.solid.clone() };
        let bite = Arc::new(Bite::new(&stock, &self.bounds, frame, kerf, is_bend, &mut self.random));
        let border = SWEPT_BORDER * f64::from(self.bounds.size().length());
        Slot { swept: Swept::new(bite.footprint(), border, bite.hair), bite }
    }

    fn trimmed(&self, solid: &Arc<Solid>) -> Arc<Solid> {
        rim::trimmed(solid, RIM_SLACK * hair_of(&self.bounds)).map_or_else(|| solid.clone(), Arc::new)
    }

    /// `edges` are where the latest sweep starts and ends in the slot's plane.
    fn take_out(&mut self, slot: Slot, edges: [[DVec2; 2]; 2]) -> Outcome {
        let bite = slot.bite.clone();
        let attempt = |attempt: usize| {
            let mut nudge = || if attempt == 0 { 0.0 } else { 0.3 * bite.hair * (self.random.fraction() - 0.5) };
            let (shift, half_width) = (DVec2::new(nudge(), nudge()), bite.half_width + nudge());
            let outlines = slot.swept.outlines().map(|outline| outline.into_iter().map(|at| at + shift).collect());
            let prism = Prism::new(outlines, half_width);
            Some((bite.patch(&prism)?, prism))
        };
        let found = (0..ATTEMPTS).find_map(attempt);
        self.slot = Some(slot);
        let Some((patch, prism)) = found else { return Outcome::Failed };
        let touched_before = std::mem::replace(&mut self.touched, patch.touched);
        if patch.is_untouched() {
            return Outcome::Whole;
        }
        let Remains { mut pieces, amount, open_cut } = Remains::of(&bite, &patch, &prism);
        let is_same = (amount - self.amount).abs() <= LEAST_CHANGE * amount && patch.touched == touched_before;
        if pieces.len() == 1 && is_same {
            return Outcome::Whole;
        }
        self.front = open_cut::front(&bite, &patch, edges);
        if pieces.len() == 1 {
            (self.solid, self.amount, self.open_cut) = (pieces.remove(0).solid, amount, open_cut.map(Arc::new));
            return Outcome::Whole;
        }
        let mut parted: Vec<_> = pieces.into_par_iter().map(|piece| self.carried_to(piece)).collect();
        if let Some((piece, heir)) = parted.first_mut() {
            heir.front = self.front.iter().map(|ends| ends.map(|end| end - piece.origin)).collect();
        }
        Outcome::Parted(parted)
    }

    fn carried_to(&self, piece: Piece) -> (Piece, Self) {
        let piece = Piece { solid: self.trimmed(&piece.solid), ..piece };
        let shift = |edge: Edge| edge.map(|point| point - piece.origin.as_dvec3());
        let marks =
            self.marks.iter().map(|&mark| Mark { given: shift(mark.given), reached: shift(mark.reached), ..mark });
        let workpiece = Self { marks: marks.collect(), touched: self.touched, ..Self::new(piece.solid.clone()) };
        (piece, workpiece)
    }
}

/// Runs a blade through pieces that share a parent's frame, which is the sweep's. Returns what is left of them, and
/// whether any cut failed. A piece that the blade missed keeps the very same solid.
pub fn saw(pieces: Vec<(Piece, Workpiece)>, sweep: Sweep) -> (Vec<(Piece, Workpiece)>, bool) {
    cut_each(pieces, sweep, Workpiece::cut)
}

fn cut_each(
    pieces: Vec<(Piece, Workpiece)>,
    sweep: Sweep,
    cut: fn(&mut Workpiece, Sweep) -> Outcome,
) -> (Vec<(Piece, Workpiece)>, bool) {
    let (mut left, mut has_failed) = (Vec::with_capacity(pieces.len()), false);
    for (piece, mut workpiece) in pieces {
        match cut(&mut workpiece, sweep.seen_from(piece.origin)) {
            Outcome::Parted(pieces) => left.extend(pieces.into_iter().map(|(own, workpiece)| {
                (
                    Piece { origin: piece.origin + own.origin, is_shard: piece.is_shard || own.is_shard, ..own },
                    workpiece,
                )
            })),
            outcome => {
                has_failed |= matches!(outcome, Outcome::Failed);
                left.push((Piece { solid: workpiece.solid.clone(), ..piece }, workpiece));
            }
        }
    }
    (left, has_failed)
}

/// The plane through an edge and whichever end of the next is further from its line, and how far that is.
fn plane_of([heel, tip]: Edge, next: Edge) -> Option<(DVec3, f64)> {
    let along = (tip - heel).try_normalize()?;
    let [first, second] = next.map(|point| along.cross(point - heel));
    let normal = if first.length_squared() > second.length_squared() { first } else { second };
    Some((normal.try_normalize()?, normal.length()))
}

fn is_in_plane(edge: Edge, origin: DVec3, normal: DVec3, tolerance: f64) -> bool {
    edge.iter().all(|&point| normal.dot(point - origin).abs() <= tolerance)
}
