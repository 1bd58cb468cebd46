//! What water has and smoke does not: markers, spray, and accounts of its volume.

mod bands;
mod census;
mod ledger;
mod markers;
mod ride;
mod spray;
mod strays;

use glam::Vec3A;
use kerf_lanes::Lanes;

use crate::advect::{Advection, Carrier};
use crate::fields::Fields;
use crate::grid::Links;
use crate::level::{Mending, gradient, redistance};
use crate::picture::Droplet;
use crate::settings::Settings;
use crate::shells::END;
use crate::source::{Effect, Spout};
use crate::tally::Accounts;
use crate::tuning::{BAND, CALM, CALM_TRAVEL, REDISTANCINGS};
use ledger::Ledger;
use markers::Markers;
use spray::Spray;
use strays::Stray;

#[derive(Clone)]
pub struct Water {
    pub markers: Markers,
    pub spray: Spray,
    ledger: Ledger,
    /// How far the fastest water has gone since the last redistancing.
    unmended: f32,
}

impl Water {
    /// Makes a distance of what the fills have left.
    pub fn new<L: Lanes>(fields: &mut Fields, settings: &Settings, droplets: &[Droplet]) -> Self {
        mend::<L>(fields, &mut Vec::new(), 3 * BAND as usize, Mending::Exact);
        let mut markers = Markers::new(settings, &fields.grid);
        markers.seed::<L>(fields);
        let ledger = Ledger::new::<L>(fields, settings.volume_correction);
        let (grid, mut spray) = (&fields.grid, Spray::new(&fields.grid, settings));
        spray.drops.extend(droplets.iter().map(|drop| spray::Drop {
            place: grid.place(drop.position),
            velocity: grid.rate(drop.velocity),
            volume: drop.volume / grid.cell_volume() as f32,
            bed: None,
        }));
        Self { markers, spray, ledger, unmended: 0.0 }
    }

    /// In the level set.
    pub fn volume(&self) -> f64 {
        self.ledger.volume()
    }

    /// The part of advection that needs the fields as they were.
    pub fn carry<L: Lanes>(&mut self, carrier: Carrier, advection: &Advection, accounts: &mut Accounts) -> Vec<Stray> {
        let Carrier { fields, dt, .. } = carrier;
        for (way, _) in fields.open_sides() {
            for cell in fields.side(way) {
                let outflow = fields.amount(cell) * carrier.transport.at_cell(cell).dot(way.vector()).max(0.0) * dt;
                accounts.drained += f64::from(self.ledger.withdraw(fields.grid.coordinates(cell), outflow));
            }
        }
        self.markers.advance::<L>(carrier, (&advection.values, &advection.moves), self.ledger.shift)
    }

    /// The rest, once the fields are those of the end of the sub-step. `travel` is that of the fastest water.
    pub fn settle<L: Lanes>(
        &mut self,
        fields: &mut Fields,
        (strays, Advection { traces, values: spare, .. }): (&[Stray], &mut Advection),
        spouts: &[Spout],
        [dt, travel]: [f32; 2],
        accounts: &mut Accounts,
    ) {
        let (Self { markers, spray, ledger, unmended }, grid) = (self, fields.grid.clone());
        strays::correct(fields, strays);
        let is_calm = travel / dt < CALM * fields.gravity.length().sqrt();
        *unmended += travel;
        if !is_calm || !fields.sweep.is_still || *unmended > CALM_TRAVEL {
            let mending = if is_calm { Mending::Gentle } else { Mending::Rescaling };
            mend::<L>(fields, spare, REDISTANCINGS, mending);
            *unmended = 0.0;
        }

        let mut deposits = spray.fly(fields, spouts, dt, accounts);
        for (&Stray { marker, origin, velocity }, has_escaped) in
            strays.iter().zip(strays::have_escaped(fields, strays))
        {
            if !has_escaped {
                markers.add(&grid, marker);
            } else if marker.radius() < 0.0 && spray.room() > 0 {
                spray.add(marker.place(), velocity, ledger.withdraw_near(fields, grid.inward(origin), markers.share()));
            }
        }
        for (place, volume) in ledger.follow::<L>(fields, traces, dt, &std::mem::take(&mut deposits), accounts) {
            spray.add(place, fields.velocity(grid.finest(grid.nearest(place))), volume);
        }
        ledger.repay::<L>(fields, accounts);

        let mut has_changed = spray.pool(fields, &mut deposits);
        for spout in spouts.iter().filter(|spout| spout.effect != Effect::Stirs) {
            spout.fill(fields, |cell, gain| {
                if gain > 0.0 {
                    deposits.push((cell, gain));
                    accounts.added += f64::from(gain);
                } else {
                    accounts.drained += f64::from(ledger.withdraw(grid.coordinates(cell), -gain));
                }
            });
            markers.clear(fields, spout);
            has_changed = true;
        }
        if has_changed {
            ledger.recount::<L>(fields, &deposits);
            *unmended = f32::INFINITY;
        }
        markers.keep_up::<L>(fields, travel * if has_changed { 2.0 } else { 1.0 });
    }
}

/// Redistances it. An open side is a surface too, where water reaches it, and air comes in from there.
fn mend<L: Lanes>(fields: &mut Fields, spare: &mut Vec<f32>, sweeps: usize, mending: Mending) {
    let at_sides = fields.open_sides().flat_map(|(way, _)| fields.side(way)).filter(|&cell| fields.is_wet(cell));
    let at_sides: Vec<(usize, f32)> = at_sides.map(|cell| (cell, fields.values[cell].max(-0.5))).collect();
    let hold = |values: &mut [f32]| at_sides.iter().for_each(|&(cell, least)| values[cell] = values[cell].max(least));
    for sweep in 0..sweeps {
        hold(&mut fields.values);
        let mending = if mending == Mending::Rescaling && sweep > 0 { Mending::Gentle } else { mending };
        redistance::<L>(&fields.grid, &fields.walls.links, [&mut fields.values, spare], mending);
    }
    hold(&mut fields.values);
}

/// The level set at any place in the box, with the walls at the end of the sub-step. `None` in a solid.
#[inline]
pub fn distance_at(
    Fields { grid, sweep, .. }: &Fields,
    (values, links): (&[f32], &[Links]),
    place: Vec3A,
) -> Option<f32> {
    if sweep.is_touched(place) {
        return Some(sweep.sight(place, END, links)?.distance(values, links));
    }
    // The slope carries on past the outermost centres, so that a film on the floor has a thickness.
    let (outward, distance) = (place - grid.inward(place), grid.linear(values, place));
    let slope = || gradient(grid, values, links, grid.fine(grid.nearest(place))).clamp(Vec3A::NEG_ONE, Vec3A::ONE);
    Some(if outward == Vec3A::ZERO { distance } else { distance + slope().dot(outward) })
}
