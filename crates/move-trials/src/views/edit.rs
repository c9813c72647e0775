//! What a host does that bears on who sees whom.

use move_core::{Facing, Mount, Move, Point, Request, Role, UnitId};
use move_scene::{ClientId, Command, EVERY_PHASE, Eye, SceneError, Tie, Unit, Viewer, Visibility};

use super::stage::Stage;
use crate::dice::Dice;

const UNITS_MAX: usize = 160;
/// More than share one band.
const CROWD: usize = 70;

#[derive(Debug, Clone)]
pub(super) enum Edit {
    /// Each with a client of its own, or without.
    Spawn(Vec<Unit>, bool),
    Despawn(UnitId),
    Command(UnitId, Command),
    Board {
        passenger: UnitId,
        carrier: UnitId,
    },
    Connect,
    Disconnect(ClientId),
    Reconnect(ClientId),
    GiveControl(ClientId, Role, UnitId),
    Echo(ClientId),
    Visibility(UnitId, Visibility),
    Viewer(ClientId, Viewer),
    Tie(ClientId, UnitId, Option<Tie>),
    Tag(UnitId, u32),
}

fn point(dice: &mut Dice) -> Point {
    let reach = dice.pick(&[700, 700, 700, 3000, 40_000, 1_000_000_000]);
    Point::new(dice.within(reach), dice.pick(&[0, 0, 150, 900]), dice.within(reach))
}

/// Now and then, out of range.
fn distance(dice: &mut Dice) -> u32 {
    dice.pick(&[500, 1500, 5000, 50_000, 1_000_000_000, 1_000_000_001])
}

fn layers_and_phase(dice: &mut Dice) -> (u32, u32) {
    (dice.pick(&[1, 1, 1, 2, 3, 0]), dice.pick(&[0, 0, 0, 7, EVERY_PHASE]))
}

fn visibility(dice: &mut Dice) -> Visibility {
    let (layers, phase) = layers_and_phase(dice);
    let plain = Visibility::default().on_layers(layers).in_phase(phase).hidden(dice.one_in(4));
    plain.seen_from(dice.maybe(5, distance).unwrap_or(0)).with_importance(dice.maybe(4, distance).unwrap_or(0))
}

fn viewer(dice: &mut Dice, scene: &Stage) -> Viewer {
    let (layers, phase) = layers_and_phase(dice);
    let mut viewer = Viewer::default().on_layers(layers).in_phase(phase);
    (viewer.radius, viewer.cap) = (dice.maybe(3, distance), dice.maybe(3, |dice| dice.below(8)));
    viewer.eye = dice.maybe(3, |dice| if dice.any() { Eye::At(point(dice)) } else { Eye::On(unit(dice, scene)) });
    viewer.always_sees_own = dice.any();
    viewer
}

/// One of the first few, so that edits meet. Now and then, one that is gone or never was.
fn unit(dice: &mut Dice, scene: &Stage) -> UnitId {
    let found = scene.units().nth(dice.below(10) as usize).filter(|_| !dice.one_in(20));
    found.map_or_else(|| UnitId { slot: dice.below(12), generation: dice.below(2) }, |unit| unit.id())
}

fn client(dice: &mut Dice, scene: &Stage) -> ClientId {
    let found = scene.clients().nth(dice.below(4) as usize).filter(|_| !dice.one_in(20));
    found.unwrap_or_else(|| ClientId { slot: dice.below(6), generation: dice.below(2) })
}

impl Edit {
    pub(super) fn draw(dice: &mut Dice, scene: &Stage, step: usize) -> Self {
        let (unit, other, client) = (unit(dice, scene), unit(dice, scene), client(dice, scene));
        let newcomer = |dice: &mut Dice| {
            Unit::at(point(dice)).with_speed(600).with_visibility(dice.maybe(5, visibility).unwrap_or_default())
        };
        match if step < 3 { 0 } else { dice.below(26) } {
            0..=1 if scene.unit_count() < UNITS_MAX => Self::Spawn(dice.list(5, newcomer), step != 1 && dice.any()),
            2 if scene.unit_count() < CROWD && dice.one_in(16) => {
                Self::Spawn((0..CROWD as i32).map(|x| Unit::at([x, 0, x % 9]).with_speed(600)).collect(), true)
            }
            3 => Self::Despawn(unit),
            4..=5 => Self::Command(unit, Command::Teleport(point(dice))),
            6..=8 => Self::Command(unit, Move::to(point(dice)).into()),
            9 => Self::Command(unit, Facing::Unit(other).into()),
            10..=11 => Self::Board { passenger: unit, carrier: other },
            12 => dice.pick::<fn(_) -> _>(&[Self::Disconnect, Self::Reconnect, |_| Self::Connect])(client),
            13 => Self::GiveControl(client, dice.pick(Role::ALL), unit),
            14..=15 => Self::Echo(client),
            16..=19 => Self::Visibility(unit, visibility(dice)),
            20..=21 => Self::Viewer(client, viewer(dice, scene)),
            22..=24 => Self::Tie(client, unit, dice.pick(&[Some(Tie::Revealed), Some(Tie::Always), None])),
            _ => Self::Tag(unit, dice.below(4)),
        }
    }

    /// The client that starts again with an empty view.
    pub(super) fn forgets(&self) -> Option<ClientId> {
        if let Self::Disconnect(client) | Self::Reconnect(client) = *self { Some(client) } else { None }
    }

    /// Returns the units that it has added, each with its visibility.
    pub(super) fn apply(&self, scene: &mut Stage) -> Result<Vec<(UnitId, Visibility)>, SceneError> {
        match *self {
            Self::Spawn(ref units, has_client) => {
                let mut spawn = |unit: &Unit| -> Result<_, SceneError> {
                    let id = scene.spawn(*unit)?;
                    if has_client {
                        let client = scene.connect()?;
                        scene.give_control(client, Role::Hero, id)?;
                    }
                    Ok((id, unit.visibility))
                };
                return Ok(units.iter().filter_map(|unit| spawn(unit).ok()).collect());
            }
            Self::Despawn(unit) => scene.despawn(unit)?,
            Self::Command(unit, ref command) => scene.command(unit, command.clone())?,
            Self::Board { passenger, carrier } => {
                let mut cart = Mount::vehicle(1).with_seats(2);
                cart.speeds = None;
                scene.command(carrier, cart).and_then(|()| scene.board(passenger, carrier))?;
            }
            Self::Connect => drop(scene.connect()?),
            Self::Disconnect(client) => scene.disconnect(client)?,
            Self::Reconnect(client) => scene.reconnect(client)?,
            Self::GiveControl(client, role, unit) => scene.give_control(client, role, unit)?,
            Self::Echo(client) => drop(scene.handle_request(client, &Request::echo(scene.now()))?),
            Self::Visibility(unit, visibility) => scene.set_visibility(unit, visibility)?,
            Self::Viewer(client, viewer) => scene.set_viewer(client, viewer)?,
            Self::Tie(client, unit, tie) => scene.set_tie(client, unit, tie)?,
            Self::Tag(unit, tag) => scene.set_tag(unit, tag)?,
        }
        Ok(Vec::new())
    }
}
