//! action-system as JavaScript sees it.

use std::time::Duration;

use action_system::{ActionData, Curve, EventKind, Node, Runner};
use wasm_bindgen::prelude::*;

use crate::convert::{from_js, millis, optional_from_js, span, to_js, whole};

const SAMPLES_MAX: u32 = 65_536;

/// One action that plays on one node. However time is cut into steps, the node is the same at the same instant.
#[wasm_bindgen]
pub struct Animation {
    runner: Runner<Node>,
    nodes: [Node; 1],
    duration: Option<Duration>,
}

#[wasm_bindgen]
impl Animation {
    /// Starts an action. Throws if it is malformed, with the place of the fault.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Action")] action: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<ActionNode>")] node: JsValue,
    ) -> Result<Animation, JsError> {
        let action = from_js::<ActionData>("action", &action)?.build()?;
        let nodes = [optional_from_js("node", &node)?];
        let mut animation = Self { runner: Runner::new(), nodes, duration: action.duration() };
        animation.runner.run(0, action)?;
        Ok(animation)
    }

    /// Plays on to this time since the start, and returns the signals on the way. An earlier time does nothing.
    #[wasm_bindgen(js_name = advanceTo, unchecked_return_type = "number[]")]
    pub fn advance_to(&mut self, #[wasm_bindgen(js_name = elapsedMs)] elapsed_ms: f64) -> Result<JsValue, JsError> {
        self.runner.advance(span("elapsedMs", elapsed_ms)?.saturating_sub(self.runner.now()), &mut self.nodes)?;
        let signals = self.runner.events().iter().filter_map(|event| match event.kind {
            EventKind::Signal(id) => Some(id),
            _ => None,
        });
        Ok(to_js(&signals.collect::<Vec<_>>()))
    }

    /// The node as it is now.
    #[wasm_bindgen(unchecked_return_type = "ActionNode")]
    pub fn node(&self) -> JsValue {
        to_js(&self.nodes[0])
    }

    /// How long the action lasts, if that is known beforehand.
    #[wasm_bindgen(getter, js_name = durationMs)]
    pub fn duration_ms(&self) -> Option<f64> {
        self.duration.map(millis)
    }
}

/// One of Cocos Creator's named easings, for `tween`.
#[wasm_bindgen(skip_typescript)]
pub struct Easing(Curve);

#[wasm_bindgen]
impl Easing {
    /// Throws if Creator has none of this name.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str) -> Result<Easing, JsError> {
        Curve::from_creator_name(name).map(Self).ok_or_else(|| JsError::new(&format!("no easing is named `{name}`")))
    }

    /// Its progress at a share of the time.
    pub fn at(&self, share: f64) -> f64 {
        self.0.at(share)
    }
}

/// A curve's progress at evenly spaced times from 0 to 1, both included. Throws unless `count` is from 2 to 65,536.
#[wasm_bindgen(js_name = sampleCurve)]
pub fn sample_curve(
    #[wasm_bindgen(unchecked_param_type = "Curve")] curve: JsValue,
    count: f64,
) -> Result<Vec<f64>, JsError> {
    let (curve, count): (Curve, u32) = (from_js("curve", &curve)?, whole("count", count)?);
    if !(2..=SAMPLES_MAX).contains(&count) {
        return Err(JsError::new(&format!("`count` is {count}, and must be from 2 to {SAMPLES_MAX}")));
    }
    Ok((0..count).map(|index| curve.at(f64::from(index) / f64::from(count - 1))).collect())
}
