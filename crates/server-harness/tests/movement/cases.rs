use std::time::Duration;

use serde_json::Value;
use server_harness::script::Script;

#[track_caller]
fn assert_close(want: &Value, got: &Value, tolerance: f64, place: &str) {
    match (want, got) {
        (Value::Object(want), _) => want.iter().for_each(|(key, want)| {
            let tolerance = if key == "refused" {
                0.0
            } else if key.ends_with("_ms") {
                0.1
            } else {
                tolerance
            };
            assert_close(want, &got[key], tolerance, &format!("{place}.{key}"));
        }),
        (Value::Array(want), Value::Array(got)) if want.len() == got.len() => {
            want.iter().zip(got).for_each(|(want, got)| assert_close(want, got, tolerance, place));
        }
        _ => {
            let is_close =
                want.as_f64().zip(got.as_f64()).map_or(want == got, |(want, got)| (want - got).abs() <= tolerance);
            assert!(is_close, "{place}: want {want}, got {got}");
        }
    }
}

#[test]
fn every_case_matches_the_model_at_any_tick() {
    let lines: Vec<_> = include_str!("motion.jsonl").lines().collect();
    assert!(lines.len() > 100);
    for line in lines {
        let (case, script): (Value, _) = (serde_json::from_str(line).unwrap(), Script::parse(line.as_bytes()).unwrap());
        let [trace, others @ ..] =
            [50_000, 6944, 1 << 40].map(|tick| script.run(Duration::from_micros(tick)).unwrap().to_string());
        let name = case["name"].as_str().unwrap();
        assert_close(
            &case["expect"],
            &serde_json::from_str(&trace).unwrap(),
            case["tolerance"].as_f64().unwrap_or(0.05),
            name,
        );
        assert_eq!(others, [trace.clone(), trace], "{name}");
    }
}

#[test]
fn a_bad_script_gets_an_error_that_names_the_cause() {
    let error = |steps: &str| {
        let line = format!(r#"{{"unit":{{"at":[0,0,0]}},"script":[{steps}],"samples_ms":[9]}}"#);
        format!(
            "{:#}",
            Script::parse(line.as_bytes()).and_then(|script| script.run(Duration::from_millis(1))).unwrap_err()
        )
    };
    assert!(error(r#"{"ms":0,"do":"fly"}"#).contains("unknown variant `fly`"));
    assert_eq!(error(r#"{"ms":0,"do":{"root":{"for_ms":-1}}}"#), "step 0: a duration of -1 ms is negative");
    assert_eq!(error(r#"{"ms":5,"do":"stop"},{"ms":0,"do":"stop"}"#), "the steps are not in time order");
}
