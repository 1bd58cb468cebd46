//! Joins neighbouring hulls, the pair that adds least volume first, for as long as reach and excess allow.

use super::body::Body;
use super::envelope::Envelope;
use crate::tolerances::{HULL_EXCESS, MERGE_NEIGHBOURS};

pub fn merge(envelopes: Vec<Envelope>, body: &Body) -> Vec<Envelope> {
    let mut spare_volume = (HULL_EXCESS - body.excess(&envelopes)).max(0.0) * body.volume;
    // Joining the halves of a box adds nothing but rounding, and is worth it even with no volume to spare.
    let rounding = body.on_cut / body.size * body.volume;
    let (mut slots, mut offers) = (Vec::new(), Vec::new());
    for envelope in envelopes {
        add(envelope, &mut slots, &mut offers, body);
    }
    while let Some(cheapest) = (0..offers.len()).min_by(|&a, &b| offers[a].volume.total_cmp(&offers[b].volume)) {
        let Offer { volume, pair } = offers.swap_remove(cheapest);
        if volume > spare_volume.max(rounding) {
            break;
        }
        let [Some(first), Some(second)] = pair.map(|slot| slots[slot].as_ref()) else { continue };
        let fits =
            |both: &Envelope| volume.abs() <= rounding || body.reach(both, body.allowed_reach) <= body.allowed_reach;
        if let Some(mut both) = first.round_both(second).filter(fits) {
            both.inherit(pair.map(|slot| slots[slot].take().expect("it was there just now")));
            offers.retain(|offer| offer.pair.iter().all(|slot| !pair.contains(slot)));
            spare_volume -= volume;
            add(both, &mut slots, &mut offers, body);
        }
    }
    slots.into_iter().flatten().collect()
}

/// Two hulls that might become one, and the volume that this would add.
struct Offer {
    volume: f64,
    pair: [usize; 2],
}

fn add(envelope: Envelope, slots: &mut Vec<Option<Envelope>>, offers: &mut Vec<Offer>, body: &Body) {
    let near = envelope.bounds.expanded(body.allowed_reach as f32);
    let others = slots.iter().enumerate().filter_map(|(slot, other)| Some((slot, other.as_ref()?)));
    let mut neighbours: Vec<_> = others.filter(|(_, other)| near.overlaps(&other.bounds)).collect();
    neighbours.sort_by_key(|(_, other)| near.center().distance(other.bounds.center()).to_bits());
    for (slot, other) in neighbours.into_iter().take(MERGE_NEIGHBOURS) {
        if let Some(both) = envelope.round_both(other) {
            offers.push(Offer { volume: both.volume - envelope.volume - other.volume, pair: [slot, slots.len()] });
        }
    }
    slots.push(Some(envelope));
}
