//! Plays what the simulation's steps make heard. Cues go from its thread to the device, so they wait for no drawn frame.

use bevy::prelude::*;
use kerf_geometry::Pose;
use kerf_sound::{Speaker, cues};

use super::Stage;
use super::session::Session;
use super::settings::Settings;
use super::view::Orbit;

/// The output, or why there is none.
#[derive(Resource)]
pub struct Sound(pub Result<Speaker, String>);

/// Where the listener is, if not at the window's camera.
#[derive(Resource, Default)]
pub struct Ears(pub Option<Pose>);

pub fn add(app: &mut App, is_wanted: bool) {
    let speaker = if is_wanted { Speaker::open() } else { Err("Sound is not in use.".into()) };
    if let Ok(speaker) = speaker.clone() {
        let play = move |before: &_, after: &_| cues(before, after).into_iter().for_each(|cue| speaker.play(cue));
        app.world().resource::<Session>().watch_steps(Box::new(play));
    }
    app.insert_resource(Sound(speaker)).init_resource::<Ears>().add_systems(Update, listen.after(Stage::Draw));
}

fn listen(sound: Res<Sound>, ears: Res<Ears>, orbit: Res<Orbit>, settings: Res<Settings>) {
    if let Ok(speaker) = &sound.0 {
        speaker.listen(ears.0.unwrap_or(Pose::new(orbit.eye(), orbit.rotation())), f32::from(!settings.muted));
    }
}
