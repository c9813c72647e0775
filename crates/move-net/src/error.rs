//! Why bytes were not understood.

use alloc::string::{String, ToString};

use move_core::COORDINATE_MAX;

/// Why a message was not decoded.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The bytes are not protobuf.
    #[error("not protobuf at byte {at}: {what}")]
    Malformed {
        /// What is wrong there.
        what: &'static str,
        /// Counted from 0.
        at: usize,
    },
    /// The bytes do not hold what the `.proto` file says.
    #[error("{0}")]
    Mismatch(String),
    /// A required field is absent.
    #[error("the required field `{field}` is absent")]
    MissingField {
        /// Its name in the `.proto` file.
        field: &'static str,
    },
    /// A request's index, attitude, state or speed type is outside its list.
    #[error("`{field}` has no value {value}")]
    UnknownValue {
        /// Its name in the `.proto` file.
        field: &'static str,
        /// What it held.
        value: i32,
    },
    /// A path does not divide into points.
    #[error("`values` has {count} values, which is not a multiple of 3")]
    RaggedPath {
        /// How many values it has.
        count: usize,
    },
    /// A coordinate is past ±10⁹, or another number is outside its range.
    #[error("`{field}` holds {value}, which is out of range")]
    OutOfRange {
        /// Its name in the `.proto` file.
        field: &'static str,
        /// What it held, saturated.
        value: i64,
    },
    /// The parts of a request disagree.
    #[error("the request has {what}")]
    ContradictoryState {
        /// Which parts.
        what: &'static str,
    },
    /// A list or a text is over its limit.
    #[error("`{field}` has a length of {length}, and at most {limit} is allowed")]
    TooLong {
        /// Its name in the `.proto` file.
        field: &'static str,
        /// Its length, in items or bytes.
        length: usize,
        /// The most that is allowed.
        limit: usize,
    },
}

impl DecodeError {
    /// Its kind, which has a stable name and wire code.
    pub fn fault(&self) -> Fault {
        match self {
            Self::Malformed { .. } | Self::Mismatch(_) => Fault::Malformed,
            Self::MissingField { .. } => Fault::MissingField,
            Self::UnknownValue { .. } => Fault::UnknownValue,
            Self::RaggedPath { .. } => Fault::RaggedPath,
            Self::OutOfRange { .. } => Fault::OutOfRange,
            Self::ContradictoryState { .. } => Fault::ContradictoryState,
            Self::TooLong { .. } => Fault::TooLong,
        }
    }
}

/// Decodes with prost, whose error type stays out of the public API.
pub(crate) fn parse<M: prost::Message + Default>(bytes: &[u8]) -> Result<M, DecodeError> {
    M::decode(bytes).map_err(|error| DecodeError::Mismatch(error.to_string()))
}

#[inline]
pub(crate) fn check_coordinate(field: &'static str, value: i64) -> Result<i32, DecodeError> {
    if value.unsigned_abs() <= COORDINATE_MAX as u64 {
        Ok(value as i32)
    } else {
        Err(DecodeError::OutOfRange { field, value })
    }
}

pub(crate) fn check_length(field: &'static str, length: usize, limit: usize) -> Result<(), DecodeError> {
    if length <= limit { Ok(()) } else { Err(DecodeError::TooLong { field, length, limit }) }
}

/// Defines an enum of wire codes. Its variant `Other` stands for those of later versions.
macro_rules! open_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $number:literal, $text:literal;)+ }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $name {
            /// One that this version does not know.
            Other = 0,
            $($(#[$variant_doc])* $variant = $number,)+
        }

        impl $name {
            /// Every value, by wire number.
            pub const ALL: &[Self] = &[Self::Other, $(Self::$variant),+];

            /// The stable lower-case name.
            pub const fn name(self) -> &'static str {
                match self {
                    Self::Other => "other",
                    $(Self::$variant => $text,)+
                }
            }

            pub(crate) const fn from_number(number: i32) -> Self {
                match number {
                    $($number => Self::$variant,)+
                    _ => Self::Other,
                }
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
pub(crate) use open_enum;

open_enum! {
    /// What can be wrong with the bytes of a message.
    Fault {
        /// [`DecodeError::Malformed`] or [`DecodeError::Mismatch`].
        Malformed = 1, "malformed";
        /// [`DecodeError::MissingField`].
        MissingField = 2, "missing_field";
        /// [`DecodeError::UnknownValue`].
        UnknownValue = 3, "unknown_value";
        /// [`DecodeError::RaggedPath`].
        RaggedPath = 4, "ragged_path";
        /// [`DecodeError::OutOfRange`].
        OutOfRange = 5, "out_of_range";
        /// [`DecodeError::ContradictoryState`].
        ContradictoryState = 6, "contradictory_state";
        /// [`DecodeError::TooLong`].
        TooLong = 7, "too_long";
        /// The path was cut to its first 32 points. The request still counts.
        PathCut = 8, "path_cut";
    }
}
