//! The loop on the simulation's thread.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use kerf_geometry::Pose;
use kerf_lanes::Simd;
use kerf_record::Moment;
use kerf_sim::{Frame, StepTimes};

use super::pace::Pace;
use super::{Finished, Live, Mailbox, News, Playback, Request, Sample, Source, Status, Touches, Watcher};
use crate::Error;
use crate::app::Failure;
use crate::taping::Taping;

pub struct Worker {
    source: Source,
    /// The last simulation, while a recording plays in its place.
    shelved: Option<Box<Live>>,
    /// As it will next be published.
    status: Status,
    news: Mailbox,
    pace: Pace,
    paused: bool,
    /// Steps still to take although paused.
    steps_owed: u64,
    /// The place that it is on its way to, and how many seeks have been asked for.
    target: Option<u64>,
    seeks_asked: u64,
    speed: f64,
    /// Whether frames carry contacts, nodes and flow.
    extras: [bool; 3],
    touches: Touches,
    head: Option<Pose>,
    watcher: Option<Watcher>,
    /// Or why it has stopped.
    taping: Result<Option<Taping>, Error>,
}

impl Worker {
    pub fn new(source: Source, (threads, simd): (usize, Simd), taping: Option<Taping>) -> Self {
        let status = Status {
            scene: Arc::default(),
            is_reload: false,
            is_playback: false,
            run: 0,
            place: 0,
            span: 0..=0,
            seeks: 0,
            deeds: Arc::default(),
            rewind_bytes: 0,
            taping: None,
            head: None,
            frame: Arc::default(),
            previous: Arc::default(),
            made: Instant::now(),
            interval: Duration::ZERO,
            ratio: None,
            threads,
            simd,
        };
        let news = News { status: status.clone(), samples: Vec::new(), errors: Vec::new(), ended: false };
        let mut worker = Self {
            source,
            shelved: None,
            status,
            news: Mailbox(Arc::new(Mutex::new(news))),
            pace: Pace::starting(Instant::now()),
            paused: true,
            steps_owed: 0,
            target: None,
            seeks_asked: 0,
            speed: 1.0,
            extras: [false; 3],
            touches: Touches::default(),
            head: None,
            watcher: None,
            taping: Ok(taping),
        };
        worker.tape(Live::first_moment);
        worker.read_source();
        worker.status.previous = worker.status.frame.clone();
        worker.publish(None);
        worker
    }

    pub fn mailbox(&self) -> Mailbox {
        self.news.clone()
    }

    /// Serves every waiting request before each step, until told to finish.
    pub fn run(mut self, inbox: &Receiver<Request>) -> Finished {
        loop {
            let request = match self.paused {
                _ if self.target.is_some() || self.steps_owed > 0 => inbox.recv_timeout(Duration::ZERO),
                true => inbox.recv().map_err(RecvTimeoutError::from),
                false => inbox.recv_timeout(self.pace.wait(Instant::now())),
            };
            match (request, self.target) {
                (Ok(Request::Finish) | Err(RecvTimeoutError::Disconnected), _) => return self.finish(),
                (Ok(request), _) => self.serve(request),
                (Err(RecvTimeoutError::Timeout), Some(target)) => self.approach(target),
                (Err(RecvTimeoutError::Timeout), None) => self.step(),
            }
        }
    }

    fn finish(self) -> Finished {
        let live = if let Source::Live(live) = self.source { Some(live) } else { self.shelved };
        Finished {
            run: live.map(|live| live.finish()),
            taped: self.taping.and_then(|taping| taping.map_or(Ok(()), Taping::finish)),
        }
    }

