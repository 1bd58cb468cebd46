//! The tables of crowds.

use super::{NONE, TIME, key, list, number, table, three};
use crate::keys::Fallback::{Described, Required};
use crate::keys::{Fallback, Kind, Table};
use crate::limits::{MAX_GOALS, MAX_PEOPLE};

const GROUND_POINT: Kind = three(&number(-kerf_crowd::FARTHEST as f64, kerf_crowd::FARTHEST as f64));
const GROUP_SIZE: Kind = Kind::Whole { min: 1, max: 100 };

#[rustfmt::skip]
pub static CROWD: Table = table("[[crowd]]",
    "People with one plan. They walk on static and anchored bodies, round whatever stands in the way.", &[
    key("name", Kind::Name, Described("`crowd`, `crowd-2`, …"), "What reports and warnings call it. No two may share one."),
    key("count", Kind::Whole { min: 0, max: MAX_PEOPLE as i64 }, Fallback::Number(1.0), "How many people."),
    key("start", Kind::Table(&CROWD_REGION), Required, "They start spread over the ground in it."),
    key("places", list(&GROUND_POINT, 0, MAX_PEOPLE), NONE,
        "Where each of them starts instead: one point for each of `count`. A saved state has this."),
    key("goal", Kind::Either(&Kind::Table(&CROWD_REGION), &list(&Kind::Table(&CROWD_REGION), 1, MAX_GOALS)),
        Described("they wander"), "A region, or several. Each walks to the one that is nearest on foot."),
    key("on_arrival", Kind::Choice(&["leave", "stay"]), Fallback::Text("leave"),
        "Whether they vanish at the goal, or gather there."),
    key("queue", Kind::Table(&QUEUE), NONE, "A line to wait in, on the way to the goal."),
    key("wander", Kind::Table(&CROWD_REGION), Described("`start`"), "With no goal: where they stroll and pause."),
    key("start_time", TIME, Fallback::Number(0.0), "When they set off, in seconds. Until then they stand."),
    key("speed", number(0.01, kerf_crowd::TOP_SPEED as f64), Fallback::Number(1.34), "Their mean speed in the open, in m/s."),
    key("speed_spread", number(0.0, 0.5), Fallback::Number(0.1), "How far each one's speed may be from that, as a share."),
    key("group_size", Kind::Either(&GROUP_SIZE, &list(&GROUP_SIZE, 2, 2)), Fallback::Number(1.0),
        "How many walk together, or the fewest and the most."),
    key("character", Kind::Name, Described("the built-in person"), "A skinned glTF or GLB file, relative to this one."),
    key("clips", Kind::Table(&CLIPS), NONE, "The motions to use."),
    key("joints", Kind::Renames, NONE,
        "For rigs with odd names: a joint of a clip's file, and the character's joint that it drives, as in \
         `{ b_12 = \"LeftHand\" }`."),
    key("lab", Kind::Bool, Fallback::Bool(false), "Whether the sandbox opens with its character in the motion lab."),
]);

#[rustfmt::skip]
pub static CROWD_REGION: Table = table("crowd region",
    "A box in world space, which may be flat. It holds those who stand within it and reach its height.", &[
    key("min", GROUND_POINT, Required, "Its least corner."),
    key("max", GROUND_POINT, Required, "Its greatest corner."),
]);

#[rustfmt::skip]
pub static QUEUE: Table = table("queue", "A line in which people are served one at a time.", &[
    key("line", list(&GROUND_POINT, 2, MAX_GOALS), Required,
        "Points on the ground, from the counter back to where people join, with a clear way from each to the next."),
    key("service_time", number(0.0, 1e6), Fallback::Number(2.0), "Seconds at the counter."),
]);

const OWN_CLIP: Fallback = Described("the character's clip of such a name, or else the built-in person's");

#[rustfmt::skip]
pub static CLIPS: Table = table("clips",
    "Each is the name of one of the character's clips, a Biovision `.bvh` file, or `FILE.glb#NAME` for a clip of \
     another character.", &[
    key("idle", Kind::Name, OWN_CLIP, "Standing."),
    key("walk", Kind::Name, OWN_CLIP, "At least one stride."),
    key("run", Kind::Name, OWN_CLIP, "At least one stride."),
    key("get_up", Kind::Name, OWN_CLIP, "From lying on the back to standing. It is played in 3 seconds."),
]);
