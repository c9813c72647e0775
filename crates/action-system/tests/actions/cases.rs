//! `cases.jsonl` was recorded from cocos2d-x 4.0. Cases with a `calculated` field say where that is wrong, and hold
//! values that were calculated instead.

use std::time::Duration;

use action_system::{ActionData, Node, Runner};
use serde_json::{Value, from_value, to_value};

fn is_close(want: &Value, got: &Value, tolerance: f64) -> bool {
    match (want, got) {
        (Value::Array(want), Value::Array(got)) => want.iter().zip(got).all(|(a, b)| is_close(a, b, tolerance)),
        (Value::Number(want), Value::Number(got)) => {
            (want.as_f64().unwrap() - got.as_f64().unwrap()).abs() <= tolerance
        }
        _ => want == got,
    }
}

fn check(case: &Value, step: Duration) {
    let (mut runner, mut nodes) = (Runner::new(), [from_value::<Node>(case["node"].clone()).unwrap()]);
    for action in from_value::<Vec<ActionData>>(case["actions"].clone()).unwrap() {
        assert_eq!(from_value::<ActionData>(to_value(&action).unwrap()).unwrap(), action);
        runner.run(0, action.build().unwrap()).unwrap();
    }
    for (time, expected) in case["times"].as_array().unwrap().iter().zip(case["expect"].as_array().unwrap()) {
        let time = Duration::from_millis((time.as_f64().unwrap() * 1e3).round() as u64);
        while runner.now() < time {
            runner.advance(step.min(time - runner.now()), &mut nodes).unwrap();
        }
        let node = to_value(nodes[0]).unwrap();
        for (key, want) in expected.as_object().unwrap() {
            let tolerance = if key == "opacity" || key == "color" { 1.0 } else { 0.02 };
            let (name, got) = (&case["name"], &node[key]);
            assert!(is_close(want, got, tolerance), "{name}, step {step:?}, {key} at {time:?}: want {want}, got {got}");
        }
    }
}

#[test]
fn every_cocos_case_holds_at_every_step() {
    let cases: Vec<Value> = include_str!("cases.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(cases.len(), 137);
    for case in &cases {
        for step in [1000, 6944, 250_000, 1_000_000_000] {
            check(case, Duration::from_micros(step));
        }
    }
}

#[test]
fn bad_data_is_refused_with_its_place() {
    let refusal = |json: &str| match serde_json::from_str::<ActionData>(json) {
        Ok(data) => data.build().unwrap_err().to_string(),
        Err(error) => error.to_string(),
    };
    let nested = |depth| format!("{}\"show\"{}", "{\"reverse\":".repeat(depth), "}".repeat(depth));
    for (json, want) in [
        (r#"{"spawn":["show",{"repeat":{"times":2,"action":{"delay":-1}}}]}"#, "spawn[1].repeat.delay: a duration"),
        (r#"{"move_by":{"duration":1,"delta":[1e300,0]}}"#, "move_by: delta must be finite"),
        (r#"{"reverse":{"fade_to":{"duration":1,"to":3}}}"#, "reverse.fade_to: this cannot be reversed"),
        (r#"{"fade_in":{"duration":1,"speed":2}}"#, "unknown field `speed`"),
        (r#"{"ease":{"curve":"custom","action":"show"}}"#, "unknown variant `custom`"),
        (&nested(60), "nested more than 48 deep"),
        (&nested(100_000), "recursion limit"),
    ] {
        assert!(refusal(json).contains(want), "want {want}, got {}", refusal(json));
    }
}
