//! The runner against a simulation that is stepped by hand. No test depends on how long anything takes.

use glam::Vec3;

use super::*;
use crate::app::test_scene;
use crate::report::Report;

const FALLING_BOXES: &str = "
    [[body]]
    motion = 'static'
    position = [0, -0.5, 0]
    shape.box.size = [20, 1, 20]
    [[body]]
    position = [0, 0.6, 0]
    rotation_deg = [5, 20, 0]
    shape.box.size = [1, 1, 1]
    repeat = { count = [2, 2, 1], spacing = [1.5, 1.3, 1] }";

fn simulation(tables: &str) -> (Arc<Scene>, Simulation) {
    let scene = Arc::new(test_scene(tables));
    (scene.clone(), Simulation::new(&scene, 1, Simd::Scalar).unwrap())
}

fn live(scene: Arc<Scene>, simulation: Simulation) -> Source {
    Source::Live(Live::new(scene, Origin::default(), simulation))
}

fn runner_of(scene: Arc<Scene>, simulation: Simulation) -> Runner {
    Runner::start(live(scene, simulation), (1, Simd::Scalar), None).unwrap()
}

fn start() -> (Runner, Remote) {
    let (scene, simulation) = simulation(FALLING_BOXES);
    let runner = runner_of(scene, simulation);
    let remote = runner.remote();
    (runner, remote)
}

fn hash_after(steps: u64) -> String {
    let mut simulation = simulation(FALLING_BOXES).1;
    for _ in 0..steps {
        simulation.step();
    }
    simulation.state_hash()
}

/// Collects until the status is as wanted, and gives all the news on the way.
fn wait(remote: &Remote, wanted: impl Fn(&Status) -> bool) -> News {
    let (mut all, began) = (remote.collect(), Instant::now());
    while !wanted(&all.status) {
        assert!(began.elapsed() < Duration::from_secs(120), "the runner is stuck at step {}", all.status.frame.step);
        thread::sleep(Duration::from_millis(1));
        let news = remote.collect();
        all.samples.extend(news.samples);
        all.errors.extend(news.errors);
        all.status = news.status;
    }
    all
}

#[test]
fn it_takes_exactly_the_steps_asked_and_delivers_every_time() {
    let (runner, remote) = start();
    remote.send(Request::Advance(150));
    remote.send(Request::Advance(1));
    let news = wait(&remote, |status| status.frame.step >= 151);
    assert!(news.samples.iter().map(|sample| sample.step).eq(1..=151));
    assert_eq!((news.status.previous.step, news.status.blend(news.status.made)), (150, 1.0));

    let (simulation, timings) = runner.finish().run.unwrap();
    assert_eq!(simulation.state_hash(), hash_after(151));
    let report = serde_json::to_value(Report::new(&simulation, &timings)).unwrap();
    assert_eq!(report["step_ms"].as_array().unwrap().len(), 151);
    assert!(remote.collect().ended);
}

#[test]
fn playing_gives_the_same_world_and_is_never_ahead_of_the_clock() {
    let (runner, remote) = start();
    let began = Instant::now();
    remote.send(Request::Speed(0.5));
    remote.send(Request::Pause(false));
    let status = wait(&remote, |status| status.frame.step >= 6).status;
    assert!(status.previous.time <= 0.5 * began.elapsed().as_secs_f64());
    assert!(status.ratio.is_some() && status.interval.as_secs_f64() > 1.99 / 60.0);
    assert!((status.blend(status.made + status.interval / 4) - 0.25).abs() < 1e-3);

    let simulation = runner.finish().run.unwrap().0;
    assert_eq!(simulation.state_hash(), hash_after(simulation.frame().step));
}

#[test]
fn switches_apply_to_the_next_step_and_leave_the_world_as_it_would_be() {
    let (runner, remote) = start();
    remote.send(Request::Advance(20));
    wait(&remote, |status| status.frame.step == 20);
    for request in [Request::Threads(3), Request::Simd(Simd::best()), Request::Advance(20)] {
        remote.send(request);
    }
    let news = wait(&remote, |status| status.frame.step == 40);
    assert!(news.samples.len() == 20 && news.samples.iter().all(|sample| sample.engine == (3, Simd::best())));
    assert_eq!(runner.finish().run.unwrap().0.state_hash(), hash_after(40));
}

#[test]
fn a_switch_that_fails_is_reported_and_the_run_goes_on() {
    let (runner, remote) = start();
    remote.send(Request::Threads(kerf_sim::MAX_THREADS + 1));
    remote.send(Request::Advance(1));
    let news = wait(&remote, |status| status.frame.step == 1);
    assert_eq!((news.errors.len(), news.status.threads), (1, 1));
    runner.finish().run.unwrap();
}

#[test]
fn an_edit_shows_while_paused_and_a_reset_undoes_it() {
    let (runner, remote) = start();
    let body = remote.collect().status.frame.bodies[1].id;
    let remove = || Request::Commands { run: 0, commands: vec![Command::Remove { body }], over: Duration::ZERO };
    remote.send(remove());
    assert_eq!(wait(&remote, |status| status.frame.step == 1).status.frame.bodies.len(), 4);

    remote.send(Request::Reset);
    let status = wait(&remote, |status| status.run == 1).status;
    assert_eq!((status.frame.step, status.frame.bodies.len()), (0, 5));
    // This one was meant for the run before the reset.
    remote.send(remove());
    remote.send(Request::Advance(30));
    assert_eq!(wait(&remote, |status| status.frame.step == 30).samples.len(), 30);
    assert_eq!(runner.finish().run.unwrap().0.state_hash(), hash_after(30));
}

