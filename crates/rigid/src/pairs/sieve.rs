//! The first test of every pair, in lanes. It rules out most of a heap's pairs without a look at their bodies.

use glam::Vec3;
use kerf_lanes::{Kernel, Lanes, MAX_WIDTH, Mask, Vectors};

use super::{Outlook, Pair};
use crate::proxy::Proxy;
use crate::tolerance::CONTACT_MARGIN;

/// A direction along which two bodies were apart. It shows that they still are, until their moves along it and their
/// turning have used up the gap.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Gap {
    /// In the world, from the first to the second. Zero if there is none.
    pub axis: Vec3,
    /// How far apart their centres must be along it, less what both had swung by then.
    needed: f32,
}

impl Gap {
    pub const NONE: Self = Self { axis: Vec3::ZERO, needed: f32::MAX };

    pub fn new(axis: Vec3, separation: f32, [first, second]: [&Proxy; 2]) -> Self {
        let (distance, swung) = (axis.dot(second.position - first.position), first.swung + second.swung);
        Self { axis, needed: distance - separation - swung + 4.0 * f32::EPSILON * (swung + distance.abs()) }
    }
}

/// Lists the places of the pairs that have a contact, or may get one in this step.
pub struct Sieve<'a> {
    pub pairs: &'a [Pair],
    pub outlook: &'a Outlook<'a>,
    pub places: &'a mut Vec<u32>,
}

impl Kernel for Sieve<'_> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self { pairs, outlook, places } = self;
        places.clear();
        places.resize(pairs.len() + MAX_WIDTH, 0);
        let mut count = 0;
        L::enable(
            #[inline(always)]
            || {
                for (group, start) in pairs.chunks(L::WIDTH).zip((0..).step_by(L::WIDTH)) {
                    let kept = may_touch::<L>(group, outlook);
                    // With no branch, since which pairs are kept follows no pattern.
                    for (lane, place) in (0..L::WIDTH).zip(start..) {
                        places[count] = place;
                        count += kept as usize >> lane & 1;
                    }
                }
            },
        );
        places.truncate(count);
    }
}

/// A bit for each of up to `L::WIDTH` pairs.
#[inline(always)]
fn may_touch<L: Lanes>(pairs: &[Pair], &Outlook { proxies, dt, fall, .. }: &Outlook) -> u32 {
    let (mut gaps, mut ends, mut touching) = ([&pairs[0].gap; MAX_WIDTH], [[&proxies[0]; MAX_WIDTH]; 2], 0);
    for lane in 0..L::WIDTH {
        let pair = &pairs[lane.min(pairs.len() - 1)];
        gaps[lane] = &pair.gap;
        (ends[0][lane], ends[1][lane]) = (&proxies[pair.first as usize], &proxies[pair.second as usize]);
        touching |= u32::from(pair.contact.is_some()) << lane;
    }
    let (axis, needed) = Vectors::split(L::gather(|lane| gaps[lane].axis.extend(gaps[lane].needed).to_array()));
    let (first, second) = (Side::<L>::gather(&ends[0]), Side::<L>::gather(&ends[1]));
    let (offset, travel) = (second.position - first.position, (second.velocity - first.velocity) * L::splat(dt));
    let margin = L::splat(CONTACT_MARGIN) * first.radius.lesser(second.radius) + L::splat(fall);

    let along = axis.dot(offset) + axis.dot(travel).lesser(L::zero());
    let has_gap = needed.below(along - margin - (first.will_have_swung + second.will_have_swung));

    let when = -offset.dot(travel) / travel.dot(travel).greater(L::splat(f32::MIN_POSITIVE));
    let nearest = offset + travel * when.greater(L::zero()).lesser(L::splat(1.0));
    let reach = first.radius + second.radius + margin;
    let is_far = (reach * reach).below(nearest.dot(nearest));
    (touching | !(has_gap | is_far).bits()) & ((1 << pairs.len()) - 1)
}

struct Side<L> {
    position: Vectors<L>,
    will_have_swung: L,
    velocity: Vectors<L>,
    radius: L,
}

impl<L: Lanes> Side<L> {
    #[inline(always)]
    fn gather(lanes: &[&Proxy; MAX_WIDTH]) -> Self {
        let (position, will_have_swung) =
            Vectors::split(L::gather(|lane| lanes[lane].position.extend(lanes[lane].will_have_swung).to_array()));
        let (velocity, radius) =
            Vectors::split(L::gather(|lane| lanes[lane].velocity.extend(lanes[lane].radius).to_array()));
        Self { position, will_have_swung, velocity, radius }
    }
}
