//! Plots speed per frame for a walk that speeds up, cruises over three stretches and brakes, at an uneven frame rate.
//!
//! `cargo run -p action-system --example walk > docs/actions-walk.svg`

use std::error::Error;
use std::fmt::Write;
use std::time::Duration;

use action_system::{Action, Curve, Node, Runner, Select, move_by, perform_with_delay, secs, sequence};

const SPEED: f32 = 100.0;
const LEGS: usize = 5;
const FRAMES_MS: [u64; 11] = [16, 17, 33, 9, 48, 16, 24, 71, 12, 17, 38];

struct Frame {
    start: f32,
    end: f32,
    speed: f32,
}

/// Each leg takes a second.
fn leg(index: usize) -> Action {
    match index {
        0 => move_by(secs(1), [SPEED / 2.0, 0.0]).ease(Curve::QuadIn),
        1..4 => move_by(secs(1), [SPEED, 0.0]),
        _ => move_by(secs(1), [SPEED / 2.0, 0.0]).ease(Curve::QuadOut),
    }
}

/// A leg, beside a timer whose callback starts the next. In Cocos each such hand-over loses part of a frame.
fn handing_over(index: usize) -> Action {
    leg(index).with(perform_with_delay(secs(1), move |context| {
        if index + 1 < LEGS {
            context.run(context.target_id(), handing_over(index + 1)).expect("the leg is valid");
        }
    }))
}

fn measure(walk: Action) -> Result<Vec<Frame>, Box<dyn Error>> {
    let (mut runner, mut nodes, mut frames) = (Runner::new(), [Node::default()], Vec::new());
    runner.run(0, walk)?;
    for length in FRAMES_MS.map(Duration::from_millis).into_iter().cycle() {
        let (start, from) = (runner.now().as_secs_f32(), nodes[0].position[0]);
        runner.advance(length, &mut nodes)?;
        let speed = (nodes[0].position[0] - from) / length.as_secs_f32();
        frames.push(Frame { start, end: runner.now().as_secs_f32(), speed });
        if runner.count(Select::All) == 0 {
            break;
        }
    }
    Ok(frames)
}

fn plot(chained: &[Frame], called: &[Frame]) -> Result<String, std::fmt::Error> {
    let (x, y) = (|seconds: f32| 56.0 + seconds * 128.0, |speed: f32| 250.0 - speed * 2.0);
    let mut svg = String::from(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 300" font-family="sans-serif" font-size="13">
<rect width="720" height="300" fill="#fff"/>
<text x="56" y="26" font-size="15">Speed in each frame (units per second), with frames of 9 to 71 ms</text>
<text x="376" y="290" text-anchor="middle">seconds; one action hands over to the next at each whole second</text>
<path d="M192 186h28" stroke="#1f6feb" stroke-width="2"/><text x="228" y="190">sequence</text>
<circle cx="206" cy="210" r="2.2" fill="#d9480f"/><text x="228" y="214">perform_with_delay</text>
"##,
    );
    for second in 0..=LEGS {
        let x = x(second as f32);
        writeln!(
            svg,
            r##"<path d="M{x} 40V250" stroke="#ddd"/><text x="{x}" y="268" text-anchor="middle">{second}</text>"##
        )?;
    }
    for speed in [0.0, SPEED / 2.0, SPEED] {
        let y = y(speed);
        writeln!(
            svg,
            r##"<path d="M56 {y}H696" stroke="#ddd"/><text x="48" y="{y}" dy="4" text-anchor="end">{speed}</text>"##
        )?;
    }
    let point = |frame: &Frame| format!("{:.1} {:.1}", x(frame.start.midpoint(frame.end)), y(frame.speed));
    let line = chained.iter().map(point).collect::<Vec<_>>().join("L");
    writeln!(svg, r##"<path d="M{line}" fill="none" stroke="#1f6feb" stroke-width="2"/>"##)?;
    let dots: String = called.iter().map(|frame| format!("M{}h0", point(frame))).collect();
    writeln!(svg, r##"<path d="{dots}" stroke="#d9480f" stroke-width="4.4" stroke-linecap="round"/>"##)?;
    Ok(svg + "</svg>")
}

fn main() -> Result<(), Box<dyn Error>> {
    let (chained, called) = (measure(sequence((0..LEGS).map(leg)))?, measure(handing_over(0))?);
    for (name, frames) in [("sequence", &chained), ("perform_with_delay", &called)] {
        let cruising = frames.iter().filter(|frame| frame.start >= 1.0 && frame.end <= 4.0);
        let slowest = cruising.map(|frame| frame.speed).fold(f32::INFINITY, f32::min);
        eprintln!("{name}: the slowest cruising frame goes at {slowest:.2} of {SPEED}");
        assert!((slowest - SPEED).abs() < 0.01, "the speed dips");
    }
    println!("{}", plot(&chained, &called)?);
    Ok(())
}
