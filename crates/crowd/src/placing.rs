//! Where a crowd's people start: at random, clear of walls and of each other, with companions side by side.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use kerf_geometry::{Aabb, Random};

use crate::ground::{Ground, cell_at, round_down, span};
use crate::outline::clearance;
use crate::person::{Person, direction_of};
use crate::tuning::*;
use crate::{Error, region};

/// Returns the feet of each group's members. Groups near each other are near in the list, which helps the caches.
pub fn place(
    ground: &Ground,
    start: &Aabb,
    sizes: &[usize],
    others: &[Person],
    random: &mut Random,
) -> Result<Vec<Vec<Vec3>>, Error> {
    let count: usize = sizes.iter().sum();
    let area = ground.roomy_in(region::widened(start)).count() as f32 * CELL * CELL;
    if area == 0.0 && count > 0 {
        return Err(Error::NoGround);
    }
    let mut site = Site { ground, start, taken: BTreeMap::new() };
    let is_near = |other: &&Person| {
        other.is_present() && start.expanded(STATURE + NEIGHBOUR_CELL).contains(&region::at_point(other.position))
    };
    others.iter().filter(is_near).for_each(|other| site.take(other.position));
    let spacing = (PLACING_SPACING * (area / count as f32).sqrt()).clamp(SHOULDERS, NEIGHBOUR_CELL);
    let mut groups = match site.clone().scatter(sizes, spacing, random) {
        Some(groups) => groups,
        None => site.line_up(sizes, (area / count as f32).sqrt(), random)?,
    };
    groups.sort_by_key(|group| round_down(group[0].zx() / PLACING_BAND).to_array());
    Ok(groups)
}

/// The same for people whose places are given. One who cannot stand there takes the nearest open ground.
pub fn set_down(ground: &Ground, places: &[Vec3], sizes: &[usize]) -> Result<Vec<Vec<Vec3>>, Error> {
    let feet_near = |wanted: &Vec3| {
        let above = |place: Vec2| {
            let open = ground.column(cell_at(place)).filter(|spot| spot.is_open());
            open.map(move |spot| Vec3::new(place.x, spot.height_at(place), place.y))
        };
        let nearest = |a: &Vec3, b: &Vec3| a.distance(*wanted).total_cmp(&b.distance(*wanted));
        let reach = IVec2::splat((SETTING_DOWN_REACH / CELL) as i32);
        let around = span(-reach, reach).flat_map(|step| above(wanted.xz() + CELL * step.as_vec2()));
        let found = above(wanted.xz()).min_by(nearest).filter(|feet| feet.distance(*wanted) < CELL);
        found
            .or_else(|| around.min_by(nearest))
            .ok_or(Error::Invalid { name: "places", expected: "on or near the ground" })
    };
    let mut feet = places.iter().map(feet_near);
    sizes.iter().map(|&size| feet.by_ref().take(size).collect()).collect()
}

#[derive(Clone)]
struct Site<'a> {
    ground: &'a Ground,
    start: &'a Aabb,
    taken: BTreeMap<[i32; 2], Vec<Vec3>>,
}

impl Site<'_> {
    fn take(&mut self, feet: Vec3) {
        self.taken.entry(round_down(feet.xz() / NEIGHBOUR_CELL).to_array()).or_default().push(feet);
    }

    /// The places to stand above this point, one for each storey.
    fn vacancies(&self, place: Vec2, spacing: f32) -> impl Iterator<Item = Vec3> {
        let fits = self.ground.column(cell_at(place)).filter(move |spot| {
            spot.is_open()
                && region::holds(self.start, place, spot.node.height)
                && clearance(spot.walls(), place, WALL_BERTH) >= WALL_CLEARANCE
        });
        fits.map(move |spot| Vec3::new(place.x, spot.height_at(place), place.y)).filter(move |feet| {
            let cells =
                span(round_down((place - spacing) / NEIGHBOUR_CELL), round_down((place + spacing) / NEIGHBOUR_CELL));
            let mut near = cells.filter_map(|cell| self.taken.get(&cell.to_array())).flatten();
            near.all(|other| other.xz().distance(place) >= spacing || (other.y - feet.y).abs() >= STATURE)
        })
    }

    fn scatter(mut self, sizes: &[usize], spacing: f32, random: &mut Random) -> Option<Vec<Vec<Vec3>>> {
        let mut place_group = |&size: &usize| {
            let mut members: Vec<Vec3> = Vec::new();
            for _ in 0..size {
                let feet = (0..PLACING_TRIES).find_map(|attempt| self.throw(&members, attempt, spacing, random))?;
                self.take(feet);
                members.push(feet);
            }
            Some(members)
        };
        sizes.iter().map(&mut place_group).collect()
    }

    /// Later attempts settle for less room, and for a place farther from the companions.
    fn throw(&self, companions: &[Vec3], attempt: usize, spacing: f32, random: &mut Random) -> Option<Vec3> {
        let lateness = attempt as f32 / PLACING_TRIES as f32;
        if companions.is_empty() {
            let place = region::any_place(self.start, random);
            let storeys: Vec<Vec3> = self.vacancies(place, (spacing * (1.0 - lateness)).max(SHOULDERS)).collect();
            return storeys.get(random.below(storeys.len())).copied();
        }
        let beside = companions[random.below(companions.len())];
        let way = direction_of(random.range(0.0, std::f32::consts::TAU));
        let place = beside.xz() + way * (COMPANION_SPACING + lateness * COMPANION_SLACK);
        let mut vacancies = self.vacancies(place, (spacing.min(PASSING_DISTANCE) * (1.0 - lateness)).max(SHOULDERS));
        vacancies.find(|feet| (feet.y - beside.y).abs() < STATURE && self.ground.is_clear(beside.xz(), beside.y, place))
    }

    /// Staggered rows hold nearly twice as many as places chosen at random. This takes the widest that hold everyone.
    fn line_up(&self, sizes: &[usize], mut spacing: f32, random: &mut Random) -> Result<Vec<Vec<Vec3>>, Error> {
        let count: usize = sizes.iter().sum();
        loop {
            spacing = spacing.max(SHOULDERS + SLOP);
            let pitch = spacing * Vec2::new(1.0, 0.75_f32.sqrt());
            let point = |at: IVec2| self.start.min.xz() + pitch * (at.as_vec2() + Vec2::X * (0.5 * (at.y % 2) as f32));
            let points = span(IVec2::ZERO, (self.start.size().xz() / pitch).as_ivec2()).map(point);
            let places: Vec<Vec3> = points.flat_map(|place| self.vacancies(place, SHOULDERS)).collect();
            if places.len() >= count {
                let (mut left, mut wanted) = (places.len(), count);
                let mut chosen = places.into_iter().filter(|_| {
                    let is_chosen = random.below(left) < wanted;
                    (left, wanted) = (left - 1, wanted - usize::from(is_chosen));
                    is_chosen
                });
                return Ok(sizes.iter().map(|&size| chosen.by_ref().take(size).collect()).collect());
            }
            if spacing <= SHOULDERS + SLOP {
                return Err(Error::NoRoom(places.len()));
            }
            spacing *= PLACING_SHRINK;
        }
    }
}
