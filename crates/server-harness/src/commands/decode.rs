//! `decode`: move requests from hex to JSON.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use move_net::{Fault, RequestDecoder, WireRequest};
use serde_json::{Value, json};

use crate::input;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// One bare `MoveRequest` in hex on each line, or `-` for standard input.
    file: PathBuf,
    /// Refuse a path of over 96 values instead of cutting it.
    #[arg(long)]
    strict: bool,
    /// Also read Surefoot's fields 1701 to 1707, as `serve` does. Without it, only fields 1 to 13 count.
    #[arg(long)]
    extensions: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let mut decoder = RequestDecoder::default();
    (decoder.strict, decoder.extensions) = (args.strict, args.extensions);

    let mut out = BufWriter::new(io::stdout().lock());
    input::for_each_line(&args.file, |number, line| {
        let answer = from_hex(line)
            .map_err(|message| (Fault::Malformed, message))
            .and_then(|bytes| decoder.decode(&bytes).map_err(|error| (error.fault(), error.to_string())));
        let json = match answer {
            Ok(wire) => fields(&wire),
            Err((fault, message)) => json!({ "error": fault.name(), "message": format!("line {number}: {message}") }),
        };
        Ok(writeln!(out, "{json}")?)
    })?;
    Ok(out.flush()?)
}

/// Spaces are ignored.
fn from_hex(line: &[u8]) -> Result<Vec<u8>, String> {
    let digits = (1..).zip(line).filter(|(_, letter)| !letter.is_ascii_whitespace()).map(|(column, &letter)| {
        char::from(letter).to_digit(16).ok_or_else(|| format!("column {column} is not a hex digit"))
    });
    match digits.collect::<Result<Vec<_>, _>>()?.as_chunks() {
        (pairs, []) => Ok(pairs.iter().map(|[high, low]| (high << 4 | low) as u8).collect()),
        _ => Err("the count of hex digits is odd".to_owned()),
    }
}

/// The fields that were present, under their `.proto` names.
fn fields(wire: &WireRequest) -> Value {
    let request = &wire.request;
    let flag = |field, value: bool| wire.has_field(field).then_some(value);
    let jump = request.jump.map(|jump| {
        let ([x, y, z], duration_ms) = (jump.to, jump.duration.as_millis());
        json!({ "to_x": x, "to_y": y, "to_z": z, "duration_ms": duration_ms, "height": jump.height })
    });
    let mut json = json!({
        "index": request.role.number(),
        "now_x": request.position[0],
        "now_y": request.position[1],
        "now_z": request.position[2],
        "values": request.path.as_flattened(),
        "near_block": flag(6, request.near_block),
        "move_attitude": request.gait.attitude.map(|attitude| attitude.number()),
        "move_state": request.gait.state.map(|state| state.number()),
        "move_speed_type": request.gait.speed_type.map(|speed_type| speed_type.number()),
        "need_acc": flag(10, request.accelerate),
        "speed_change": flag(11, request.acknowledge),
        "pass_through_param": request.pass_through,
        "jump_resume_speed": request.resume_speed,
        "revision": request.revision,
        "progress": request.progress.then_some(true),
        "brake": request.brake.then_some(true),
        "facing": request.facing.map(|heading| heading.0),
        "jump": jump,
        "seen_ms": request.seen.map(|seen| seen.as_micros() / 1000),
        "echo": request.is_echo.then_some(true),
        "truncated": wire.truncated,
    });
    if let Value::Object(fields) = &mut json {
        fields.retain(|_, value| !value.is_null());
    }
    json
}
