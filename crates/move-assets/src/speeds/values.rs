//! Numbers and names, as people type them and spreadsheets format them.

use std::ops::RangeInclusive;

use crate::error::quoted;

/// The ASCII form of a full-width letter, as Chinese and Japanese keyboards type it.
pub(super) fn half_width(letter: char) -> char {
    match letter {
        '！'..='～' => char::from((u32::from(letter) - 0xfee0) as u8),
        _ => letter,
    }
}

/// One of `all`, by its name in any letter case or by its wire number.
pub(super) fn choice<T: Copy>(
    text: &str,
    all: &[T],
    name: fn(T) -> &'static str,
    number: fn(T) -> i32,
) -> Result<T, String> {
    let plain: String = text.chars().map(half_width).collect();
    let given = whole_number(text, ',', 0..=i64::MAX).ok();
    let is_given = |&value: &T| plain.eq_ignore_ascii_case(name(value)) || given == Some(number(value).into());
    all.iter().copied().find(is_given).ok_or_else(|| {
        let choices: Vec<_> = all.iter().map(|&value| format!("{} ({})", name(value), number(value))).collect();
        format!("{} is not one of {}; a blank matches all", quoted(text), choices.join(", "))
    })
}

/// A whole number, perhaps with a sign, groups of thousands, an exponent, or a fraction of zeros.
pub(super) fn whole_number(text: &str, separator: char, range: RangeInclusive<i64>) -> Result<i64, String> {
    let plain: String = text.chars().map(plain_letter).collect();
    // Spreadsheets keep a cell as text with `'5` or `="5"`.
    let plain = plain.strip_prefix("=\"").and_then(|inside| inside.strip_suffix('"')).unwrap_or(&plain);
    let plain = plain.strip_prefix('\'').unwrap_or(plain);
    let in_brackets = plain.strip_prefix('(').and_then(|inside| inside.strip_suffix(')'));
    let (sign, unsigned) = match in_brackets.or_else(|| plain.strip_prefix('-')) {
        Some(unsigned) => (-1, unsigned),
        None => (1, plain.strip_prefix('+').unwrap_or(plain)),
    };
    let unsigned = unsigned.trim_start();

    let digits = match (digits_of(unsigned, '.'), digits_of(unsigned, ',')) {
        (None, None) => scientific(unsigned).ok_or_else(|| format!("{} is not a whole number", quoted(text)))?,
        (Some(with_point), Some(with_comma)) if with_point == with_comma => with_point,
        // Spreadsheets that write a decimal comma separate their cells with something else.
        (Some(digits), _) if separator == ',' && unsigned.contains(',') => digits,
        (Some(digits), None) | (None, Some(digits)) if !is_one_group(unsigned) => digits,
        _ => {
            return Err(format!("{} may have a fraction or a mark for thousands; write only its digits", quoted(text)));
        }
    };
    let value = digits.parse::<i64>().ok().map(|value| sign * value).filter(|value| range.contains(value));
    value.ok_or_else(|| format!("{} is out of range: it must be {} to {}", quoted(text), range.start(), range.end()))
}

fn plain_letter(letter: char) -> char {
    match letter {
        '\u{2010}'..='\u{2014}' | '\u{2212}' => '-',
        '\u{2019}' => '\'',
        _ if letter.is_whitespace() => ' ',
        _ => half_width(letter),
    }
}

/// Like `1.500`, which is 1500 in one country and one and a half in the next.
fn is_one_group(text: &str) -> bool {
    text.split_once(['.', ',']).is_some_and(|(head, tail)| head.len() <= 3 && tail.len() == 3 && !head.starts_with('0'))
}

/// The digits of the whole number that `text` is, if `decimal_mark` starts its fraction.
fn digits_of(text: &str, decimal_mark: char) -> Option<String> {
    let (whole, fraction) = text.split_once(decimal_mark).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split(['.', ',', ' ', '\'']).collect();
    let is_grouped = |groups: &[&str]| {
        (1..=3).contains(&groups[0].len())
            && !whole.starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3)
    };
    let digits = groups.concat();
    let is_whole = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    (is_whole && fraction.bytes().all(|byte| byte == b'0') && (groups.len() == 1 || is_grouped(&groups)))
        .then_some(digits)
}

/// The digits of a whole number written like `3.50E+02`.
fn scientific(text: &str) -> Option<String> {
    let (mantissa, exponent) = text.split_once(['e', 'E'])?;
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let zeros = usize::from(exponent.parse::<u8>().ok()?).checked_sub(fraction.len())?;
    let digits = [whole, fraction, &"0".repeat(zeros)].concat();
    (!whole.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

/// Whether two cells could be the halves of a number like `-5,000`.
pub(super) fn is_split_number(head: &str, tail: &str) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let head = head.trim_start_matches(['-', '+']);
    (1..=3).contains(&head.len()) && tail.len() == 3 && is_digits(head) && is_digits(tail)
}
