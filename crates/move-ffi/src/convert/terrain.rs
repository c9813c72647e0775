use move_assets::{MapSettings, Mark, MarkKind, MeshSettings, RawSettings};
use move_core::{GroundChange, Link, LinkKind, Passage, Point, Step, Trip};
use move_nav::{Area, HeightMap, Heights, Surface};

use super::traits::{FromApi, IntoApi, case, field};
use crate::api;
use crate::failure::Outcome;

enumeration!(Passage: Land, Water, LandAndWater);
enumeration!(Surface: Wall, Ground, Water);
enumeration!(LinkKind: Jump, Teleport);

enumeration!(MarkKind: Point, Line, Area);

record!(
    MapSettings: MapSettings = MapSettings::default();
    water_layer, wall_property, water_property;
    defaults collision_layer, cells_per_tile, tile_shapes
);
record!(RawSettings: RawSettings = RawSettings::default(); columns, is_big_endian; defaults is_flipped);
record!(GroundChange: GroundChange = GroundChange { part: 0, state: 0 }; part, state);
record!(
    Trip: Trip = Trip::new(Point::ZERO, Point::ZERO, Passage::Land);
    from, to;
    defaults passage, radius, goes_near, takes_links
);
answer!(Link: Link; id, from, to, kind);
same!(api::GridSettings, api::Level, api::MeshSettings, api::NamedFile);

impl IntoApi<api::Mark> for Mark {
    fn into_api(self) -> api::Mark {
        api::Mark {
            name: self.name,
            class_name: self.class,
            layer: self.layer,
            kind: self.kind.into_api(),
            points: self.points.into_api(),
            centre: self.centre.into_api(),
            properties: self.properties.into_iter().map(|(name, text)| api::MarkProperty { name, text }).collect(),
        }
    }
}

impl FromApi<api::Heights> for Heights {
    fn from_api(heights: api::Heights) -> Outcome<Self> {
        use api::heights::Kind;
        Ok(match case(heights.kind)? {
            Kind::Level(_) => Self::Level,
            Kind::Unknown(_) => Self::Unknown,
            Kind::Map(map) => Self::Map(HeightMap::new(map.columns, map.rows, map.samples)?),
            Kind::Image(api::heights::Image { file, black, white, raw: Some(raw) }) => {
                Self::Map(move_assets::parse_raw_heights(&file, black, white, field("raw", raw)?)?)
            }
            #[cfg(feature = "files")]
            Kind::Image(image) => Self::Map(move_assets::parse_heights(&image.file, image.black, image.white)?),
            #[cfg(not(feature = "files"))]
            Kind::Image(_) => return Err(crate::failure::needs_files("an image")),
        })
    }
}

impl FromApi<api::Area> for (u16, Area) {
    fn from_api(area: api::Area) -> Outcome<Self> {
        let kind = if area.is_water() { Area::WATER } else { Area::GROUND };
        Ok((field("number", area.number)?, kind.with_cost_percent(area.cost_percent()).with_open(area.is_open())))
    }
}

impl FromApi<api::MeshSettings> for MeshSettings {
    fn from_api(message: api::MeshSettings) -> Outcome<Self> {
        let mut settings = Self::default();
        settings.scale = message.scale();
        settings.mirror = message.mirror();
        settings.excluded_flags = field("excluded_flags", message.excluded_flags())?;
        settings.step_height = message.step_height;
        settings.areas.extend(field::<Vec<(u16, Area)>, _>("areas", message.areas)?);
        settings.teleport_areas.extend(field::<Vec<u16>, _>("teleport_areas", message.teleport_areas)?);
        Ok(settings)
    }
}

impl IntoApi<api::Bounds> for [Point; 2] {
    fn into_api(self) -> api::Bounds {
        api::Bounds { least: self[0].into_api(), most: self[1].into_api() }
    }
}

impl IntoApi<api::Step> for Step {
    fn into_api(self) -> api::Step {
        use api::step::Kind;
        let kind = match self {
            Self::Walk(point) => Kind::Walk(point.into_api()),
            Self::Cross(link) => Kind::Cross(link.into_api()),
        };
        api::Step { kind: Some(kind) }
    }
}
