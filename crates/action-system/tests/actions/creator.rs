//! Cocos Creator's named easings, against their formulas in the textbook form that it uses.

use std::f64::consts::{FRAC_PI_2, TAU};

use action_system::*;

use super::Stage;

fn bounce(k: f64) -> f64 {
    let arcs = [(1.0, 0.0, 0.0), (2.0, 1.5, 0.75), (2.5, 2.25, 0.9375), (9.0, 2.625, 0.984375)];
    let (_, centre, floor) = arcs.into_iter().find(|arc| k < arc.0 / 2.75).unwrap();
    7.5625 * (k - centre / 2.75).powi(2) + floor
}

fn ease_in(family: &str, overshoot: f64, k: f64) -> f64 {
    match family {
        _ if k == 0.0 || k == 1.0 => k,
        "quad" => k.powi(2),
        "cubic" => k.powi(3),
        "quart" => k.powi(4),
        "quint" => k.powi(5),
        "sine" => 1.0 - (k * FRAC_PI_2).cos(),
        "expo" => 1024_f64.powf(k - 1.0),
        "circ" => 1.0 - (1.0 - k * k).sqrt(),
        "elastic" => -(1024_f64.powf(k - 1.0) * ((k - 1.1) * TAU / 0.4).sin()),
        "back" => (overshoot + 1.0) * k.powi(3) - overshoot * k.powi(2),
        _ => 1.0 - bounce(1.0 - k),
    }
}

#[test]
fn all_44_have_creators_values() {
    for k in (0..=200).map(|step| f64::from(step) / 200.0) {
        let mut expected = vec![
            ("linear".to_owned(), k),
            ("constant".to_owned(), 0.0),
            ("smooth".to_owned(), 3.0 * k.powi(2) - 2.0 * k.powi(3)),
            ("fade".to_owned(), 6.0 * k.powi(5) - 15.0 * k.powi(4) + 10.0 * k.powi(3)),
        ];
        for family in ["quad", "cubic", "quart", "quint", "sine", "expo", "circ", "elastic", "back", "bounce"] {
            let rise = |k| ease_in(family, 1.70158, k);
            let wide = |k| ease_in(family, 1.70158 * 1.525, k);
            let settle = |k: f64| 1.0 - rise(1.0 - k);
            let in_out = if k < 0.5 { wide(2.0 * k) / 2.0 } else { 1.0 - wide(2.0 - 2.0 * k) / 2.0 };
            let out_in = if k < 0.5 { settle(2.0 * k) / 2.0 } else { rise(2.0 * k - 1.0) / 2.0 + 0.5 };
            let sides = [("In", rise(k)), ("Out", settle(k)), ("InOut", in_out), ("OutIn", out_in)];
            expected.extend(sides.map(|(side, value)| (format!("{family}{side}"), value)));
        }
        assert_eq!(expected.len(), 44);
        for (name, value) in expected {
            let got = Curve::from_creator_name(&name).expect(&name).at(k);
            assert!((got - value).abs() < 1e-12, "{name} at {k} is {got}, not {value}");
        }
    }
}

#[test]
fn a_constant_curve_leaves_a_tween_and_a_tree_at_their_start() {
    let step = move_by(secs(1), [10., 0.]);
    for action in [step.clone(), step.repeat(2)] {
        let (mut stage, handle) = Stage::playing(action.ease(Curve::Constant));
        assert_eq!(stage.advance(3000).position, [0., 0.]);
        assert!(!stage.runner.is_running(handle));
    }
}
