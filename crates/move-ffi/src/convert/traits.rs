//! The two directions of conversion, and the macros that spell them out for plain types.

use std::time::Duration;

use move_core::{Fixed, Instant};

use crate::failure::{Outcome, SurefootStatus};
use crate::handles::Handle;

pub(crate) trait FromApi<A>: Sized {
    fn from_api(value: A) -> Outcome<Self>;
}

pub(crate) trait IntoApi<A> {
    fn into_api(self) -> A;
}

/// Converts a field, and names it in any error.
pub(crate) fn field<T: FromApi<A>, A>(name: &str, value: A) -> Outcome<T> {
    T::from_api(value).map_err(|failure| failure.within(name))
}

/// The case of a message that is a choice.
pub(super) fn case<K>(kind: Option<K>) -> Outcome<K> {
    kind.ok_or_else(|| SurefootStatus::BadArgument.because("no case is set, or one from a later release"))
}

/// Types that are the same on both sides.
macro_rules! same {
    ($($kind:ty),+) => {$(
        impl FromApi<$kind> for $kind {
            fn from_api(value: Self) -> Outcome<Self> {
                Ok(value)
            }
        }

        impl IntoApi<$kind> for $kind {
            fn into_api(self) -> Self {
                self
            }
        }
    )+};
}

/// A struct whose fields have the names of a message's, in both directions. It is read into `$start`, whose values
/// stay for the fields under `defaults` that the message leaves out. A test checks that those are the schema's.
/// One more such field may have another name, as `in_schema is in_rust`.
macro_rules! record {
    ($name:ident: $kind:ty = $start:expr; $($plain:ident),* $(; defaults $($defaulted:ident),+ $(; $alias:ident is $renamed:ident)?)?) => {
        impl FromApi<api::$name> for $kind {
            #[allow(clippy::field_reassign_with_default, reason = "most of these are non-exhaustive")]
            fn from_api(message: api::$name) -> Outcome<Self> {
                let mut value = $start;
                $(value.$plain = field(stringify!($plain), message.$plain)?;)*
                $($(if let Some(given) = message.$defaulted {
                    value.$defaulted = field(stringify!($defaulted), given)?;
                })+
                $(if let Some(given) = message.$alias {
                    value.$renamed = field(stringify!($alias), given)?;
                })?)?
                Ok(value)
            }
        }

        impl IntoApi<api::$name> for $kind {
            fn into_api(self) -> api::$name {
                api::$name {
                    $($plain: self.$plain.into_api(),)*
                    $($($defaulted: Some(self.$defaulted.into_api()),)+
                    $($alias: Some(self.$renamed.into_api()),)?)?
                }
            }
        }

        #[test]
        #[allow(non_snake_case, reason = "a macro cannot make a name")]
        fn $name() {
            let read = |message: api::$name| <$kind>::from_api(message).ok();
            #[allow(clippy::needless_update, reason = "some messages have no other fields")]
            let least = api::$name { $($plain: IntoApi::<api::$name>::into_api($start).$plain,)* ..Default::default() };
            assert_eq!(read(least.clone().with_defaults()), Some(read(least).unwrap()));
        }
    };
}

/// A struct whose fields have the names of a message's, and which only goes out.
macro_rules! answer {
    ($name:ident: $kind:ty; $($field:ident),+) => {
        impl IntoApi<api::$name> for $kind {
            fn into_api(self) -> api::$name {
                api::$name { $($field: self.$field.into_api()),+ }
            }
        }
    };
}

/// An enum whose variants have the names of the schema's, in both directions.
macro_rules! enumeration {
    ($name:ident: $($variant:ident),+) => {
        impl FromApi<i32> for $name {
            fn from_api(number: i32) -> Outcome<Self> {
                match api::$name::try_from(number) {
                    $(Ok(api::$name::$variant) => Ok(Self::$variant),)+
                    _ => Err(crate::failure::SurefootStatus::BadArgument
                        .because(format!("{number} is no {}", stringify!($name)))),
                }
            }
        }

        impl IntoApi<i32> for $name {
            fn into_api(self) -> i32 {
                #[allow(unreachable_patterns, reason = "a test finds a variant that the schema lacks")]
                match self {
                    $(Self::$variant => api::$name::$variant as i32,)+
                    _ => 0,
                }
            }
        }
    };
}

same!(bool, u8, i32, u32, u64, f64, String);

macro_rules! narrower {
    ($($kind:ty),+) => {$(
        impl FromApi<u32> for $kind {
            fn from_api(value: u32) -> Outcome<Self> {
                let too_large = |_| SurefootStatus::BadArgument.because(format!("{value} is over {}", Self::MAX));
                value.try_into().map_err(too_large)
            }
        }

        impl IntoApi<u32> for $kind {
            fn into_api(self) -> u32 {
                u64::try_from(self).map_or(u32::MAX, |wide| wide.min(u32::MAX.into()) as u32)
            }
        }
    )+};
}

narrower!(u8, u16, usize);

impl<T: FromApi<A>, A> FromApi<Option<A>> for Option<T> {
    fn from_api(value: Option<A>) -> Outcome<Self> {
        value.map(T::from_api).transpose()
    }
}

impl<T: IntoApi<A>, A> IntoApi<Option<A>> for Option<T> {
    fn into_api(self) -> Option<A> {
        self.map(T::into_api)
    }
}

impl<T: FromApi<A>, A> FromApi<Vec<A>> for Vec<T> {
    fn from_api(values: Vec<A>) -> Outcome<Self> {
        values.into_iter().map(T::from_api).collect()
    }
}

impl<T: IntoApi<A>, A> IntoApi<Vec<A>> for Vec<T> {
    fn into_api(self) -> Vec<A> {
        self.into_iter().map(T::into_api).collect()
    }
}

impl FromApi<u64> for Duration {
    fn from_api(micros: u64) -> Outcome<Self> {
        Ok(Self::from_micros(micros))
    }
}

impl IntoApi<u64> for Duration {
    fn into_api(self) -> u64 {
        self.as_micros().try_into().unwrap_or(u64::MAX)
    }
}

impl FromApi<i64> for Instant {
    fn from_api(micros: i64) -> Outcome<Self> {
        Ok(Self::from_micros(micros))
    }
}

impl IntoApi<i64> for Instant {
    fn into_api(self) -> i64 {
        self.as_micros()
    }
}

/// Rounding a double to 16 fractional bits is exact arithmetic, so it is the same on every platform.
impl FromApi<f64> for Fixed {
    fn from_api(value: f64) -> Outcome<Self> {
        let is_in_range = value.abs() <= f64::from(u32::MAX);
        let out_of_range = || SurefootStatus::BadArgument.because(format!("{value:?} is out of range"));
        is_in_range.then(|| Self::from_num(value)).ok_or_else(out_of_range)
    }
}

impl IntoApi<f64> for Fixed {
    fn into_api(self) -> f64 {
        // The same as `to_num`, in two instructions.
        self.to_bits() as f64 / Self::ONE.to_bits() as f64
    }
}

impl FromApi<i64> for Handle {
    fn from_api(number: i64) -> Outcome<Self> {
        Ok(Self(number as u64))
    }
}

impl IntoApi<i64> for Handle {
    fn into_api(self) -> i64 {
        self.0 as i64
    }
}
