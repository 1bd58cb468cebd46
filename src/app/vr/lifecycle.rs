//! The OpenXR session: starting it, stopping and starting again, and pausing while the wearer is elsewhere.

use std::time::Duration;

use bevy::prelude::*;
use bevy_mod_openxr::poll_events::{OxrEventHandlerExt, OxrEventIn};
use bevy_mod_openxr::resources::{OxrInstance, OxrSystemId};
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_xr::session::{
    XrCreateSessionMessage, XrPreDestroySession, XrRequestExitMessage, XrSessionCreated, XrState,
};
use kerf_sim::Side;
use openxr::{Event, FormFactor, SessionState};

use super::Journal;
use super::bindings::{PROFILES, Profile};
use super::devices::{Actions, Devices};
use crate::app::Stage;
use crate::app::launch::Progress;
use crate::app::session::Session;
use crate::app::view::Readiness;

const TOGGLE_KEY: KeyCode = KeyCode::F9;

/// How often to look for a headset that has been lost.
const RETRY: Duration = Duration::from_secs(1);

const SESSION_REFUSED: &str = "the OpenXR runtime could not start a session. Check that the headset is ready and that \
                               its play area is set up; RUST_LOG=error shows the runtime's reason";

/// The state of the connection to the headset.
#[derive(Resource)]
pub struct Link {
    pub headset: String,
    /// None between sessions.
    state: Option<SessionState>,
    /// Whether the user wants to be in the headset.
    pub is_wanted: bool,
    /// The kind of controller in each hand.
    pub profiles: [Option<&'static Profile>; 2],
}

impl Link {
    /// Whether the wearer sees the scene and the controllers are ours.
    pub fn is_focused(&self) -> bool {
        self.state == Some(SessionState::FOCUSED)
    }

    pub fn describe(&self) -> &'static str {
        match self.state {
            Some(SessionState::FOCUSED) => "in use",
            Some(SessionState::VISIBLE) => "dashboard open",
            Some(_) => "waiting for the wearer",
            None if self.is_wanted => "starting",
            None => "stopped",
        }
    }
}

pub fn add(app: &mut App, instance: &OxrInstance) -> openxr::Result<()> {
    let (actions, runtime) = (Actions::new(instance)?, instance.properties()?);
    let headset = instance.system_properties(**app.world().resource::<OxrSystemId>())?.system_name;
    let mut journal = app.world().resource::<Journal>().open();
    journal.runtime = format!("{} {}", runtime.runtime_name, runtime.runtime_version);
    journal.headset.clone_from(&headset);
    for profile in &PROFILES {
        match actions.suggest(profile) {
            Ok(()) => journal.profiles.push(profile.path),
            Err(code) => eprintln!("warning: the OpenXR runtime refused the bindings for {}: {code}", profile.path),
        }
    }
    drop(journal);

    app.world().resource::<Progress>().expect_failure(Some(SESSION_REFUSED));
    app.insert_resource(actions)
        .insert_resource(Link { headset, state: None, is_wanted: true, profiles: [None; 2] })
        .add_oxr_event_handler(follow_events)
        .add_systems(XrSessionCreated, attach)
        .add_systems(XrPreDestroySession, detach)
        .add_systems(Update, (toggle_by_key, start_or_stop, pause_while_away).chain().in_set(Stage::Input));
    Ok(())
}

fn attach(
    mut commands: Commands,
    session: Res<OxrSession>,
    actions: Res<Actions>,
    journal: Res<Journal>,
    progress: Res<Progress>,
) {
    match Devices::attach(&session, &actions) {
        Ok(devices) => {
            progress.expect_failure(None);
            journal.open().sessions += 1;
            commands.insert_resource(devices);
        }
        Err(code) => drop(commands.write_message(progress.fail(format!("{SESSION_REFUSED} ({code:?})")))),
    }
}

fn detach(mut commands: Commands, mut link: ResMut<Link>) {
    commands.remove_resource::<Devices>();
    (link.state, link.profiles) = (None, [None; 2]);
}

