//! What a crowd is asked to do, and how it has got on.

use glam::{Vec3, Vec3Swizzles};
use kerf_geometry::Aabb;

use crate::error::{Error, require};
use crate::queue::Line;
use crate::region;
use crate::route::RouteId;
use crate::tuning::{MOST_PEOPLE, NEAR_ENOUGH, TOP_SPEED};

/// What people do at their goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnArrival {
    /// They vanish.
    Leave,
    /// They spread out in it, and gather round it once it is full.
    Stay,
}

/// A line in which people wait to be served, one at a time.
#[derive(Clone, Debug, PartialEq)]
pub struct Queue {
    /// Two or more points on the ground, from the counter back to where people join, with a clear way from each to the
    /// next. Those for whom it has no room wait round its end.
    pub line: Vec<Vec3>,
    /// In seconds at the counter.
    pub service_time: f32,
}

/// What a crowd does.
#[derive(Clone, Debug, PartialEq)]
pub enum Plan {
    /// Each walks to whichever goal is nearest on foot.
    Go {
        /// At least one.
        goals: Vec<Aabb>,
        /// One to go through first.
        queue: Option<Queue>,
        /// What they do there.
        on_arrival: OnArrival,
    },
    /// Each strolls and pauses in this region, and walks back if outside it.
    Wander(Aabb),
}

/// A crowd to add. A region holds someone if their centre is within it in plan, and some of them is as high as it.
#[derive(Clone, Debug, PartialEq)]
pub struct CrowdDefinition {
    /// How many people.
    pub count: usize,
    /// They are spread over the ground in it.
    pub start: Aabb,
    /// If it has one for each of them, they start on the ground nearest to these instead.
    pub places: Vec<Vec3>,
    /// What they do.
    pub plan: Plan,
    /// In the world's seconds. Until then they stand.
    pub start_time: f64,
    /// The mean walking speed in the open, in m/s.
    pub speed: f32,
    /// Speeds are spread evenly within this share of it, up to 0.5.
    pub speed_spread: f32,
    /// The fewest and the most who walk together. The last group may be smaller.
    pub group_size: [usize; 2],
    /// For places, speeds, looks and whims.
    pub seed: u64,
}

impl CrowdDefinition {
    /// People who set off at once, each alone, at about 1.34 m/s.
    pub fn new(count: usize, start: Aabb, plan: Plan) -> Self {
        let (places, group_size) = (Vec::new(), [1, 1]);
        Self { count, start, places, plan, start_time: 0.0, speed: 1.34, speed_spread: 0.1, group_size, seed: 0 }
    }

    /// Returns the box round every place that it names.
    pub(crate) fn check(&self, others: usize) -> Result<Aabb, Error> {
        require(self.count <= MOST_PEOPLE - others, "count", "at most two million, over all crowds")?;
        require(self.start_time.is_finite(), "start_time", "finite")?;
        require(self.speed > 0.0 && self.speed <= TOP_SPEED, "speed", "more than 0 and at most 6 m/s")?;
        require((0.0..=0.5).contains(&self.speed_spread), "speed_spread", "from 0 to 0.5")?;
        require((1..=self.group_size[1]).contains(&self.group_size[0]), "group_size", "at least 1, the fewest first")?;
        require([0, self.count].contains(&self.places.len()), "places", "one point for each of `count`")?;
        let mut regions = vec![(self.start, "start")];
        regions.extend(self.places.iter().map(|&place| (region::at_point(place), "places")));
        match &self.plan {
            Plan::Wander(region) => regions.push((*region, "wander")),
            Plan::Go { goals, queue, .. } => {
                require(!goals.is_empty(), "goal", "at least one region")?;
                regions.extend(goals.iter().map(|&goal| (goal, "goal")));
                if let Some(Queue { line, service_time }) = queue {
                    regions.extend(line.iter().map(|&point| (region::at_point(point), "line")));
                    let is_spread = line.windows(2).all(|leg| leg[0].xz().distance(leg[1].xz()) >= NEAR_ENOUGH);
                    require(
                        line.len() >= 2 && is_spread,
                        "line",
                        "two or more points, each 0.15 m or more from the last",
                    )?;
                    require(service_time.is_finite() && *service_time >= 0.0, "service_time", "0 or more")?;
                }
            }
        }
        regions
            .iter()
            .try_fold(Aabb::EMPTY, |all, (region, name)| region::check(region, name).map(|()| all.union(region)))
    }
}

/// A crowd in a world.
#[derive(Clone)]
pub struct Crowd {
    /// Its people, who keep their numbers for good.
    pub people: std::ops::Range<usize>,
    /// In the world's seconds, in order: one for each who has reached a goal of the plan.
    pub arrival_times: Vec<f64>,
    /// How many now have no way to where they are going, and stand until one opens.
    pub stranded: usize,
    pub(crate) start_time: f64,
    pub(crate) plan: Plan,
    /// To the goals, or to the region to wander in.
    pub(crate) route: RouteId,
    pub(crate) line: Option<Line>,
}
