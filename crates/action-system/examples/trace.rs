//! Plays actions from a file and prints the node at given times: `trace FILE [--step-us N]`.
//!
//! Each line of the file is a case: `{"name": …, "node": {…}, "actions": […], "times": [seconds, …]}`.

use std::error::Error;
use std::process::ExitCode;
use std::time::Duration;

use action_system::{ActionData, Node, Runner};
use serde::{Deserialize, Serialize};

const USAGE: &str = "usage: trace FILE [--step-us N], where N is at least 1";
const FRAMES_PER_SAMPLE_MAX: u128 = 100_000_000;

#[derive(Deserialize)]
struct Case {
    name: String,
    #[serde(default)]
    node: Node,
    actions: Vec<ActionData>,
    times: Vec<f64>,
}

#[derive(Serialize)]
struct Trace {
    name: String,
    samples: Vec<Node>,
}

fn play(line: &str, step: Duration) -> Result<String, Box<dyn Error>> {
    let case: Case = serde_json::from_str(line)?;
    let (mut runner, mut nodes, mut samples) = (Runner::new(), [case.node], Vec::new());
    for (index, action) in case.actions.iter().enumerate() {
        runner.run(0, action.build().map_err(|error| format!("actions[{index}].{error}"))?)?;
    }
    runner.advance(Duration::ZERO, &mut nodes)?;
    for seconds in case.times {
        let time = Duration::from_micros((seconds * 1e6).round() as u64);
        if seconds < 0.0 || time < runner.now() {
            return Err(format!("times must ascend from 0, but {seconds} does not").into());
        }
        if (time - runner.now()).as_micros() / step.as_micros() > FRAMES_PER_SAMPLE_MAX || seconds > 1e9 {
            return Err(format!("time {seconds} is too far ahead").into());
        }
        while runner.now() < time {
            runner.advance(step.min(time - runner.now()), &mut nodes)?;
        }
        samples.push(nodes[0]);
    }
    Ok(serde_json::to_string(&Trace { name: case.name, samples })?)
}

fn trace() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (file, step_us) = match arguments.as_slice() {
        [file] => (file, 16_667),
        [file, flag, step] if flag == "--step-us" => (file, step.parse().ok().filter(|step| *step > 0).ok_or(USAGE)?),
        _ => return Err(USAGE.into()),
    };
    let text = std::fs::read_to_string(file).map_err(|error| format!("{file}: {error}"))?;
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let trace = play(line, Duration::from_micros(step_us)).map_err(|error| format!("{file}:{number}: {error}"))?;
        println!("{trace}");
    }
    Ok(())
}

fn main() -> ExitCode {
    trace().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