fn follow_events(
    event: OxrEventIn,
    mut link: ResMut<Link>,
    devices: Option<Res<Devices>>,
    progress: Res<Progress>,
    mut exit: MessageWriter<AppExit>,
) {
    match *event {
        Event::SessionStateChanged(change) => {
            link.state = Some(change.state());
            // Unless we asked for it, this is the user's "Exit game", and the runtime waits for the process to end.
            if change.state() == SessionState::EXITING && link.is_wanted {
                exit.write(AppExit::Success);
            }
        }
        Event::InteractionProfileChanged(_) => link.profiles = Side::BOTH.map(|side| devices.as_ref()?.profile(side)),
        Event::InstanceLossPending(_) => drop(exit.write(progress.fail("the OpenXR runtime is shutting down".into()))),
        _ => {}
    }
}

fn toggle_by_key(keys: Res<ButtonInput<KeyCode>>, mut link: ResMut<Link>) {
    if keys.just_pressed(TOGGLE_KEY) && link.can_toggle() {
        link.is_wanted ^= true;
    }
}

impl Link {
    /// Only a running session can be asked to end, and one that has been asked must finish first.
    pub fn can_toggle(&self) -> bool {
        let running = [SessionState::SYNCHRONIZED, SessionState::VISIBLE, SessionState::FOCUSED];
        self.state.is_none_or(|state| self.is_wanted && running.contains(&state))
    }
}

/// The XR plugin starts the first session itself. This ends one on request, and starts the later ones.
fn start_or_stop(
    mut commands: Commands,
    (link, state, instance): (Res<Link>, Res<XrState>, Res<OxrInstance>),
    (journal, progress, time): (Res<Journal>, Res<Progress>, Res<Time<Real>>),
    session: Option<Res<OxrSession>>,
    mut has_asked_to_end: Local<bool>,
    mut next_try: Local<Option<Duration>>,
) {
    if session.is_some() {
        *next_try = None;
        if !link.is_wanted && *state == XrState::Running && !std::mem::replace(&mut *has_asked_to_end, true) {
            commands.write_message(XrRequestExitMessage);
        }
        return;
    }
    *has_asked_to_end = false;
    // The first wait also lets the renderer give up the last session.
    let due = *next_try.get_or_insert(time.elapsed() + RETRY);
    if link.is_wanted && journal.open().sessions > 0 && time.elapsed() >= due {
        *next_try = None;
        if let Ok(system) = instance.system(FormFactor::HEAD_MOUNTED_DISPLAY) {
            progress.expect_failure(Some(SESSION_REFUSED));
            commands.insert_resource(OxrSystemId(system));
            commands.write_message(XrCreateSessionMessage);
        }
    }
}

fn pause_while_away(
    link: Res<Link>,
    readiness: Res<Readiness>,
    mut session: ResMut<Session>,
    mut away: Local<Absence>,
) {
    // Like the window's clock, this one waits for the first whole picture.
    let is_present = link.is_focused() && (readiness.is_drawn() || away.was_present == Some(true));
    if let Some(paused) = away.update(is_present, session.paused()) {
        session.set_paused(paused);
    }
}

/// Pauses when the wearer leaves, and plays again on their return unless the pause was the user's own.
#[derive(Default)]
struct Absence {
    was_present: Option<bool>,
    has_paused: bool,
}

impl Absence {
    /// What to set the pause to, if anything.
    fn update(&mut self, is_present: bool, is_paused: bool) -> Option<bool> {
        self.has_paused &= is_paused;
        if self.was_present.replace(is_present) == Some(is_present) {
            None
        } else if is_present {
            std::mem::take(&mut self.has_paused).then_some(false)
        } else {
            self.has_paused = !is_paused;
            self.has_paused.then_some(true)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dashboard_pauses_and_closing_it_plays_again() {
        let mut absence = Absence::default();
        let frames = [(false, false), (false, true), (true, true), (true, false), (false, false), (true, true)];
        let changes = frames.map(|(is_present, is_paused)| absence.update(is_present, is_paused));
        assert_eq!(changes, [Some(true), None, Some(false), None, Some(true), Some(false)]);
    }

    #[test]
    fn the_users_own_pause_outlasts_the_dashboard() {
        let mut absence = Absence::default();
        assert_eq!([true, false, true].map(|is_present| absence.update(is_present, true)), [None; 3]);

        // Played and paused again from the desktop while the headset was off.
        assert_eq!(absence.update(false, false), Some(true));
        let frames = [(false, false), (false, true), (true, true)];
        assert_eq!(frames.map(|(is_present, is_paused)| absence.update(is_present, is_paused)), [None; 3]);
    }
}
