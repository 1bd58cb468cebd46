//! Replacing a body by its pieces.
//!
//! Pieces take over the body's joints. Two whose hulls overlap from the start, as those of interlocked pieces can, do
//! not collide until they have come apart: pushing them apart would add energy from nowhere.

use glam::Vec3;
use kerf_lanes::Simd;

use crate::body::{Body, BodyDefinition, BodyId};
use crate::broad::pair_key;
use crate::narrow::Collider;
use crate::pairs::Pair;
use crate::slots::Handle;
use crate::tolerance::{BULLET_STEPS, INTERLOCK_DEPTH, POSITION_ROUNDING};
use crate::world::{World, filter_key};

/// The pieces of one body, until their first contacts are found.
#[derive(Clone)]
pub struct Litter {
    pieces: Vec<Handle>,
    /// What their parent passed through.
    ignored: Vec<Handle>,
}

/// Two bodies that do not collide until they are clear of each other.
#[derive(Clone, Copy)]
pub struct Interlock {
    /// The first's shape outranks the second's.
    ends: [u32; 2],
    /// The steps for which it holds even if they are.
    pub steps_left: u8,
}

impl World {
    /// Puts `pieces` in the place of a body. Each joint goes to the piece whose index `heir` gives for the joint's point,
    /// which is in the frame of the body's solid. Returns the pieces' ids, or none if the body is gone.
    pub fn split_body(&mut self, id: BodyId, pieces: Vec<BodyDefinition>, heir: impl Fn(Vec3) -> usize) -> Vec<BodyId> {
        let Some(parent) = self.bodies.get(id.0).cloned() else { return Vec::new() };
        let index = id.0.index;
        let other_end = |&key: &u64| {
            let ends = [(key >> 32) as u32, key as u32];
            ends.contains(&index).then(|| self.bodies.handle(ends[0] ^ ends[1] ^ index))
        };
        let ignored = self.filtered.keys().filter_map(other_end).collect();
        let pieces: Vec<BodyId> = pieces.into_iter().map(|piece| self.add_body(piece)).collect();

        let joined = self.joints.iter().filter(|(_, joint)| joint.ends().any(|end| end == index));
        for handle in joined.map(|(handle, _)| handle).collect::<Vec<_>>() {
            let mut joint = self.joints[handle.index].clone();
            joint.ends().for_each(|end| self.wake(end));
            let old_key = filter_key(&joint);
            let (end, frame) = match &mut joint.base {
                Some(base) if *base == index => (base, &mut joint.base_frame),
                _ => (&mut joint.body, &mut joint.body_frame),
            };
            let piece = pieces[heir(parent.shape.mass_frame.transform_point(frame.position))].0.index;
            (*end, *frame) = (piece, self.bodies[piece].pose.inverse() * parent.pose * *frame);
            // What held the whole body would jerk a piece.
            (joint.impulses, joint.pull) = Default::default();
            old_key.into_iter().for_each(|key| self.unfilter(key));
            filter_key(&joint).into_iter().for_each(|key| *self.filtered.entry(key).or_default() += 1);
            self.joints[handle.index] = joint;
        }
        let passing = self.interlocked.iter().filter(|pair| pair.steps_left > 0 && pair.ends.contains(&index));
        for other in passing.map(|pair| pair.ends[0] ^ pair.ends[1] ^ index).collect::<Vec<_>>() {
            self.let_through(BodyId(self.bodies.handle(other)), &pieces);
        }
        self.remove_body(id);
        self.litters.push(Litter { pieces: pieces.iter().map(|piece| piece.0).collect(), ignored });
        pieces
    }

    /// Lets a bullet or a blade pass through other bodies until it is clear of them.
    pub fn let_through(&mut self, bullet: BodyId, shards: &[BodyId]) {
        for shard in shards {
            let (Some(first), Some(second)) = (self.bodies.get(shard.0), self.bodies.get(bullet.0)) else { continue };
            let (shard, bullet) = (shard.0.index, bullet.0.index);
            let ends = if first.shape.outranks(&second.shape) { [shard, bullet] } else { [bullet, shard] };
            *self.filtered.entry(pair_key(shard, bullet)).or_default() += 1;
            self.interlocked.push(Interlock { ends, steps_left: BULLET_STEPS });
        }
    }

    /// Whether any joint holds a body.
    pub fn is_jointed(&self, id: BodyId) -> bool {
        self.joints.iter().any(|(_, joint)| joint.ends().any(|end| end == id.0.index))
    }

    /// Once contacts are found: takes out those of new pieces that start inside each other.
    pub(crate) fn find_interlocked(&mut self) {
        if self.litters.is_empty() {
            return;
        }
        let (litters, bodies) = (std::mem::take(&mut self.litters), &self.bodies);
        let mut litter_of = vec![None; bodies.capacity()];
        for (number, litter) in litters.iter().enumerate() {
            let present = litter.pieces.iter().filter(|&&piece| bodies.get(piece).is_some());
            present.for_each(|piece| litter_of[piece.index as usize] = Some(number));
        }
        let is_kin = |own: u32, other: u32| {
            litter_of[own as usize].is_some_and(|litter| {
                litter_of[other as usize] == Some(litter) || litters[litter].ignored.contains(&bodies.handle(other))
            })
        };
        let is_interlocked = |pair: &mut Pair| {
            (is_kin(pair.first, pair.second) || is_kin(pair.second, pair.first))
                && is_deep(pair, pair.ends().map(|end| &bodies[end]))
        };
        for pair in self.pairs.extract(is_interlocked) {
            *self.filtered.entry(pair.key()).or_default() += 1;
            self.interlocked.push(Interlock { ends: pair.ends(), steps_left: 0 });
        }
    }

    /// After a shape has changed.
    pub(crate) fn reorder_interlocked(&mut self) {
        for Interlock { ends, .. } in &mut self.interlocked {
            if !self.bodies[ends[0]].shape.outranks(&self.bodies[ends[1]].shape) {
                ends.reverse();
            }
        }
    }

    /// Lets interlocked pieces collide again once they are clear of each other.
    pub(crate) fn release_parted(&mut self, simd: Simd) {
        if self.interlocked.is_empty() {
            return;
        }
        let mut collider = Collider::new(simd);
        self.release_interlocked(|_, steps_left, [first, second]| {
            steps_left == 0
                && (first.is_awake() || second.is_awake())
                && !collider.overlaps(&first.shape, &second.shape, &(first.pose.inverse() * second.pose))
        });
    }

    pub(crate) fn release_interlocked(&mut self, mut is_free: impl FnMut([u32; 2], u8, [&Body; 2]) -> bool) {
        let bodies = &self.bodies;
        let free = self.interlocked.extract_if(.., |&mut Interlock { ends, steps_left }| {
            is_free(ends, steps_left, ends.map(|end| &bodies[end]))
        });
        for Interlock { ends: [first, second], .. } in free.collect::<Vec<_>>() {
            self.unfilter(pair_key(first, second));
        }
    }
}

fn is_deep(pair: &Pair, [first, second]: [&Body; 2]) -> bool {
    let depth = INTERLOCK_DEPTH * first.shape.radius.min(second.shape.radius)
        + POSITION_ROUNDING * (first.pose.position.length() + first.shape.radius);
    let manifolds = pair.contact.iter().flat_map(|contact| &contact.manifolds);
    manifolds.flat_map(|manifold| manifold.points()).any(|point| point.separation < -depth)
}