#[test]
fn a_drag_that_arrives_all_at_once_still_pulls() {
    let (scene, simulation) = simulation("world.gravity = [0, 0, 0]\n[[body]]\nshape.sphere.radius = 1");
    let body = simulation.frame().bodies[0].id;
    let runner = runner_of(scene, simulation);
    let commands =
        vec![Command::Grab { body, local_point: Vec3::ZERO }, Command::Drag { target: Vec3::X }, Command::Release];
    runner.remote().send(Request::Pause(false));
    runner.remote().send(Request::Commands { run: 0, commands, over: Duration::ZERO });
    wait(&runner.remote(), |status| status.frame.held.is_none() && status.frame.bodies[0].pose.position.x > 0.0);
    runner.finish().run.unwrap();
}

#[test]
fn another_scene_keeps_the_switches_and_becomes_what_a_reset_returns_to() {
    let (runner, remote) = start();
    let (scene, next) = simulation("[[body]]\nshape.sphere.radius = 1");
    for request in
        [Request::Threads(2), Request::Replace { source: live(scene.clone(), next), is_reload: false }, Request::Reset]
    {
        remote.send(request);
    }
    let status = wait(&remote, |status| status.run == 2).status;
    assert!(Arc::ptr_eq(&status.scene, &scene));
    assert_eq!((status.frame.bodies.len(), status.threads), (1, 2));
    assert_eq!(runner.finish().run.unwrap().0.threads(), 2);
}

#[test]
fn a_touch_acts_in_every_step_until_it_is_lifted() {
    const TANK: &str = "[fluid]\nkind = 'water'\nmin = [0, 0, 0]\nmax = [1, 1, 1]\ncell = 0.125";
    let pour = FluidAction { center: Vec3::new(0.5, 0.7, 0.5), radius: 0.2, velocity: Vec3::NEG_Y, adds: true };
    let (scene, mut by_hand) = simulation(TANK);
    for step in 0..8 {
        if step < 5 {
            by_hand.send(Command::Fluid(pour));
        }
        by_hand.step();
    }

    let runner = runner_of(scene, simulation(TANK).1);
    let (remote, mut touches, mut volumes) = (runner.remote(), Touches::default(), Vec::new());
    for (action, steps, last) in [(Some(pour), 5, 5), (None, 3, 8)] {
        assert!(touches.set(Toucher::Pointer, action) && !touches.set(Toucher::Pointer, action));
        remote.send(Request::Touch(touches));
        remote.send(Request::Advance(steps));
        let news = wait(&remote, |status| status.frame.step >= last);
        volumes.extend(news.samples.iter().map(|sample| sample.fluid_volume));
    }
    assert!(volumes[0] > 0.0 && volumes[4] > volumes[0], "{volumes:?}");
    assert_eq!(runner.finish().run.unwrap().0.state_hash(), by_hand.state_hash());
}

#[test]
fn a_seek_goes_either_way_and_playing_on_from_it_forgets_what_lay_ahead() {
    let (runner, remote) = start();
    remote.send(Request::Advance(100));
    let last = wait(&remote, |status| status.place == 100).status.frame;
    for (seeks, place) in [(1, 30), (2, 0), (3, 100), (4, 40)] {
        remote.send(Request::Seek(place));
        let status = wait(&remote, |status| status.seeks == seeks).status;
        assert_eq!((status.frame.step, status.previous.step, status.span), (place, place, 0..=100));
        assert!(
            place < 100
                || status.frame.bodies.iter().zip(last.bodies.iter()).all(|(again, first)| again.pose == first.pose)
        );
    }
    remote.send(Request::Advance(5));
    assert_eq!(wait(&remote, |status| status.place == 45).status.span, 0..=45);
    remote.send(Request::Seek(10));
    remote.send(Request::Seek(60));
    wait(&remote, |status| status.seeks == 6);

    let (simulation, timings) = runner.finish().run.unwrap();
    assert_eq!((simulation.state_hash(), timings.steps().len()), (hash_after(60), 60));
}

#[test]
fn each_undo_takes_back_one_deed_and_leaves_no_trace_of_it() {
    let (runner, remote) = start();
    for (number, body) in (1..).zip(&remote.collect().status.frame.bodies[1..3]) {
        remote.send(Request::Commands {
            run: 0,
            commands: vec![Command::Remove { body: body.id }],
            over: Duration::ZERO,
        });
        remote.send(Request::Advance(9));
        assert_eq!(wait(&remote, |status| status.place == 10 * number).status.deeds.len() as u64, number);
    }
    for (seeks, place, bodies) in [(1, 10, 4), (2, 0, 5), (3, 0, 5)] {
        remote.send(Request::Undo);
        let status = wait(&remote, |status| status.seeks == seeks).status;
        assert_eq!((status.span, status.frame.bodies.len()), (0..=place, bodies));
    }
    remote.send(Request::Advance(30));
    wait(&remote, |status| status.place == 30);
    assert_eq!(runner.finish().run.unwrap().0.state_hash(), hash_after(30));
}
