//! The fixed-point type, and integer helpers. Each rounds to nearest with halves away from zero, so that negating
//! an input negates the result.

/// A coordinate, distance or speed: 48 whole bits and 16 fractional ones.
pub type Fixed = fixed::types::I48F16;

pub(crate) const MICROS_PER_SECOND: i128 = 1_000_000;

#[inline]
pub(crate) fn wide(value: Fixed) -> i128 {
    value.to_bits().into()
}

#[inline]
pub(crate) fn narrow(bits: i128) -> Fixed {
    Fixed::from_bits(saturate(bits))
}

#[inline]
pub(crate) fn saturate(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// The divisor must be positive.
#[inline]
pub(crate) fn div_round(dividend: i128, divisor: i128) -> i128 {
    let (magnitude, divisor) = (dividend.unsigned_abs() + divisor as u128 / 2, divisor as u128);
    // A 64-bit division is one instruction, or a multiplication when the divisor is a constant.
    let quotient = match (u64::try_from(magnitude), u64::try_from(divisor)) {
        (Ok(magnitude), Ok(divisor)) => i128::from(magnitude / divisor),
        _ => (magnitude / divisor) as i128,
    };
    if dividend < 0 { -quotient } else { quotient }
}

#[inline]
pub(crate) fn shift_round(value: i128, bits: u32) -> i128 {
    (value + (1 << (bits - 1)) - i128::from(value < 0)) >> bits
}

/// Negative values count as zero.
pub(crate) fn sqrt_round(value: i128) -> i128 {
    let value = value.max(0) as u128;
    let root = u64::try_from(value).map_or_else(|_| value.isqrt(), |small| small.isqrt().into());
    (root + u128::from(value - root * root > root)) as i128
}

/// The first value in `low..=high` for which `holds`, or `high`. Takes at most 64 steps.
pub(crate) fn first_where(mut low: i64, mut high: i64, holds: impl Fn(i64) -> bool) -> i64 {
    while low < high {
        let middle = low + (high - low) / 2;
        if holds(middle) { high = middle } else { low = middle + 1 }
    }
    high
}