    fn serve(&mut self, request: Request) {
        match (request, &mut self.source) {
            (Request::Pause(paused), _) => {
                (self.paused, self.steps_owed) = (paused, 0);
                self.restart_clock();
            }
            (Request::Advance(steps), _) => {
                (self.paused, self.steps_owed) = (true, self.steps_owed.saturating_add(steps));
                self.restart_clock();
            }
            (Request::Speed(speed), _) => {
                self.speed = speed;
                self.restart_clock();
            }
            (Request::Reset, Source::Live(live)) => {
                live.reset();
                self.arrive();
            }
            (Request::Reset, Source::Playback(_)) => self.target = Some(0),
            (Request::Seek(place), _) => {
                (self.target, self.seeks_asked, self.steps_owed) = (Some(place), self.seeks_asked + 1, 0)
            }
            (Request::Undo, source) => {
                let present = self.target.unwrap_or(self.status.place);
                let earlier = if let Source::Live(live) = source { live.undo_before(present) } else { None };
                (self.target, self.seeks_asked, self.steps_owed) = (earlier.or(self.target), self.seeks_asked + 1, 0);
            }
            (Request::Replace { source, is_reload }, _) => self.replace(source, is_reload),
            // What is half-way to somewhere may be past the end of the timeline.
            (Request::Lend(borrower), _) => {
                while let Some(target) = self.target {
                    self.approach(target);
                }
                let _ = borrower.send(match &self.source {
                    Source::Live(live) => live.footage(),
                    Source::Playback(playback) => playback.footage(),
                });
            }
            (Request::Threads(threads), _) => self.switch_engine(threads, self.status.simd),
            (Request::Simd(simd), _) => self.switch_engine(self.status.threads, simd),
            (Request::Contacts(wanted), _) => self.want_extra(0, wanted),
            (Request::Nodes(wanted), _) => self.want_extra(1, wanted),
            (Request::Flow(wanted), _) => self.want_extra(2, wanted),
            (Request::Touch(touches), _) => self.touches = touches,
            (Request::Head(head), _) => self.head = head,
            (Request::Commands { run, commands, over }, Source::Live(live))
                if run == self.status.run && self.target.is_none() =>
            {
                if live.accept(commands, over, self.paused) && self.paused {
                    self.steps_owed = self.steps_owed.max(1);
                }
            }
            (Request::Watch(watcher), _) => self.watcher = Some(watcher),
            (Request::Commands { .. } | Request::Finish, _) => {}
        }
        self.publish(None);
    }

    fn replace(&mut self, source: Source, is_reload: bool) {
        match (std::mem::replace(&mut self.source, source), &self.source) {
            (Source::Live(old), Source::Playback(_)) => self.shelved = Some(old),
            (_, Source::Live(_)) => self.shelved = None,
            _ => {}
        }
        self.switch_engine(self.status.threads, self.status.simd);
        self.apply_extras();
        self.tape(Live::first_moment);
        self.status.is_reload = is_reload;
        self.arrive();
    }

    fn switch_engine(&mut self, threads: usize, simd: Simd) {
        let Source::Live(live) = &mut self.source else { return };
        let outcomes = [live.simulation.set_threads(threads), live.simulation.set_simd(simd)];
        (self.status.threads, self.status.simd) = (live.simulation.threads(), live.simulation.simd());
        outcomes
            .into_iter()
            .filter_map(Result::err)
            .for_each(|error| self.fail("The switch could not be made", &error));
    }

    fn want_extra(&mut self, which: usize, wanted: bool) {
        self.extras[which] = wanted;
        self.apply_extras();
        if self.target.is_none() {
            self.read_source();
        }
    }

    fn apply_extras(&mut self) {
        if let Source::Live(live) = &mut self.source {
            live.simulation.publish_contacts(self.extras[0]);
            live.simulation.publish_nodes(self.extras[1]);
            live.simulation.publish_flow(self.extras[2]);
        }
    }

    fn restart_clock(&mut self) {
        (self.pace, self.status.ratio) = (Pace::starting(Instant::now()), None);
    }

    fn approach(&mut self, target: u64) {
        match &mut self.source {
            Source::Live(live) if target > live.step_count() && live.step_count() == *live.timeline.span().end() => {
                self.read_source();
                return self.step();
            }
            Source::Live(live) => {
                if !live.approach(target) || target > live.step_count() {
                    return;
                }
            }
            Source::Playback(playback) => {
                let (name, outcome) = (playback.seen.scene.name.clone(), playback.go_to(target));
                self.status.is_reload = name == playback.seen.scene.name;
                outcome.unwrap_or_else(|error| self.fail("The recording cannot be played there", &error));
            }
        }
        self.arrive();
        self.publish(None);
    }

    /// After a jump, from which nothing is blended and no earlier command applies.
    fn arrive(&mut self) {
        (self.target, self.steps_owed) = (None, if self.target.is_some() { self.steps_owed } else { 0 });
        self.restart_clock();
        self.read_source();
        self.status.previous = self.status.frame.clone();
        self.status.run += 1;
    }

