//! Checks values on their way in from JavaScript, and hands plain data out.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;
use std::time::Duration;

use move_core::{COORDINATE_MAX, Heading, Instant, Point, UnitId};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

/// Room for `Date.now()`, and still exact in microseconds.
const MILLIS_MAX: f64 = 9e12;

// One string crosses the boundary, where building an object would take a call for each field.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = JSON)]
    fn parse(text: &str) -> JsValue;
    #[wasm_bindgen(js_namespace = JSON, catch)]
    fn stringify(value: &JsValue) -> Result<Option<String>, JsValue>;
}

pub(crate) fn to_js(value: &impl Serialize) -> JsValue {
    parse(&serde_json::to_string(value).expect("plain data has a JSON form"))
}

pub(crate) fn optional_to_js(value: Option<impl Serialize>) -> JsValue {
    value.map_or(JsValue::UNDEFINED, |value| to_js(&value))
}

pub(crate) fn from_js<T: DeserializeOwned>(name: &str, value: &JsValue) -> Result<T, JsError> {
    let text = stringify(value).ok().flatten().ok_or_else(|| JsError::new(&format!("`{name}` is not plain data")))?;
    serde_json::from_str(&text).map_err(|error| {
        let place = format!(" at line {} column {}", error.line(), error.column());
        JsError::new(&format!("`{name}`: {}", error.to_string().trim_end_matches(&place)))
    })
}

/// The default stands in for `undefined` and `null`.
pub(crate) fn optional_from_js<T: DeserializeOwned + Default>(name: &str, value: &JsValue) -> Result<T, JsError> {
    if value.is_undefined() || value.is_null() { Ok(T::default()) } else { from_js(name, value) }
}

fn within(name: &str, value: f64, range: RangeInclusive<f64>) -> Result<f64, JsError> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(JsError::new(&format!("`{name}` is {value}, and must be from {} to {}", range.start(), range.end())))
}

/// Integers come in as doubles, because wasm-bindgen would turn -1 or NaN into a valid one.
pub(crate) fn whole<T: TryFrom<i64>>(name: &str, value: f64) -> Result<T, JsError> {
    let fitted = T::try_from(value as i64).ok().filter(|_| value.fract() == 0.0);
    fitted.ok_or_else(|| {
        JsError::new(&format!("`{name}` is {value}, and must be a whole {}", std::any::type_name::<T>()))
    })
}

pub(crate) fn span(name: &str, millis: f64) -> Result<Duration, JsError> {
    Ok(Duration::from_micros((within(name, millis, 0.0..=MILLIS_MAX)? * 1000.0).round() as u64))
}

pub(crate) fn millis(span: Duration) -> f64 {
    span.as_micros() as f64 / 1000.0
}

pub(crate) fn instant_millis(instant: Instant) -> f64 {
    instant.as_micros() as f64 / 1000.0
}

/// From the `unit` of a pose or an event.
pub(crate) fn unit(name: &str) -> Option<UnitId> {
    let (slot, generation) = name.split_once('v')?;
    Some(UnitId { slot: slot.parse().ok()?, generation: generation.parse().ok()? })
}

fn coordinate(name: &str, value: f64) -> Result<i32, JsError> {
    let limit = f64::from(COORDINATE_MAX);
    within(name, value, -limit..=limit).map(|value| value.round() as i32)
}

pub(crate) fn point(x: f64, z: f64) -> Result<Point, JsError> {
    Ok(Point::new(coordinate("x", x)?, 0, coordinate("z", z)?))
}

/// From an object with `x`, `y` and `z`.
pub(crate) fn place(name: &str, value: &JsValue) -> Result<Point, JsError> {
    #[derive(Deserialize)]
    struct Place {
        x: f64,
        y: f64,
        z: f64,
    }
    let Place { x, y, z } = from_js(name, value)?;
    Ok(Point::new(coordinate("x", x)?, coordinate("y", y)?, coordinate("z", z)?))
}

pub(crate) fn heading(radians: f64) -> Result<Heading, JsError> {
    if !radians.is_finite() {
        return Err(JsError::new(&format!("`heading` is {radians}, and must be finite")));
    }
    Ok(Heading((radians.rem_euclid(TAU) / TAU * 65_536.0).round() as u32 as u16))
}
