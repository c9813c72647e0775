//! [`Value`](crate::Value) and [`Vector`](crate::Vector) for the types of other crates.

/// For types that convert to and from an array.
#[cfg(any(feature = "glam", feature = "glam-032", feature = "glam-033", feature = "mint"))]
macro_rules! as_array {
    ($(<$($element:ident)?> $vector:ty => $array:ty),* $(,)?) => {$(
        impl<$($element: crate::Value)?> crate::Value for $vector {
            #[inline]
            fn interpolate(self, to: Self, u: f64) -> Self {
                <$array as crate::Value>::interpolate(self.into(), to.into(), u).into()
            }
        }

        impl<$($element: crate::Vector)?> crate::Vector for $vector {
            const AXES: usize = <$array as crate::Vector>::AXES;

            #[inline]
            fn axis(self, axis: usize) -> f64 {
                <$array as crate::Vector>::axis(self.into(), axis)
            }

            #[inline]
            fn offset(self, offset: impl Fn(usize) -> f64) -> Self {
                <$array as crate::Vector>::offset(self.into(), offset).into()
            }
        }
    )*};
}

#[cfg(any(feature = "glam", feature = "glam-032", feature = "glam-033"))]
macro_rules! glam_version {
    ($glam:ident) => {
        as_array!(
            <> $glam::Vec2 => [f32; 2],
            <> $glam::Vec3 => [f32; 3],
            <> $glam::Vec3A => [f32; 3],
            <> $glam::Vec4 => [f32; 4],
        );

        /// Turns at an even rate, the short way round.
        impl crate::Value for $glam::Quat {
            fn interpolate(self, to: Self, u: f64) -> Self {
                self.slerp(to, u as f32)
            }
        }
    };
}

#[cfg(feature = "glam")]
glam_version!(glam);
#[cfg(feature = "glam-032")]
glam_version!(glam_032);
#[cfg(feature = "glam-033")]
glam_version!(glam_033);

#[cfg(feature = "mint")]
as_array!(
    <V> mint::Vector2<V> => [V; 2],
    <V> mint::Vector3<V> => [V; 3],
    <V> mint::Vector4<V> => [V; 4],
    <V> mint::Point2<V> => [V; 2],
    <V> mint::Point3<V> => [V; 3],
);

/// A fixed-point number tweens as the integer of its bits does.
#[cfg(feature = "fixed")]
macro_rules! fixed_point {
    ($($number:ident: $fraction:ident),*) => {$(
        impl<F: fixed::types::extra::$fraction + Send + Sync> crate::Value for fixed::$number<F> {
            #[inline]
            fn interpolate(self, to: Self, u: f64) -> Self {
                Self::from_bits(self.to_bits().interpolate(to.to_bits(), u))
            }
        }

        impl<F: fixed::types::extra::$fraction + Send + Sync> crate::Vector for fixed::$number<F> {
            const AXES: usize = 1;

            #[inline]
            fn axis(self, _: usize) -> f64 {
                self.to_bits() as f64 / (1_u128 << Self::FRAC_NBITS) as f64
            }

            #[inline]
            fn offset(self, offset: impl Fn(usize) -> f64) -> Self {
                Self::from_bits(self.to_bits().offset(|_| offset(0) * (1_u128 << Self::FRAC_NBITS) as f64))
            }
        }
    )*};
}

#[cfg(feature = "fixed")]
fixed_point!(
    FixedI8: LeEqU8, FixedU8: LeEqU8, FixedI16: LeEqU16, FixedU16: LeEqU16,
    FixedI32: LeEqU32, FixedU32: LeEqU32, FixedI64: LeEqU64, FixedU64: LeEqU64
);
