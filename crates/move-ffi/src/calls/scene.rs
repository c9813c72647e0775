use std::sync::Weak;
use std::time::Duration;

use bytemuck::bytes_of;
use move_core::{
    Breakdown, Event, Fixed, GroundChange, Instant, Mover, Point, Role, Rules, SpeedTable, UnitId, WatchId, ZoneId,
};
use move_nav::AnyMap;
use move_net::{RequestDecoder, UpdateEncoder};
use move_scene::{
    ClientId, Command, Digest, Hit, Keep, Scene, SceneError, Sight, Tie, Unit, UnitRef, ViewChange, Viewer, Visibility,
    Watch, Zone,
};
use prost::Message;

use crate::api;
use crate::convert::IntoApi;
use crate::failure::{Outcome, SurefootStatus};
use crate::handles::{self, Handle, Object};
use crate::layouts::{SurefootEvent, SurefootPosition, SurefootUpdate, push_record};

pub(crate) struct Host {
    pub(super) scene: Scene<AnyMap>,
    /// Events that a stage has drained to count them, and that the game has yet to get.
    pub(super) counted_events: Vec<Event>,
    /// It is alive while a stage has the scene.
    pub(super) stage: Weak<()>,
    encoder: UpdateEncoder,
    /// Kept only for its memory.
    positions: Vec<Point>,
}

impl Object for Host {
    const KIND: &'static str = "Scene";
}

pub(crate) fn with<R>(handle: Handle, act: impl FnOnce(&mut Host) -> Outcome<R>) -> Outcome<R> {
    handles::with(handle, act)
}

pub(super) fn open(scene: Scene<AnyMap>) -> Outcome<Handle> {
    handles::open(Host {
        scene,
        counted_events: Vec::new(),
        stage: Weak::new(),
        encoder: UpdateEncoder::default(),
        positions: Vec::new(),
    })
}

pub(crate) fn new(terrain: AnyMap, rules: Option<Rules>, now: Instant) -> Outcome<Handle> {
    let rules = rules.unwrap_or_default();
    rules.validate()?;
    open(Scene::starting_at(now, terrain, rules))
}

pub(crate) fn restore(save: Vec<u8>, terrain: Option<AnyMap>) -> Outcome<Handle> {
    open(match terrain {
        Some(terrain) => Scene::restore_on(terrain, &save)?,
        None => Scene::restore(&save)?,
    })
}

/// Methods that are the scene's own. Those marked `?` can fail.
macro_rules! as_the_scene_does {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $answer:ty $(, $fallible:tt)?;)+) => {$(
        pub(crate) fn $name(host: &mut Host, $($argument: $kind),*) -> Outcome<$answer> {
            let answer = host.scene.$name($($argument),*) $($fallible)?;
            Ok(answer)
        }
    )+};
}

as_the_scene_does! {
    now() -> Instant;
    advance(span: Duration) -> ();
    advance_to(now: Instant) -> ();
    spawn(unit: Unit) -> UnitId, ?;
    despawn(unit: UnitId) -> (), ?;
    command(unit: UnitId, command: Command) -> (), ?;
    travel(unit: UnitId, goal: Point) -> (), ?;
    board(passenger: UnitId, carrier: UnitId) -> (), ?;
    alight(passenger: UnitId) -> (), ?;
    set_speed_table(table: SpeedTable) -> (), ?;
    connect() -> ClientId, ?;
    disconnect(client: ClientId) -> (), ?;
    reconnect(client: ClientId) -> (), ?;
    give_control(client: ClientId, role: Role, unit: UnitId) -> (), ?;
    take_control(unit: UnitId) -> (), ?;
    controlled(client: ClientId, role: Role) -> Option<UnitId>;
    sight() -> Sight;
    set_sight(sight: Sight) -> (), ?;
    change_ground(changes: Vec<GroundChange>) -> (), ?;
    unit_count() -> usize;
    hits(hit: Hit) -> Vec<UnitId>, ?;
    seen_at(round_trip: Duration, delay_others: Duration) -> Instant;
    set_groups(unit: UnitId, groups: u32) -> (), ?;
    set_tag(unit: UnitId, tag: u32) -> (), ?;
    set_visibility(unit: UnitId, visibility: Visibility) -> (), ?;
    viewer(client: ClientId) -> Viewer, ?;
    set_viewer(client: ClientId, viewer: Viewer) -> (), ?;
    tie(client: ClientId, unit: UnitId) -> Option<Tie>, ?;
    set_tie(client: ClientId, unit: UnitId, tie: Option<Tie>) -> (), ?;
    add_zone(zone: Zone) -> ZoneId, ?;
    remove_zone(zone: ZoneId) -> (), ?;
    add_watch(owner: UnitId, watch: Watch) -> WatchId, ?;
    remove_watch(watch: WatchId) -> (), ?;
    save() -> Vec<u8>, ?;
    save_without_terrain() -> Vec<u8>;
    start_recording(keep: Keep) -> (), ?;
    take_recording() -> Vec<u8>;
    stop_recording() -> Vec<u8>;
}

pub(crate) fn drain_events(host: &mut Host, out: &mut Vec<u8>) -> Outcome<()> {
    for Event { at, unit, kind, .. } in host.counted_events.drain(..).chain(host.scene.drain_events()) {
        let details: api::EventKind = kind.into_api();
        let head = |mut body: &[u8]| SurefootEvent {
            at: at.as_micros(),
            slot: unit.slot,
            generation: unit.generation,
            length: body.len() as u32,
            kind: prost::encoding::decode_key(&mut body).map_or(0, |(number, _)| number),
        };
        push_record(out, |out| details.encode_raw(out), head);
    }
    Ok(())
}

