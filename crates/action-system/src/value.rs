/// Something that can be tweened.
///
/// Integers round to the nearest, halves away from the start, and saturate instead of wrapping. `bool` switches at the
/// end. Arrays work element by element.
///
/// ```
/// use action_system::Value;
///
/// assert_eq!(0_i32.interpolate(5, 0.5), 3);
/// assert_eq!(0_i32.interpolate(-5, 0.5), -3);
/// assert_eq!(0_u8.interpolate(255, 1.2), 255);
/// ```
pub trait Value: Copy + PartialEq + Send + Sync + 'static {
    /// The value `u` of the way from `self` to `to`. Curves that overshoot give a `u` outside 0…1.
    fn interpolate(self, to: Self, u: f64) -> Self;
}

/// A value with numeric axes, which paths, relative tweens and speeds need. A number has one axis; axis 1 is up.
pub trait Vector: Value {
    /// How many axes there are.
    const AXES: usize;

    /// The coordinate on an axis below [`AXES`](Self::AXES).
    fn axis(self, axis: usize) -> f64;

    /// This value with `offset(axis)` added on each axis.
    fn offset(self, offset: impl Fn(usize) -> f64) -> Self;
}

pub(crate) fn distance<V: Vector>(from: V, to: V) -> f64 {
    magnitude(V::AXES, |axis| to.axis(axis) - from.axis(axis))
}

pub(crate) fn magnitude(axes: usize, coordinate: impl Fn(usize) -> f64) -> f64 {
    libm::sqrt((0..axes).map(coordinate).map(|x| x * x).sum())
}

/// `value + (to − from)`, with no rounding when `value` is `from`.
pub(crate) fn shift<V: Vector>(value: V, from: V, to: V) -> V {
    if value == from { to } else { value.offset(|axis| to.axis(axis) - from.axis(axis)) }
}

impl Value for bool {
    fn interpolate(self, to: Self, u: f64) -> Self {
        if u >= 1.0 { to } else { self }
    }
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Value for $float {
            #[inline]
            fn interpolate(self, to: Self, u: f64) -> Self {
                self + (to - self) * u as Self
            }
        }

        impl Vector for $float {
            const AXES: usize = 1;

            #[inline]
            fn axis(self, _: usize) -> f64 {
                self.into()
            }

            #[inline]
            fn offset(self, offset: impl Fn(usize) -> f64) -> Self {
                (f64::from(self) + offset(0)) as Self
            }
        }
    )*};
}
floats!(f32, f64);

/// `$wide` holds any sum or difference of two values.
macro_rules! integers {
    ($wide:ty: $($integer:ty),*) => {$(
        impl Value for $integer {
            #[inline]
            fn interpolate(self, to: Self, u: f64) -> Self {
                self.offset(|_| (<$wide>::from(to) - <$wide>::from(self)) as f64 * u)
            }
        }

        impl Vector for $integer {
            const AXES: usize = 1;

            #[inline]
            fn axis(self, _: usize) -> f64 {
                self as f64
            }

            #[inline]
            fn offset(self, offset: impl Fn(usize) -> f64) -> Self {
                let offset = offset(0);
                // With a full half, the sum itself could round up to the next integer.
                let rounded = (offset + 0.5_f64.next_down().copysign(offset)) as $wide;
                <$wide>::from(self).saturating_add(rounded).clamp(Self::MIN.into(), Self::MAX.into()) as Self
            }
        }
    )*};
}
integers!(i64: i8, u8, i16, u16, i32, u32);
integers!(i128: i64, u64);

impl<V: Value, const N: usize> Value for [V; N] {
    #[inline]
    fn interpolate(self, to: Self, u: f64) -> Self {
        core::array::from_fn(|i| self[i].interpolate(to[i], u))
    }
}

impl<V: Vector, const N: usize> Vector for [V; N] {
    const AXES: usize = N * V::AXES;

    #[inline]
    fn axis(self, axis: usize) -> f64 {
        self[axis / V::AXES].axis(axis % V::AXES)
    }

    #[inline]
    fn offset(self, offset: impl Fn(usize) -> f64) -> Self {
        core::array::from_fn(|i| self[i].offset(|axis| offset(i * V::AXES + axis)))
    }
}
