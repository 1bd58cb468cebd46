//! A run's metrics and its people's paths, as CSV.

use std::path::{Path, PathBuf};

use kerf_crowd::State;
use kerf_sim::{Frame, Phase, StepTimes};

use crate::Error;
use crate::files::Pending;

/// A file that is written row by row, and appears when it is finished.
pub struct Table {
    path: PathBuf,
    rows: csv::Writer<Pending>,
}

impl Table {
    fn create(path: &Path, heading: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<Self, Error> {
        let mut table = Self { path: path.to_owned(), rows: csv::Writer::from_writer(Pending::create(path)?) };
        table.add(heading).map(|()| table)
    }

    /// `frame` is any of the scene's.
    pub fn of_metrics(path: &Path, frame: &Frame) -> Result<Self, Error> {
        Self::create(path, metrics(frame, &StepTimes::default()).into_iter().map(|(name, _)| name))
    }

    pub fn of_paths(path: &Path) -> Result<Self, Error> {
        Self::create(path, ["step", "time", "crowd", "person", "x", "y", "z", "heading_deg", "speed", "state"])
    }

    pub fn add_metrics(&mut self, frame: &Frame, times: &StepTimes) -> Result<(), Error> {
        self.add(metrics(frame, times).into_iter().map(|(_, value)| value))
    }

    /// A row for everyone who has not left.
    pub fn add_people(&mut self, frame: &Frame) -> Result<(), Error> {
        let Some(people) = &frame.crowd else { return Ok(()) };
        let (figures, moment) = (&people.figures, [frame.step.to_string(), frame.time.to_string()]);
        for crowd in &people.crowds {
            let name = as_text(&crowd.name);
            for (number, person) in
                crowd.people.clone().enumerate().filter(|&(_, person)| figures.states[person] != State::Gone)
            {
                let at = people.position(person);
                let numbers = [at.x, at.y, at.z, figures.headings[person].to_degrees(), figures.speed(person)];
                let who = [name.clone(), number.to_string()];
                self.add(
                    moment
                        .clone()
                        .into_iter()
                        .chain(who)
                        .chain(numbers.map(|number| number.to_string()))
                        .chain([word_for(figures.states[person]).into()]),
                )?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), Error> {
        self.rows.into_inner().map_err(|failed| Error::cannot_write(&self.path, failed.into_error()))?.finish()
    }

    fn add(&mut self, row: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<(), Error> {
        self.rows.write_record(row).map_err(|cause| Error::cannot_write(&self.path, cause.into()))
    }
}

/// A spreadsheet takes a cell that starts with one of these for a formula, quoted or not, unless an apostrophe is first.
/// It also splits a row at a semicolon or a tab in some countries, so the same goes for what follows one.
fn as_text(name: &str) -> String {
    let is_formula =
        |part: &str| part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let guarded = |part: &str| if is_formula(part) { format!("'{part}") } else { part.to_owned() };
    name.split_inclusive([';', '\t', '\r', '\n']).map(guarded).collect()
}

fn word_for(state: State) -> &'static str {
    match state {
        State::Standing => "standing",
        State::Walking => "walking",
        State::Queueing => "queueing",
        State::Fleeing => "fleeing",
        State::Falling => "falling",
        State::Down => "down",
        State::GettingUp => "getting_up",
        State::Gone => "gone",
    }
}

/// Each column's name and value. Every frame of a scene gives the same columns.
fn metrics(frame: &Frame, times: &StepTimes) -> Vec<(String, String)> {
    let mut columns = Vec::new();
    let mut add = |prefix: &str, values: &[(&str, &dyn ToString)]| {
        columns.extend(values.iter().map(|(name, value)| (as_text(&format!("{prefix}{name}")), value.to_string())));
    };
    add("", &[("step", &frame.step), ("time", &frame.time), ("step_ms", &times.step_ms)]);
    Phase::ALL
        .iter()
        .zip(&times.phase_ms)
        .for_each(|(phase, time)| add(&phase.name().to_lowercase(), &[("_ms", time)]));
    let (counts, sawing) = (&frame.counts, &frame.sawing);
    add(
        "",
        &[
            ("bodies", &frame.bodies.len()),
            ("awake", &counts.awake),
            ("asleep", &counts.asleep),
            ("pairs", &counts.pairs),
        ],
    );
    add("", &[("manifolds", &counts.manifolds), ("contact_points", &counts.points), ("joints", &counts.joints)]);
    add(
        "",
        &[
            ("solver_colors", &counts.colors),
            ("fractures", &frame.debris.fractures),
            ("dust_volume", &frame.debris.dust_volume),
        ],
    );
    add(
        "saw_",
        &[
            ("bodies", &sawing.bodies),
            ("triangles", &sawing.touched),
            ("rate", &sawing.rate),
            ("dust", &sawing.sawdust),
            ("partings", &sawing.partings),
        ],
    );
    if let Some(counts) = frame.detection.as_ref().map(|detection| &detection.counts) {
        add(
            "cloth_",
            &[
                ("passes", &counts.passes),
                ("substeps", &counts.substeps),
                ("pairs", &counts.pairs),
                ("contacts", &counts.contacts),
            ],
        );
        add(
            "cloth_",
            &[
                ("searches", &counts.searches),
                ("impacts", &counts.impacts),
                ("zoned", &counts.zoned),
                ("tangled", &counts.tangled),
            ],
        );
    }
    for cloth in &frame.cloths {
        add(
            &format!("cloth:{}:", cloth.info.name),
            &[("triangles", &cloth.topology.triangles.len()), ("pieces", &cloth.topology.pieces)],
        );
    }
    if let Some(tally) = frame.fluid.as_ref().map(|fluid| &fluid.tally) {
        add(
            "fluid_",
            &[("volume", &tally.volume), ("spray", &tally.spray), ("added", &tally.added), ("drained", &tally.drained)],
        );
        add(
            "fluid_",
            &[
                ("leaked", &tally.leaked),
                ("corrected", &tally.corrected),
                ("drift", &tally.drift()),
                ("cells", &tally.cells),
            ],
        );
        add(
            "fluid_",
            &[
                ("particles", &tally.particles),
                ("blocked_faces", &tally.blocked_faces),
                ("speed", &tally.speed),
                ("substeps", &tally.substeps),
            ],
        );
        add(
            "fluid_",
            &[("couple_iterations", &tally.coupling.iterations), ("project_iterations", &tally.projection.iterations)],
        );
    }
    frame.probes.iter().for_each(|probe| add("probe:", &[(&probe.name, &probe.value)]));
    for crowd in frame.crowd.iter().flat_map(|people| &people.crowds) {
        add(
            &format!("crowd:{}:", crowd.name),
            &[("arrived", &crowd.arrived), ("stranded", &crowd.stranded), ("knockdowns", &crowd.knockdowns)],
        );
    }
    columns
}