pub(crate) fn publish(host: &mut Host, out: &mut Vec<u8>) -> Outcome<()> {
    if host.stage.strong_count() > 0 {
        return Err(SurefootStatus::WrongState.because("a stage has this scene, so publish through that"));
    }
    let mut encoder = host.encoder.tick();
    for (ClientId { slot, generation }, view) in host.scene.publish() {
        let head = |body: &[u8]| SurefootUpdate { slot, generation, length: body.len() as u64 };
        push_record(out, |out| encoder.encode(&view, out), head);
    }
    Ok(())
}

pub(crate) fn positions(host: &mut Host, out: &mut Vec<u8>) -> Outcome<()> {
    host.scene.positions(&mut host.positions);
    for &position in &host.positions {
        let api::Point { x, y, z } = position.into_api();
        out.extend_from_slice(bytes_of(&SurefootPosition { x, y, z }));
    }
    Ok(())
}

pub(crate) fn extract(host: &mut Host, unit: UnitId) -> Outcome<Vec<u8>> {
    Ok(host.scene.extract(unit)?.save())
}

pub(crate) fn save_unit(host: &mut Host, unit: UnitId) -> Outcome<Vec<u8>> {
    Ok(known(host, unit)?.to_mover().save())
}

pub(crate) fn adopt(host: &mut Host, save: Vec<u8>, tag: u32) -> Outcome<UnitId> {
    Ok(host.scene.adopt(Mover::restore(&save)?, tag)?)
}

pub(crate) fn extract_party(host: &mut Host, client: ClientId) -> Outcome<Vec<u8>> {
    Ok(host.scene.extract_party(client)?.save())
}

pub(crate) fn adopt_party(host: &mut Host, client: ClientId, save: Vec<u8>) -> Outcome<Vec<UnitId>> {
    Ok(host.scene.adopt_party(client, move_scene::Party::restore(&save)?)?)
}

pub(crate) fn forgive(host: &mut Host, span: std::time::Duration) -> Outcome<()> {
    host.scene.forgive(span);
    Ok(())
}

pub(crate) fn speed_table(host: &mut Host) -> Outcome<Handle> {
    handles::open_shared(host.scene.speed_table().clone())
}

pub(crate) fn clients(host: &mut Host) -> Outcome<Vec<ClientId>> {
    Ok(host.scene.clients().collect())
}

pub(crate) fn handle_request(
    host: &mut Host,
    client: ClientId,
    request: Vec<u8>,
    decoder: Option<RequestDecoder>,
) -> Outcome<i32> {
    let request = decoder.unwrap_or_default().decode(&request)?.request;
    match host.scene.handle_request(client, &request) {
        Ok(verdict) => Ok(verdict.into_api()),
        // A cheater must not be able to make the host throw exceptions by the thousand.
        Err(SceneError::Move(_)) => Ok(api::Verdict::Refused as i32),
        Err(error) => Err(error.into()),
    }
}

pub(crate) fn rules(host: &mut Host) -> Outcome<Rules> {
    Ok(*host.scene.rules())
}

pub(crate) fn visible(host: &mut Host, client: ClientId) -> Outcome<Vec<u32>> {
    Ok(host.scene.visible(client).to_vec())
}

pub(crate) fn observers(host: &mut Host, unit: UnitId) -> Outcome<Vec<ClientId>> {
    Ok(host.scene.observers(unit)?.collect())
}

pub(crate) fn view_changes(host: &mut Host) -> Outcome<Vec<ViewChange>> {
    Ok(host.scene.view_changes().collect())
}

pub(crate) fn terrain(host: &mut Host) -> Outcome<Handle> {
    handles::open_shared(host.scene.terrain().clone())
}

pub(crate) fn replace_terrain(host: &mut Host, terrain: AnyMap) -> Outcome<()> {
    host.scene.edit_terrain(|old| *old = terrain);
    Ok(())
}

pub(crate) fn unit(host: &mut Host, unit: UnitId) -> Outcome<Option<UnitRef<'_>>> {
    Ok(host.scene.unit(unit))
}

pub(crate) fn position(host: &mut Host, unit: UnitId) -> Outcome<Point> {
    Ok(known(host, unit)?.position())
}

pub(crate) fn motion_at(host: &mut Host, unit: UnitId, at: Instant) -> Outcome<(UnitRef<'_>, Instant)> {
    Ok((known(host, unit)?, at))
}

pub(crate) fn breakdown(host: &mut Host, unit: UnitId) -> Outcome<Breakdown> {
    Ok(known(host, unit)?.breakdown())
}

pub(crate) fn units(host: &mut Host) -> Outcome<Vec<UnitId>> {
    Ok(host.scene.units().map(|unit| unit.id()).collect())
}

pub(crate) fn near(host: &mut Host, centre: Point, radius: Fixed, height: Option<u32>) -> Outcome<Vec<UnitId>> {
    Ok(match height {
        Some(height) => host.scene.near_within_height(centre, radius, height).collect(),
        None => host.scene.near(centre, radius).collect(),
    })
}

pub(crate) fn units_in_zone(host: &mut Host, zone: ZoneId) -> Outcome<Vec<UnitId>> {
    Ok(host.scene.units_in_zone(zone)?.collect())
}

pub(crate) fn units_in_range(host: &mut Host, watch: WatchId) -> Outcome<Vec<UnitId>> {
    Ok(host.scene.units_in_range(watch)?.collect())
}

pub(crate) fn digest(host: &mut Host) -> Outcome<u64> {
    let mut digest = Digest::default();
    digest.add_scene(&host.scene);
    Ok(digest.value())
}

fn known(host: &Host, unit: UnitId) -> Outcome<UnitRef<'_>> {
    Ok(host.scene.unit(unit).ok_or(SceneError::UnknownUnit(unit))?)
}
