//! Between Surefoot's points and Bevy's transforms.

use std::f32::consts::FRAC_PI_2;

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use move_core::{COORDINATE_MAX, Heading, Point};

/// How units' places become transforms. The default suits a 3D game in metres.
#[derive(Resource, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// Where the ground lies.
    pub plane: Plane,
    /// Bevy's units to one of Surefoot's.
    pub scale: f32,
    /// Whether a transform's rotation follows its unit's facing.
    pub turns: bool,
}

/// Which two of Bevy's axes span the ground.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Plane {
    /// 3D: the axes are the same, and a model's +z, which is the front of a glTF model, turns to the facing.
    Xz,
    /// 2D: the map's z runs down the screen, and height lifts. A sprite's +x turns to the facing, and its z is left alone.
    Xy,
}

impl Default for Placement {
    fn default() -> Self {
        Self::new(Plane::Xz, 0.01)
    }
}

impl Placement {
    /// One that turns transforms.
    pub fn new(plane: Plane, scale: f32) -> Self {
        Self { plane, scale, turns: true }
    }

    /// The point at a translation, such as where the player has clicked. In 2D it is at height 0.
    pub fn point(&self, translation: Vec3) -> Point {
        let whole = |value: f32| ((value / self.scale).round() as i32).clamp(-COORDINATE_MAX, COORDINATE_MAX);
        match self.plane {
            Plane::Xz => Point::new(whole(translation.x), whole(translation.y), whole(translation.z)),
            Plane::Xy => Point::new(whole(translation.x), 0, whole(-translation.y)),
        }
    }

    /// The translation of a point.
    pub fn translation(&self, point: Point) -> Vec3 {
        let [x, y, z] = point.to_f64().map(|value| value as f32 * self.scale);
        match self.plane {
            Plane::Xz => Vec3::new(x, y, z),
            Plane::Xy => Vec3::new(x, y - z, 0.0),
        }
    }

    pub(crate) fn placed(&self, mut transform: Transform, position: Point, facing: Heading) -> Transform {
        let (translation, radians) = (self.translation(position), facing.to_radians() as f32);
        let (translation, rotation) = match self.plane {
            Plane::Xz => (translation, Quat::from_rotation_y(radians)),
            Plane::Xy => (translation.with_z(transform.translation.z), Quat::from_rotation_z(radians - FRAC_PI_2)),
        };
        transform.translation = translation;
        transform.rotation = if self.turns { rotation } else { transform.rotation };
        transform
    }
}
