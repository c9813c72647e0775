//! Numbers and names, as people type them and spreadsheets format them.

use std::ops::RangeInclusive;

use move_core::{Attitude, SpeedType, State};

use crate::error::quoted;

/// What stands for a workbook's formula whose result is not in the file.
pub(super) const UNCALCULATED: &str = "a formula with no saved result";

/// The ASCII form of a full-width letter, as Chinese and Japanese keyboards type it.
pub(super) fn half_width(letter: char) -> char {
    match letter {
        '！'..='～' => char::from((u32::from(letter) - 0xfee0) as u8),
        _ => letter,
    }
}

/// A part of a gait.
pub(super) trait Choice: Copy + 'static {
    /// Each with its names in Chinese.
    const ALL: &[(Self, &[&str])];

    fn name_and_number(self) -> (&'static str, i32);
}

impl Choice for Attitude {
    const ALL: &[(Self, &[&str])] = &[
        (Self::Stand, &["站立"]),
        (Self::Swim, &["游泳"]),
        (Self::Ride, &["骑马", "骑乘"]),
        (Self::Vehicle, &["载具"]),
    ];

    fn name_and_number(self) -> (&'static str, i32) {
        (self.name(), self.number())
    }
}

impl Choice for State {
    const ALL: &[(Self, &[&str])] = &[
        (Self::Stop, &["静止"]),
        (Self::Walk, &["走", "行走"]),
        (Self::Run, &["跑", "跑步"]),
        (Self::Gallop, &["疾跑"]),
        (Self::Sprint, &["冲刺"]),
    ];

    fn name_and_number(self) -> (&'static str, i32) {
        (self.name(), self.number())
    }
}

impl Choice for SpeedType {
    const ALL: &[(Self, &[&str])] = &[(Self::General, &["通用"]), (Self::Combat, &["战斗"])];

    fn name_and_number(self) -> (&'static str, i32) {
        (self.name(), self.number())
    }
}

/// By its name in English or Chinese, or by its wire number.
pub(super) fn choice<T: Choice>(text: &str) -> Result<T, String> {
    let plain: String = text.chars().map(half_width).collect();
    let given = whole_number(text, None, 0..=i64::MAX).ok();
    let is_given = |(value, translations): &&(T, &[&str])| {
        let (name, number) = value.name_and_number();
        plain.eq_ignore_ascii_case(name) || translations.contains(&text) || given == Some(number.into())
    };
    T::ALL.iter().find(is_given).map(|&(value, _)| value).ok_or_else(|| {
        let choices = T::ALL.iter().map(|(value, _)| value.name_and_number());
        let choices: Vec<_> = choices.map(|(name, number)| format!("{name} ({number})")).collect();
        format!("{} is not one of {}; a blank matches all", quoted(text), choices.join(", "))
    })
}

/// Accounting formats show a zero so, and people a blank.
pub(super) fn is_dash(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| plain_letter(letter) == '-')
}

/// Whether it is a number, a mistyped one or a failed formula, and so is no type or unit such as `int32` or `1/10000`.
pub(super) fn is_like_number(text: &str) -> bool {
    let plain: String = text.chars().map(plain_letter).collect();
    let bare = plain.trim_start_matches(['-', '+', '(', '\'', '=', '"', '.', ' ']);
    (bare.starts_with(|letter: char| letter.is_ascii_digit()) && !bare.contains('/'))
        || bare.starts_with('#')
        || text == UNCALCULATED
}

pub(super) fn is_percent_unit(text: &str) -> bool {
    let plain: String = text.chars().map(half_width).collect();
    plain.trim_matches(['(', ')', '[', ']']) == "%"
}

/// The share of 10,000 that a percentage is. `None` if it has no percent sign.
pub(super) fn percentage(text: &str) -> Option<Result<i32, String>> {
    let plain: String = text.chars().map(plain_letter).filter(|&letter| letter != ' ').collect();
    let in_brackets = plain.strip_prefix('(').and_then(|inside| inside.strip_suffix(')'));
    let number = in_brackets.map_or(plain.clone(), |inside| format!("-{inside}"));
    let number = number.trim_start_matches('\'').strip_suffix('%')?;
    let (whole, fraction) = number.split_once(['.', ',']).unwrap_or((number, ""));
    // `1,500%` may have a mark for thousands.
    let fraction =
        if is_one_group(number.trim_start_matches(['-', '+'])) { fraction } else { fraction.trim_end_matches('0') };
    let is_exact = fraction.len() <= 2 && number.contains(|letter: char| letter.is_ascii_digit());
    let share = format!("{whole}{fraction:0<2}").parse().ok().filter(|_| is_exact);
    Some(share.ok_or_else(|| format!("{} is not a percentage with at most two decimals", quoted(text))))
}

/// A whole number, perhaps with a sign, groups of thousands, an exponent, or a fraction of zeros.
pub(super) fn whole_number(text: &str, separator: Option<char>, range: RangeInclusive<i64>) -> Result<i64, String> {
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
        (Some(digits), _) if separator == Some(',') && unsigned.contains(',') => digits,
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
