//! What the name of an OBJ group, object or material says about its faces and lines.

use move_nav::Area;

use crate::AssetError;
use crate::error::quoted;

#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    pub(super) area: Option<u16>,
    /// What the area means, if the name says.
    pub(super) meaning: Option<Area>,
    pub(super) link: Option<u32>,
    pub(super) is_two_way: bool,
    pub(super) is_teleport: bool,
}

impl Marks {
    /// Words are parted by spaces or underscores, since tools turn the one into the other.
    pub(super) fn parse(name: &str) -> Result<Self, AssetError> {
        let lower = name.to_ascii_lowercase();
        // Blender tells copies apart by `.001`.
        let words: Vec<&str> = lower.split([' ', '\t', '_']).filter_map(|word| word.split('.').next()).collect();
        let has = |word| words.contains(&word);
        let area = number_after(&words, "area")?;
        let mut meaning = if has("water") { Area::WATER } else { Area::GROUND }.with_open(!has("shut"));
        if area.is_some() {
            meaning.cost_percent = number_after(&words, "cost")?.unwrap_or(meaning.cost_percent);
        }
        Ok(Self {
            area,
            meaning: (meaning != Area::GROUND).then_some(meaning),
            link: number_after(&words, "link")?,
            is_two_way: words.windows(2).any(|pair| pair == ["two", "way"]),
            is_teleport: has("teleport"),
        })
    }
}

fn number_after<T: std::str::FromStr>(words: &[&str], word: &str) -> Result<Option<T>, AssetError> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|letter| letter.is_ascii_digit());
    let digits = words.windows(2).find(|pair| pair[0] == word && is_number(pair[1])).map(|pair| pair[1]);
    let too_large = |digits| AssetError::invalid(format!("{} is too large a number for {word}", quoted(digits)));
    digits.map(|digits| digits.parse().map_err(|_| too_large(digits))).transpose()
}