    fn step(&mut self) {
        let (began, before, scene) = (Instant::now(), self.status.frame.clone(), self.status.scene.clone());
        self.steps_owed = self.steps_owed.saturating_sub(u64::from(self.target.is_none()));
        let Some(times) = self.advance_source(began) else {
            (self.paused, self.steps_owed) = (true, 0);
            self.restart_clock();
            return self.publish(None);
        };
        self.read_source();
        let (frame, now) = (self.status.frame.clone(), Instant::now());
        self.target.take_if(|target| *target <= self.status.place);
        // A recording has the rewinds and the reloads that were seen.
        if frame.step != before.step + 1 || !Arc::ptr_eq(&scene, &self.status.scene) {
            self.status.is_reload = scene.name == self.status.scene.name;
            (self.status.previous, self.status.run) = (frame.clone(), self.status.run + 1);
            self.restart_clock();
        } else {
            self.watcher.iter_mut().for_each(|watcher| watcher(&before, &frame));
            self.status.previous = before;
        }

        let mut interval = Duration::ZERO;
        if !self.paused {
            let period = Duration::from_secs_f64(1.0 / self.status.scene.world.step_hz / self.speed);
            self.pace.stepped(now, period, frame.time);
            interval = period.max(now - began);
        }
        (self.status.made, self.status.interval, self.status.ratio) = (now, interval, self.pace.ratio());
        self.publish(Some(self.sample(&frame, times)));
    }

    /// `None` at the end of a recording.
    fn advance_source(&mut self, now: Instant) -> Option<StepTimes> {
        match &mut self.source {
            Source::Live(live) => {
                let ((times, commands), head) = (live.step(now, self.touches), self.head);
                self.tape(|live| Moment { commands, times, head, ..Moment::of(&live.simulation, None) });
                Some(times)
            }
            Source::Playback(playback) if playback.moment == playback.last() => None,
            Source::Playback(playback) => {
                let outcome = playback.go_to(playback.moment + 1).map(|()| playback.seen.times);
                outcome.map_err(|error| self.fail("The recording cannot be played further", &error)).ok()
            }
        }
    }

    fn tape(&mut self, moment: impl FnOnce(&Live) -> Moment) {
        if let (Ok(Some(taping)), Source::Live(live)) = (&mut self.taping, &self.source)
            && let Err(error) = taping.record(moment(live))
        {
            self.fail("The recording has stopped", &format!("{error}\nIt still plays up to there."));
            self.taping = Err(error);
        }
    }

    fn sample(&self, frame: &Frame, times: StepTimes) -> Sample {
        let topology_changed = frame.detection.as_ref().is_some_and(|own| own.statistics.topology_changed);
        let fluid_volume = frame.fluid.as_ref().map_or(0.0, |fluid| fluid.tally.volume);
        Sample {
            step: frame.step,
            times,
            engine: (self.status.threads, self.status.simd),
            topology_changed,
            fluid_volume,
        }
    }

    fn read_source(&mut self) {
        let status = &mut self.status;
        status.is_playback = matches!(self.source, Source::Playback(_));
        match &self.source {
            Source::Live(live) => {
                (status.scene, status.frame, status.head) = (live.scene.clone(), live.simulation.frame(), None);
                (status.place, status.span, status.rewind_bytes) =
                    (status.frame.step, live.timeline.span(), live.timeline.bytes());
                if status.deeds.len() != live.timeline.deeds().len()
                    || status.deeds.last() != live.timeline.deeds().last()
                {
                    status.deeds = live.timeline.deeds().into();
                }
            }
            Source::Playback(playback) => {
                let Playback { moment, seen, .. } = &**playback;
                (status.scene, status.frame, status.head) = (seen.scene.clone(), seen.frame.clone(), seen.head);
                (status.place, status.span, status.rewind_bytes, status.deeds) =
                    (*moment, 0..=playback.last(), 0, Arc::default());
            }
        }
    }

    fn publish(&mut self, sample: Option<Sample>) {
        if self.target.is_none() {
            self.status.seeks = self.seeks_asked;
        }
        self.status.taping = self.taping.as_ref().ok().and_then(|taping| Some(taping.as_ref()?.path().to_owned()));
        let mut news = self.news.open();
        if news.status.run != self.status.run {
            news.samples.clear();
        }
        news.samples.extend(sample);
        news.status = self.status.clone();
    }

    fn fail(&self, heading: &'static str, detail: &dyn std::fmt::Display) {
        self.news.open().errors.push(Failure { heading, detail: detail.to_string() });
    }
}
