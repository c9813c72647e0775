//! Targets and values of other types than the built-in node's.

use std::collections::BTreeMap;

use action_system::*;

use crate::ms;

/// Plays an action on one target, and returns the target after each frame of 250 ms.
fn frames<T: Copy + 'static, const N: usize>(target: T, action: Action<T>) -> [T; N] {
    let (mut runner, mut targets) = (Runner::new(), BTreeMap::from([(u64::MAX, target)]));
    runner.run(u64::MAX, action).unwrap();
    [(); N].map(|()| {
        runner.advance(ms(250), &mut targets).unwrap();
        targets[&u64::MAX]
    })
}

#[test]
fn a_value_and_a_property_can_be_the_users_own() {
    #[derive(Debug, Clone, Copy, PartialEq)]
    struct Zoom(f64);
    impl Value for Zoom {
        fn interpolate(self, to: Self, u: f64) -> Self {
            Self(self.0 * (to.0 / self.0).powf(u))
        }
    }
    struct Magnification;
    impl Property<f64> for Magnification {
        type Value = Zoom;
        fn get(width: &f64) -> Zoom {
            Zoom(64. / width)
        }
        fn set(width: &mut f64, zoom: Zoom) {
            *width = 64. / zoom.0;
        }
    }
    assert_eq!(frames(64., tween_to(Magnification, ms(1000), Zoom(16.))), [32., 16., 8., 4.]);
}

#[test]
fn integers_saturate_and_mirror() {
    assert_eq!(i64::MIN.interpolate(i64::MAX, 1e6), i64::MAX);
    assert_eq!(u64::MAX.interpolate(u64::MAX - 10, 0.5), u64::MAX - 5);
    assert_eq!(0_u8.offset(|_| f64::NEG_INFINITY), 0);
    for u in (0..100).map(|n| f64::from(n) / 80.) {
        assert_eq!(0_i32.interpolate(-10, u), -0_i32.interpolate(10, u));
    }
}

#[test]
fn a_runner_and_its_actions_can_cross_threads() {
    let (mut runner, action) = (Runner::<Node>::new(), signal(1));
    std::thread::scope(|scope| scope.spawn(|| runner.run(0, action.clone())).join().unwrap().unwrap());
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| runner.count(Select::All)).join().unwrap()), 1);
}

macro_rules! glam_test {
    ($feature:literal, $glam:ident, $name:ident) => {
        #[cfg(feature = $feature)]
        #[test]
        fn $name() {
            use $glam::{Quat, Vec3};
            #[derive(Clone, Copy)]
            struct Transform(Vec3, Quat);
            property!(Position: Vec3 = Transform.0);
            property!(struct Facing: Quat = Transform.1);
            let action = jump_by(ms(500), Vec3::Z * 8., 3., 1).with(tween_to(Facing, ms(500), Quat::from_rotation_y(2.)));
            let [half] = frames(Transform(Vec3::X, Quat::IDENTITY), action);
            assert_eq!(half.0, Vec3::new(1., 3., 4.));
            assert!(half.1.abs_diff_eq(Quat::from_rotation_y(1.), 1e-5));
        }
    };
}
glam_test!("glam", glam, the_catalogue_works_on_glam);
glam_test!("glam-032", glam_032, the_catalogue_works_on_glam_032);
glam_test!("glam-033", glam_033, the_catalogue_works_on_glam_033);

#[cfg(feature = "mint")]
#[test]
fn the_catalogue_works_on_mint() {
    #[derive(Clone, Copy)]
    struct Cursor(mint::Point2<i32>);
    property!(Position: mint::Point2<i32> = Cursor.0);
    let [half] = frames(Cursor([1, 1].into()), move_by(ms(500), [10, -10].into()));
    assert_eq!(half.0, [6, -4].into());
}

#[cfg(feature = "fixed")]
#[test]
fn fixed_point_results_are_pinned_to_the_bit() {
    use Curve::*;
    use fixed::types::I32F32;
    #[derive(Clone, Copy)]
    struct Unit([I32F32; 2]);
    property!(Position: [I32F32; 2] = Unit.0);
    let point = |x: i32, y: i32| [x, y].map(I32F32::from_num);
    let curves =
        [SineInOut, ExpoOut, CircIn, BackIn, BounceOut, ElasticOut(0.3), In(2.5), CssBezier([0.3, -1., 0.2, 2.])];
    let legs = sequence([
        bezier_by(ms(170), point(5, 90), point(-40, 7), point(100, 0)),
        catmull_rom_by(ms(230), &[point(0, 0), point(30, 3), point(0, 10)]).with(shake(
            Position,
            ms(200),
            point(9, 9),
            7,
            1,
        )),
    ]);
    let path: [Unit; 16] = frames(Unit(point(0, 0)), sequence(curves.map(|curve| legs.clone().ease(curve))).speed(0.9));
    let bits = path.iter().flat_map(|unit| unit.0).map(I32F32::to_bits);
    let hash = bits.fold(0_i64, |hash, bits| (hash ^ bits).wrapping_mul(0x100_0000_01b3));
    assert_eq!(path[15].0, point(800, 80));
    assert_eq!(hash, 7_688_636_016_014_697_824);
}
