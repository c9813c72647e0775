use crate::Value;

/// Names one value of a target of type `T`. The [`property!`](crate::property!) macro writes this for a field.
///
/// The implementing type is the value's identity: actions on one property of one target add up or take turns. Two
/// properties of a target must not overlap (a position and its x, say) while both are animated.
pub trait Property<T>: 'static {
    /// The type of the value.
    type Value: Value;

    /// Reads the value.
    fn get(target: &T) -> Self::Value;

    /// Writes the value.
    fn set(target: &mut T, value: Self::Value);
}

/// Implements [`Property`] for a field. With `struct`, it also declares the property's type.
///
/// Implement the built-in properties for your own type, and the catalogue works on it.
///
/// ```
/// use action_system::{Action, Position, move_by, property, secs, tween_to};
///
/// struct Ship { place: [f64; 3], shield: f32 }
/// property!(struct Shield: f32 = Ship.shield);
/// property!(Position: [f64; 3] = Ship.place);
///
/// let warp: Action<Ship> = move_by(secs(2), [0., 0., 900.]).with(tween_to(Shield, secs(1), 0.));
/// assert_eq!(warp.duration(), Some(std::time::Duration::from_secs(2)));
/// ```
#[macro_export]
macro_rules! property {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident: $value:ty = $target:ident . $($field:tt)+) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy)]
        $visibility struct $name;
        $crate::property!($name: $value = $target.$($field)+);
    };
    ($name:ty: $value:ty = $target:ident . $($field:tt)+) => {
        impl $crate::Property<$target> for $name {
            type Value = $value;

            #[inline]
            fn get(target: &$target) -> $value {
                target.$($field)+
            }

            #[inline]
            fn set(target: &mut $target, value: $value) {
                target.$($field)+ = value;
            }
        }
    };
}
