//! What the headers of a speed table mean.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use super::values::half_width;
use crate::AssetError;
use crate::error::quoted;

const COMMENT_HEADERS: &[&str] = &[
    "name",
    "note",
    "notes",
    "comment",
    "comments",
    "description",
    "desc",
    "remark",
    "remarks",
    "备注",
    "名称",
    "名字",
    "说明",
    "描述",
    "注释",
];
const TRANSLATIONS: &[(&str, Column)] = &[
    ("编号", Column::Id),
    ("姿态", Column::Attitude),
    ("移动姿态", Column::Attitude),
    ("状态", Column::State),
    ("移动状态", Column::State),
    ("速度类型", Column::SpeedType),
    ("锁定", Column::Lock),
    ("锁定速度", Column::Lock),
    ("加速度", Column::Acc),
    ("减速度", Column::Dec),
];

/// What a column of a speed table holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {
    /// The id that the rule belongs to.
    Id,
    /// The attitude that it is limited to.
    Attitude,
    /// The state that it is limited to.
    State,
    /// The speed type that it is limited to.
    SpeedType,
    /// Added to A in `(A·B/10000 + C)·D/10000 + E`.
    A,
    /// Added to B.
    B,
    /// Added to C.
    C,
    /// Added to D.
    D,
    /// Added to E.
    E,
    /// A speed that replaces the formula's.
    Lock,
    /// The rate of speeding up.
    Acc,
    /// The rate of slowing down.
    Dec,
}

impl Column {
    pub(super) const ALL: &[Self] = {
        use Column::*;
        &[Id, Attitude, State, SpeedType, A, B, C, D, E, Lock, Acc, Dec]
    };

    fn name(self) -> &'static str {
        ["id", "attitude", "state", "speed type", "A", "B", "C", "D", "E", "lock", "acc", "dec"][self as usize]
    }

    fn with_key(key: &str) -> Option<Self> {
        match key {
            "acceleration" => Some(Self::Acc),
            "deceleration" => Some(Self::Dec),
            _ => Self::ALL.iter().copied().find(|column| key_of(column.name()) == key),
        }
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Column {
    type Err = AssetError;

    /// From its standard header.
    fn from_str(header: &str) -> Result<Self, AssetError> {
        Self::with_key(&key_of(header)).ok_or_else(|| {
            AssetError::invalid(format!("{} is not a column: use one of {}", quoted(header), names(Self::ALL)))
        })
    }
}

pub(super) fn names(columns: &[Column]) -> String {
    columns.iter().map(|column| column.name()).collect::<Vec<_>>().join(", ")
}

/// A header without its letter case, spaces, hyphens and underscores.
fn key_of(header: &str) -> String {
    let is_kept = |letter: &char| !letter.is_whitespace() && !matches!(letter, '-' | '_');
    header.chars().map(half_width).filter(is_kept).flat_map(char::to_lowercase).collect()
}

/// A team's own headers for a speed table. The standard ones still work, unless they are given another meaning here.
///
/// ```
/// use move_assets::{Column, Headers, parse_speed_table};
///
/// let headers = Headers::default().with("buff", Column::Id).with("fixed", Column::Lock).ignoring("icon");
/// let table = parse_speed_table(b"buff,fixed,icon\n22,300,anvil\n", &headers)?;
/// assert_eq!(table.rows(22)?[0].lock, 300);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Headers {
    meanings: BTreeMap<String, Meaning>,
    pub(super) sheet: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Column(Column),
    /// That column, unless another header names it. Then it is a comment.
    Translation(Column),
    Comment,
    Unknown,
}

impl Headers {
    /// Reads the column under `header` as `column`. Letter case, spaces, hyphens and underscores do not count.
    #[must_use]
    pub fn with(mut self, header: &str, column: Column) -> Self {
        self.meanings.insert(key_of(header), Meaning::Column(column));
        self
    }

    /// Treats the column under `header` as a comment.
    #[must_use]
    pub fn ignoring(mut self, header: &str) -> Self {
        self.meanings.insert(key_of(header), Meaning::Comment);
        self
    }

    /// Reads this sheet of a workbook. That is needed only if several have a header.
    #[must_use]
    pub fn on_sheet(self, name: &str) -> Self {
        Self { sheet: Some(name.to_owned()), ..self }
    }

    pub(super) fn meaning(&self, header: &str) -> Meaning {
        let key = key_of(header);
        let is_comment = key.is_empty() || key.starts_with('#') || COMMENT_HEADERS.contains(&key.as_str());
        (self.meanings.get(&key).copied())
            .or_else(|| Column::with_key(&key).map(Meaning::Column))
            .or_else(|| TRANSLATIONS.iter().find(|(name, _)| *name == key).map(|&(_, it)| Meaning::Translation(it)))
            .unwrap_or(if is_comment { Meaning::Comment } else { Meaning::Unknown })
    }
}
