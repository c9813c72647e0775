//! Reads what criterion has measured.

use std::fs;
use std::path::Path;

use anyhow::Context;
use serde_json::Value;

/// The nanoseconds of one function of a group. It is the median, since another process only ever adds time.
pub(super) fn median(group: &Path, function: &str) -> anyhow::Result<f64> {
    let file = group.join(function).join("new/estimates.json");
    let text = fs::read_to_string(&file).with_context(|| format!("the benchmark left no {}", file.display()))?;
    let nanos = serde_json::from_str::<Value>(&text)?["median"]["point_estimate"].as_f64();
    nanos.with_context(|| format!("{} has no median", file.display()))
}
