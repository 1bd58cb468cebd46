//! Runs one engine on one scene in a child process, and asks the system what that process used.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::Path;
use std::process::{self, Command, Stdio};
use std::time::Instant;
use std::{env, mem};

use crate::outcome::{EndState, Outcome};
use crate::workload::Benchmark;
use crate::{Engine, Result, distance};

/// Bytes in the unit that `ru_maxrss` counts in.
const RESIDENT_UNIT: f64 = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };

#[derive(Clone, Copy)]
pub struct Run {
    pub engine: Engine,
    /// Of the steps alone.
    pub seconds: f64,
    /// Processor time over wall time, for the whole process. It shows whether the threads were really used.
    pub cores: f64,
    /// The peak, for the whole process.
    pub megabytes: f64,
    /// Between the cores just afterwards, in nanoseconds, if it had several threads.
    pub distance: Option<f64>,
    pub state: EndState,
}

pub fn run(engine: Engine, benchmark: Benchmark, threads: u32, kerf: &Path) -> Result<Run> {
    let harness = env::current_exe()?;
    let file = harness.with_file_name(format!("outcome-{}.json", process::id()));
    let mut command = Command::new(if engine == Engine::Kerf { kerf } else { &harness });
    if engine == Engine::Kerf {
        command.arg("run").arg(benchmark.file()?).args(["--steps", &benchmark.steps().to_string(), "--report"]);
    } else {
        let name = format!("{engine:?}").to_lowercase();
        command.arg("--kerf").arg(kerf).args(["--engine", &name, "--scene", benchmark.name(), "--outcome"]);
    }
    // With stderr on a terminal, Kerf alone would be drawing a progress bar.
    command.arg(&file).args(["--threads", &threads.to_string()]).stdout(Stdio::null()).stderr(Stdio::piped());

    let start = Instant::now();
    let usage = finish(&mut command).map_err(|error| format!("{engine:?} failed: {error}"))?;
    let wall = start.elapsed().as_secs_f64();
    let distance = if threads > 1 { distance::nanoseconds() } else { None };
    let outcome: Outcome = serde_json::from_reader(BufReader::new(File::open(&file)?))?;
    fs::remove_file(&file)?;

    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 * 1e-6;
    Ok(Run {
        engine,
        seconds: outcome.step_ms.iter().sum::<f64>() / 1000.0,
        cores: (seconds(usage.ru_utime) + seconds(usage.ru_stime)) / wall,
        megabytes: usage.ru_maxrss as f64 * RESIDENT_UNIT / 1e6,
        distance,
        state: outcome.end_state(),
    })
}

/// Runs the command to its end, and gives what it used.
fn finish(command: &mut Command) -> io::Result<libc::rusage> {
    let mut child = command.spawn()?;
    if let Some(messages) = &mut child.stderr {
        io::copy(messages, &mut io::stderr())?;
    }
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, the pointers outlive the call, and nothing else waits for this child.
    let (waited, usage) = unsafe {
        let mut usage = mem::zeroed();
        (libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage), usage)
    };
    match (waited, status) {
        (-1, _) => Err(io::Error::last_os_error()),
        (_, 0) => Ok(usage),
        _ => Err(io::Error::other(format!("it ended with wait status {status}"))),
    }
}

/// The run of middle time, with the memory of the hungriest.
pub fn median(mut runs: Vec<Run>) -> Run {
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let (below, above) = (runs[(runs.len() - 1) / 2], runs[runs.len() / 2]);
    let megabytes = runs.iter().map(|run| run.megabytes).fold(0.0, f64::max);
    Run { seconds: 0.5 * (below.seconds + above.seconds), megabytes, ..above }
}
