use move_core::{Attributes, Breakdown, Contribution, Effect, Modifier, Pace, Source, Terms};

use super::traits::{FromApi, IntoApi, field};
use crate::api::{self, Nothing};
use crate::failure::Outcome;

record!(Terms: Terms = Terms::default(); ; defaults a, b, c, d, e);
// protobuf-c has a member named `base` in every message.
record!(Attributes: Attributes = Attributes::default(); swim; defaults acc, dec, floor, ceiling, allow_zero_speed; terms is base);
record!(Modifier: Modifier = Modifier::default(); acc, dec; defaults when, terms, lock);
answer!(Pace: Pace; speed, acc, dec);
answer!(Contribution: Contribution; source, id, modifier);
same!(api::Headers);

impl FromApi<api::SpeedRow> for (u32, Modifier) {
    fn from_api(row: api::SpeedRow) -> Outcome<Self> {
        Ok((row.id, field("modifier", row.modifier)?))
    }
}

impl IntoApi<api::SpeedRow> for (u32, Modifier) {
    fn into_api(self) -> api::SpeedRow {
        api::SpeedRow { id: self.0, modifier: self.1.into_api() }
    }
}

impl IntoApi<api::Source> for Source {
    fn into_api(self) -> api::Source {
        use api::source::Kind;
        let kind = match self {
            Self::Gaits => Kind::Gaits(Nothing {}),
            Self::Mount => Kind::Mount(Nothing {}),
            Self::Key(key) => Kind::Key(key),
            Self::Zone => Kind::Zone(Nothing {}),
            _ => return api::Source::default(),
        };
        api::Source { kind: Some(kind) }
    }
}

impl IntoApi<api::Effect> for &Effect {
    fn into_api(self) -> api::Effect {
        api::Effect {
            source: self.source().into_api(),
            id: self.id(),
            modifiers: self.modifiers().to_vec().into_api(),
            expires: self.expires().into_api(),
        }
    }
}

impl IntoApi<api::Breakdown> for Breakdown {
    fn into_api(self) -> api::Breakdown {
        api::Breakdown {
            text: self.to_string(),
            gait: self.gait.into_api(),
            attributes: self.attributes.into_api(),
            contributions: self.contributions.into_api(),
            terms: self.terms.into_api(),
            lock: self.lock,
            speed: self.speed,
        }
    }
}

#[cfg(feature = "files")]
mod headers {
    use move_assets::{Column, Headers};

    use super::{FromApi, IntoApi, Outcome, api, field};

    enumeration!(Column: Id, Attitude, State, SpeedType, A, B, C, D, E, Lock, Acc, Dec);

    impl FromApi<api::Headers> for Headers {
        fn from_api(headers: api::Headers) -> Outcome<Self> {
            let start = headers.sheet.map_or_else(Self::default, |sheet| Self::default().on_sheet(&sheet));
            headers.list.into_iter().try_fold(start, |headers, header| {
                Ok(match field("column", header.column)? {
                    Some(column) => headers.with(&header.text, column),
                    None => headers.ignoring(&header.text),
                })
            })
        }
    }
}
