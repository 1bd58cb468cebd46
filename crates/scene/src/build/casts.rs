//! The keys of a `[[crowd]]` that choose its character and clips.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use kerf_formats::{excerpt, is_mesh_name};
use kerf_motion::{Capture, Cast, Character, Choices, Clip, person, retarget};

use crate::diagnostics::{Diagnostics, Place};
use crate::files::{Files, resolve};
use crate::motion_file::{read_character_file, read_mocap_file};
use crate::text::{Fields, Node};
use crate::written::file_named;

const ROLES: [&str; 4] = ["idle", "walk", "run", "get_up"];

/// Where a clip comes from.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Own(String),
    Mocap(PathBuf),
    /// Another character's file, and the clip's name in it.
    Borrowed(PathBuf, Option<String>),
}

type Recipe = (Option<PathBuf>, [Option<Origin>; 4], Vec<(String, String)>);

/// Each is made once, however many crowds share it. `None` stands for one whose error has been reported.
#[derive(Default)]
pub(super) struct Casts(BTreeMap<Recipe, Option<Arc<Cast>>>);

impl Casts {
    pub(super) fn get(&mut self, crowd: Fields, files: &mut Files, diagnostics: &mut Diagnostics) -> Option<Arc<Cast>> {
        let path = match crowd.given("character") {
            Some(given) => Some(resolve(given.text()?, given.place, diagnostics)?),
            None => None,
        };
        let mut origins: [Option<(Origin, Place)>; 4] = Default::default();
        for (origin, role) in origins.iter_mut().zip(ROLES) {
            if let Some(given) = crowd.table("clips").and_then(|clips| clips.given(role)) {
                *origin = Some((origin_of(given, diagnostics)?, given.place));
            }
        }
        let pairs = crowd.given("joints").and_then(Node::entries).into_iter().flatten();
        let map: Vec<(String, String)> =
            pairs.map(|(from, to)| Some((from.clone(), to.text()?.to_owned()))).collect::<Option<_>>()?;
        if !map.is_empty() && origins.iter().flatten().all(|(origin, _)| matches!(origin, Origin::Own(_))) {
            diagnostics.warn(crowd.place("joints"), "`joints` does nothing, since no clip comes from a file");
        }
        if path.is_none() && origins.iter().all(Option::is_none) {
            return Some(Cast::built_in());
        }
        let recipe = (path.clone(), origins.clone().map(|origin| Some(origin?.0)), map.clone());
        let make = || {
            let place = crowd.place("character");
            let character = match &path {
                Some(path) => Some(read_character_file(path, Some(place), files, diagnostics)?),
                None => None,
            };
            let target = character.as_ref().unwrap_or_else(|| person::character());
            let clips = origins.map(|origin| origin.map(|origin| read_clip(origin, target, &map, files, diagnostics)));
            if clips.iter().any(|clip| matches!(clip, Some(None))) {
                return None;
            }
            let [idle, walk, run, get_up] = clips.map(Option::flatten);
            let place = crowd.given("clips").map_or(place, |clips| clips.place);
            let cast = Cast::new(character, Choices { idle, walk, run, get_up });
            cast.map(Arc::new).map_err(|error| _ = diagnostics.error(place, error.to_string())).ok()
        };
        self.0.entry(recipe).or_insert_with(make).clone()
    }
}

fn origin_of(given: &Node, diagnostics: &mut Diagnostics) -> Option<Origin> {
    let text = given.text()?;
    let Some(file) = file_named(["clips", ""], text) else { return Some(Origin::Own(text.to_owned())) };
    let (path, clip) = (resolve(file, given.place, diagnostics)?, text[file.len()..].strip_prefix('#'));
    Some(if is_mesh_name(file) { Origin::Borrowed(path, clip.map(str::to_owned)) } else { Origin::Mocap(path) })
}

/// On the skeleton of `target`.
fn read_clip(
    (origin, place): (Origin, Place),
    target: &Character,
    map: &[(String, String)],
    files: &mut Files,
    diagnostics: &mut Diagnostics,
) -> Option<Clip> {
    // Several clips share one map, and each takes the names that it has.
    let moved = |skeleton: &kerf_motion::Skeleton, clip: &Clip| {
        let is_known = |(from, _): &&(String, String)| skeleton.find(from).is_some();
        let own: Vec<_> = map.iter().filter(is_known).cloned().collect();
        let unknown = map.iter().filter(|pair| !is_known(pair));
        let warn = |(from, _): &(String, String)| format!("{}: it has no joint `{}` to map", clip.name, excerpt(from));
        (retarget(skeleton, clip, target, &own), unknown.map(warn).collect())
    };
    let (clip, warnings): (_, Vec<String>) = match origin {
        Origin::Own(name) => (target.clip(&name).cloned(), Vec::new()),
        Origin::Mocap(path) => {
            let capture =
                Capture::new(&path.display().to_string(), &read_mocap_file(&path, Some(place), files, diagnostics)?);
            moved(&capture.skeleton, &capture.clip)
        }
        Origin::Borrowed(path, name) => {
            let lender = read_character_file(&path, Some(place), files, diagnostics)?;
            let lent = |clip: &Clip| {
                let mut clip = clip.clone();
                clip.name = format!("{}#{}", lender.name, clip.name);
                moved(&lender.skeleton, &clip)
            };
            match (name, &lender.clips[..]) {
                (None, [only]) => lent(only),
                (None, clips) => {
                    let message = format!("{}: it has {} clips, and none is chosen", lender.name, clips.len());
                    diagnostics.error(place, message).help("add `#` and the clip's name; `kerf inspect` lists them");
                    return None;
                }
                (Some(name), _) => lender.clip(&name).map_or_else(|error| (Err(error), Vec::new()), lent),
            }
        }
    };
    match clip {
        Ok(clip) => {
            warnings.into_iter().for_each(|warning| diagnostics.warn(place, warning));
            Some(clip)
        }
        Err(error) => {
            diagnostics.error(place, error.to_string()).help = warnings.into_iter().next();
            None
        }
    }
}
