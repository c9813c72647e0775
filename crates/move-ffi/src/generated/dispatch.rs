// Generated from the .proto files of move-ffi.

use prost::Message;

use crate::convert::{FromApi, IntoApi, field};
use crate::failure::{Outcome, SurefootStatus};
use crate::handles::Handle;
use crate::{api, calls};

fn decode<M: Message + Default>(arguments: &[u8]) -> Outcome<M> {
    M::decode(arguments).map_err(|error| SurefootStatus::BadArgument.because(error))
}

/// `None` if there is no such method.
pub(crate) fn dispatch(service: &str, method: &str, object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Option<Outcome<()>> {
    let call: fn(Handle, &[u8], &mut Vec<u8>) -> Outcome<()> = match service {
        "RulesFactory" => match method {
            "Preset" => rules_factory_preset,
            _ => return None,
        },
        "GrantsFactory" => match method {
            "Athlete" => grants_factory_athlete,
            "Trusting" => grants_factory_trusting,
            "Aquatic" => grants_factory_aquatic,
            _ => return None,
        },
        "AttributesFactory" => match method {
            "FromSpeed" => attributes_factory_from_speed,
            _ => return None,
        },
        "ModifierFactory" => match method {
            "Percent" => modifier_factory_percent,
            _ => return None,
        },
        "SpeedTableFactory" => match method {
            "FromBytes" => speed_table_factory_from_bytes,
            "FromRows" => speed_table_factory_from_rows,
            _ => return None,
        },
        "SpeedTable" => match method {
            "Rows" => speed_table_rows,
            _ => return None,
        },
        "MoveFactory" => match method {
            "To" => move_factory_to,
            "RouteTo" => move_factory_route_to,
            _ => return None,
        },
        "SpecialFactory" => match method {
            "Knockback" => special_factory_knockback,
            _ => return None,
        },
        "FollowFactory" => match method {
            "Attack" => follow_factory_attack,
            "KeepRange" => follow_factory_keep_range,
            _ => return None,
        },
        "GroundChangeFactory" => match method {
            "Door" => ground_change_factory_door,
            _ => return None,
        },
        "LevelFactory" => match method {
            "Read" => level_factory_read,
            _ => return None,
        },
        "TerrainMapFactory" => match method {
            "OpenGrid" => terrain_map_factory_open_grid,
            "FromCells" => terrain_map_factory_from_cells,
            "FromGridFile" => terrain_map_factory_from_grid_file,
            "FromMeshFile" => terrain_map_factory_from_mesh_file,
            "FromBytes" => terrain_map_factory_from_bytes,
            _ => return None,
        },
        "TerrainMap" => match method {
            "Bounds" => terrain_map_bounds,
            "Obstacle" => terrain_map_obstacle,
            "GroundHeight" => terrain_map_ground_height,
            "IsWater" => terrain_map_is_water,
            "Plan" => terrain_map_plan,
            "Nearest" => terrain_map_nearest,
            "Paint" => terrain_map_paint,
            "Checksum" => terrain_map_checksum,
            "ToBytes" => terrain_map_to_bytes,
            _ => return None,
        },
        "UpdateFactory" => match method {
            "Decode" => update_factory_decode,
            _ => return None,
        },
        "UnitFactory" => match method {
            "At" => unit_factory_at,
            _ => return None,
        },
        "SceneFactory" => match method {
            "New" => scene_factory_new,
            "Restore" => scene_factory_restore,
            _ => return None,
        },
        "Scene" => match method {
            "Now" => scene_now,
            "Advance" => scene_advance,
            "Forgive" => scene_forgive,
            "AdvanceTo" => scene_advance_to,
            "DrainEvents" => scene_drain_events,
            "Publish" => scene_publish,
            "Positions" => scene_positions,
            "Spawn" => scene_spawn,
            "Despawn" => scene_despawn,
            "Extract" => scene_extract,
            "SaveUnit" => scene_save_unit,
            "Adopt" => scene_adopt,
            "ExtractParty" => scene_extract_party,
            "AdoptParty" => scene_adopt_party,
            "Command" => scene_command,
            "Travel" => scene_travel,
            "Board" => scene_board,
            "Alight" => scene_alight,
            "SetSpeedTable" => scene_set_speed_table,
            "SpeedTable" => scene_speed_table,
            "Connect" => scene_connect,
            "Disconnect" => scene_disconnect,
            "Reconnect" => scene_reconnect,
            "GiveControl" => scene_give_control,
            "TakeControl" => scene_take_control,
            "Controlled" => scene_controlled,
            "Clients" => scene_clients,
            "HandleRequest" => scene_handle_request,
            "Rules" => scene_rules,
            "Sight" => scene_sight,
            "SetSight" => scene_set_sight,
            "Visible" => scene_visible,
            "Terrain" => scene_terrain,
            "ChangeGround" => scene_change_ground,
            "ReplaceTerrain" => scene_replace_terrain,
            "Unit" => scene_unit,
            "Position" => scene_position,
            "MotionAt" => scene_motion_at,
            "Breakdown" => scene_breakdown,
            "Units" => scene_units,
            "UnitCount" => scene_unit_count,
            "Near" => scene_near,
            "Hits" => scene_hits,
            "SeenAt" => scene_seen_at,
            "SetGroups" => scene_set_groups,
            "AddZone" => scene_add_zone,
            "RemoveZone" => scene_remove_zone,
            "UnitsInZone" => scene_units_in_zone,
            "AddWatch" => scene_add_watch,
            "RemoveWatch" => scene_remove_watch,
            "UnitsInRange" => scene_units_in_range,
            "Save" => scene_save,
            "SaveWithoutTerrain" => scene_save_without_terrain,
            "StartRecording" => scene_start_recording,
            "TakeRecording" => scene_take_recording,
            "StopRecording" => scene_stop_recording,
            "Digest" => scene_digest,
            "SetVisibility" => scene_set_visibility,
            "Viewer" => scene_viewer,
            "SetViewer" => scene_set_viewer,
            "Tie" => scene_tie,
            "SetTie" => scene_set_tie,
            "SetTag" => scene_set_tag,
            "Observers" => scene_observers,
            "ViewChanges" => scene_view_changes,
            _ => return None,
        },
        "ReplayFactory" => match method {
            "New" => replay_factory_new,
            _ => return None,
        },
        "Replay" => match method {
            "Next" => replay_next,
            "Scene" => replay_scene,
            "Entries" => replay_entries,
            "BytesLeft" => replay_bytes_left,
            "KeepGoing" => replay_keep_going,
            _ => return None,
        },
        "Client" => match method {
            "AdvanceTo" => client_advance_to,
            "Poses" => client_poses,
            "Now" => client_now,
            "ServerNow" => client_server_now,
            "RoundTrip" => client_round_trip,
            "IsStalled" => client_is_stalled,
            "Travel" => client_travel,
            "Steer" => client_steer,
            "StopSteering" => client_stop_steering,
            "Stop" => client_stop,
            "Jump" => client_jump,
            "JumpTo" => client_jump_to,
            "SetGait" => client_set_gait,
            "Face" => client_face,
            "KeepFacing" => client_keep_facing,
            "StopFacing" => client_stop_facing,
            "PassThrough" => client_pass_through,
            "Status" => client_status,
            "Goal" => client_goal,
            "PredictedPosition" => client_predicted_position,
            "OwnPose" => client_own_pose,
            "Pose" => client_pose,
            "ObservedPose" => client_observed_pose,
            "Terrain" => client_terrain,
            "ReplaceTerrain" => client_replace_terrain,
            _ => return None,
        },
        "SessionFactory" => match method {
            "New" => session_factory_new,
            _ => return None,
        },
        "Session" => match method {
            "Join" => session_join,
            "Leave" => session_leave,
            "IsJoined" => session_is_joined,
            "HandleBytes" => session_handle_bytes,
            "PollBytes" => session_poll_bytes,
            "SendGame" => session_send_game,
            "PollEvent" => session_poll_event,
            _ => return None,
        },
        "BareClientFactory" => match method {
            "New" => bare_client_factory_new,
            _ => return None,
        },
        "BareClient" => match method {
            "HandleUpdate" => bare_client_handle_update,
            "HandleRoundTrip" => bare_client_handle_round_trip,
            "Reconnect" => bare_client_reconnect,
            "PollRequest" => bare_client_poll_request,
            "PollEvent" => bare_client_poll_event,
            _ => return None,
        },
        "HubFactory" => match method {
            "New" => hub_factory_new,
            _ => return None,
        },
        "Hub" => match method {
            "AddScene" => hub_add_scene,
            "Connect" => hub_connect,
            "Kick" => hub_kick,
            "PollDeparture" => hub_poll_departure,
            "FinishDeparture" => hub_finish_departure,
            "Metrics" => hub_metrics,
            _ => return None,
        },
        "Stage" => match method {
            "AdvanceTo" => stage_advance_to,
            "Publish" => stage_publish,
            "NextTick" => stage_next_tick,
            "Number" => stage_number,
            "SendGame" => stage_send_game,
            "Kick" => stage_kick,
            "HandOver" => stage_hand_over,
            _ => return None,
        },
        "Connection" => match method {
            "HandleBytes" => connection_handle_bytes,
            "PendingLogin" => connection_pending_login,
            "Admit" => connection_admit,
            "HandleEmptyMessage" => connection_handle_empty_message,
            "AdvanceTo" => connection_advance_to,
            "TakeBytes" => connection_take_bytes,
            "Goodbye" => connection_goodbye,
            "SayGoodbye" => connection_say_goodbye,
            "Player" => connection_player,
            "Deadline" => connection_deadline,
            _ => return None,
        },
        _ => return None,
    };
    Some(call(object, arguments, out))
}

fn rules_factory_preset(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::PresetArguments = decode(arguments)?;
    let name = field("name", given.name)?;
    IntoApi::<api::Rules>::into_api(calls::values::rules_preset(name)?).encode_raw(out);
    Ok(())
}

fn grants_factory_athlete(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    IntoApi::<api::Grants>::into_api(calls::values::grants_athlete()?).encode_raw(out);
    Ok(())
}

fn grants_factory_trusting(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    IntoApi::<api::Grants>::into_api(calls::values::grants_trusting()?).encode_raw(out);
    Ok(())
}

fn grants_factory_aquatic(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    IntoApi::<api::Grants>::into_api(calls::values::grants_aquatic()?).encode_raw(out);
    Ok(())
}

fn attributes_factory_from_speed(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::SpeedArguments = decode(arguments)?;
    let speed = field("speed", given.speed)?;
    IntoApi::<api::Attributes>::into_api(calls::values::attributes_from_speed(speed)?).encode_raw(out);
    Ok(())
}

fn modifier_factory_percent(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::PercentArguments = decode(arguments)?;
    let percent = field("percent", given.percent)?;
    IntoApi::<api::Modifier>::into_api(calls::values::modifier_percent(percent)?).encode_raw(out);
    Ok(())
}

fn speed_table_factory_from_bytes(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::SpeedFileArguments = decode(arguments)?;
    let file = field("file", given.file)?;
    let headers = field("headers", given.headers)?;
    api::SpeedTableAnswer { speed_table: calls::speed_table::from_bytes(file, headers)?.into_api() }.encode_raw(out);
    Ok(())
}

fn speed_table_factory_from_rows(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::SpeedRowsArguments = decode(arguments)?;
    let rows = field("rows", given.rows)?;
    api::SpeedTableAnswer { speed_table: calls::speed_table::from_rows(rows)?.into_api() }.encode_raw(out);
    Ok(())
}

fn speed_table_rows(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::speed_table::with(object, |it| {
        api::SpeedRowsAnswer { value: calls::speed_table::rows(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn move_factory_to(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::GoalArguments = decode(arguments)?;
    let goal = field("goal", given.goal)?;
    IntoApi::<api::Move>::into_api(calls::values::move_to(goal)?).encode_raw(out);
    Ok(())
}

fn move_factory_route_to(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::GoalArguments = decode(arguments)?;
    let goal = field("goal", given.goal)?;
    IntoApi::<api::Move>::into_api(calls::values::move_route_to(goal)?).encode_raw(out);
    Ok(())
}

fn special_factory_knockback(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::KnockbackArguments = decode(arguments)?;
    let source = field("source", given.source)?;
    let distance = field("distance", given.distance)?;
    let duration = field("duration", given.duration)?;
    IntoApi::<api::Special>::into_api(calls::values::special_knockback(source, distance, duration)?).encode_raw(out);
    Ok(())
}

fn follow_factory_attack(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::AttackArguments = decode(arguments)?;
    let target = field("target", given.target)?;
    let gap = field("gap", given.gap)?;
    IntoApi::<api::Follow>::into_api(calls::values::follow_attack(target, gap)?).encode_raw(out);
    Ok(())
}

fn follow_factory_keep_range(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::KeepRangeArguments = decode(arguments)?;
    let target = field("target", given.target)?;
    let least = field("least", given.least)?;
    let most = field("most", given.most)?;
    IntoApi::<api::Follow>::into_api(calls::values::follow_keep_range(target, least, most)?).encode_raw(out);
    Ok(())
}

fn ground_change_factory_door(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::DoorArguments = decode(arguments)?;
    let area = field("area", given.area)?;
    let is_open = field("is_open", given.is_open)?;
    IntoApi::<api::GroundChange>::into_api(calls::values::ground_change_door(area, is_open)?).encode_raw(out);
    Ok(())
}

fn level_factory_read(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::GridFileArguments = decode(arguments)?;
    let file = field("file", given.file)?;
    let grid = field("grid", given.grid)?;
    let map = field("map", given.map)?;
    let named_files = field("named_files", given.named_files)?;
    IntoApi::<api::Level>::into_api(calls::values::level_read(file, grid, map, named_files)?).encode_raw(out);
    Ok(())
}

fn terrain_map_factory_open_grid(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::OpenGridArguments = decode(arguments)?;
    let columns = field("columns", given.columns)?;
    let rows = field("rows", given.rows)?;
    let grid = field("grid", given.grid)?;
    api::TerrainMapAnswer { terrain_map: calls::terrain_map::open_grid(columns, rows, grid)?.into_api() }.encode_raw(out);
    Ok(())
}

fn terrain_map_factory_from_cells(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::CellsArguments = decode(arguments)?;
    let columns = field("columns", given.columns)?;
    let surfaces = field("surfaces", given.surfaces)?;
    let grid = field("grid", given.grid)?;
    api::TerrainMapAnswer { terrain_map: calls::terrain_map::from_cells(columns, surfaces, grid)?.into_api() }.encode_raw(out);
    Ok(())
}

fn terrain_map_factory_from_grid_file(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::GridFileArguments = decode(arguments)?;
    let file = field("file", given.file)?;
    let grid = field("grid", given.grid)?;
    let map = field("map", given.map)?;
    let named_files = field("named_files", given.named_files)?;
    api::TerrainMapAnswer { terrain_map: calls::terrain_map::from_grid_file(file, grid, map, named_files)?.into_api() }.encode_raw(out);
    Ok(())
}

fn terrain_map_factory_from_mesh_file(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::MeshFileArguments = decode(arguments)?;
    let file = field("file", given.file)?;
    let mesh = field("mesh", given.mesh)?;
    api::TerrainMapAnswer { terrain_map: calls::terrain_map::from_mesh_file(file, mesh)?.into_api() }.encode_raw(out);
    Ok(())
}

fn terrain_map_factory_from_bytes(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::BytesArguments = decode(arguments)?;
    let bytes = field("bytes", given.bytes)?;
    api::TerrainMapAnswer { terrain_map: calls::terrain_map::from_bytes(bytes)?.into_api() }.encode_raw(out);
    Ok(())
}

fn terrain_map_bounds(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::terrain_map::with(object, |it| {
        IntoApi::<api::Bounds>::into_api(calls::terrain_map::bounds(it)?).encode_raw(out);
        Ok(())
    })
}

fn terrain_map_obstacle(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::LegArguments = decode(arguments)?;
    let from = field("from", given.from)?;
    let to = field("to", given.to)?;
    let passage = field("passage", given.passage.unwrap_or(given.passage() as i32))?;
    calls::terrain_map::with(object, |it| {
        api::MaybePointAnswer { value: calls::terrain_map::obstacle(it, from, to, passage)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn terrain_map_ground_height(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::PlaceArguments = decode(arguments)?;
    let at = field("at", given.at)?;
    calls::terrain_map::with(object, |it| {
        api::HeightAnswer { value: calls::terrain_map::ground_height(it, at)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn terrain_map_is_water(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::PlaceArguments = decode(arguments)?;
    let at = field("at", given.at)?;
    calls::terrain_map::with(object, |it| {
        api::FlagAnswer { value: calls::terrain_map::is_water(it, at)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn terrain_map_plan(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::Trip = decode(arguments)?;
    let trip = FromApi::from_api(given)?;
    calls::terrain_map::with(object, |it| {
        api::StepsAnswer { value: calls::terrain_map::plan(it, trip)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn terrain_map_nearest(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::PlaceArguments = decode(arguments)?;
    let at = field("at", given.at)?;
    calls::terrain_map::with(object, |it| {
        api::MaybePointAnswer { value: calls::terrain_map::nearest(it, at)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn terrain_map_paint(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::PaintArguments = decode(arguments)?;
    let column = field("column", given.column)?;
    let row = field("row", given.row)?;
    let surface = field("surface", given.surface)?;
    calls::terrain_map::with(object, |it| {
        IntoApi::<api::GroundChange>::into_api(calls::terrain_map::paint(it, column, row, surface)?).encode_raw(out);
        Ok(())
    })
}

fn terrain_map_checksum(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::terrain_map::with(object, |it| {
        api::NumberAnswer { value: calls::terrain_map::checksum(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn terrain_map_to_bytes(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::terrain_map::with(object, |it| {
        api::BytesAnswer { value: calls::terrain_map::to_bytes(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn update_factory_decode(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::BytesArguments = decode(arguments)?;
    let bytes = field("bytes", given.bytes)?;
    IntoApi::<api::Update>::into_api(calls::values::update_decode(bytes)?).encode_raw(out);
    Ok(())
}

fn unit_factory_at(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::UnitAtArguments = decode(arguments)?;
    let position = field("position", given.position)?;
    let speed = field("speed", given.speed)?;
    IntoApi::<api::Unit>::into_api(calls::values::unit_at(position, speed)?).encode_raw(out);
    Ok(())
}

fn scene_factory_new(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::NewSceneArguments = decode(arguments)?;
    let terrain_map = field("terrain_map", given.terrain_map)?;
    let rules = field("rules", given.rules)?;
    let now = field("now", given.now())?;
    api::SceneAnswer { scene: calls::scene::new(terrain_map, rules, now)?.into_api() }.encode_raw(out);
    Ok(())
}

fn scene_factory_restore(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RestoreArguments = decode(arguments)?;
    let save = field("save", given.save)?;
    let terrain_map = field("terrain_map", given.terrain_map)?;
    api::SceneAnswer { scene: calls::scene::restore(save, terrain_map)?.into_api() }.encode_raw(out);
    Ok(())
}

fn scene_now(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        api::InstantAnswer { value: calls::scene::now(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_advance(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::SpanArguments = decode(arguments)?;
    let span = field("span", given.span)?;
    calls::scene::with(object, |it| {
        calls::scene::advance(it, span)?;
        Ok(())
    })
}

fn scene_forgive(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::SpanArguments = decode(arguments)?;
    let span = field("span", given.span)?;
    calls::scene::with(object, |it| {
        calls::scene::forgive(it, span)?;
        Ok(())
    })
}

fn scene_advance_to(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::NowArguments = decode(arguments)?;
    let now = field("now", given.now)?;
    calls::scene::with(object, |it| {
        calls::scene::advance_to(it, now)?;
        Ok(())
    })
}

fn scene_drain_events(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        calls::scene::drain_events(it, out)?;
        Ok(())
    })
}

fn scene_publish(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        calls::scene::publish(it, out)?;
        Ok(())
    })
}

fn scene_positions(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        calls::scene::positions(it, out)?;
        Ok(())
    })
}

fn scene_spawn(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::Unit = decode(arguments)?;
    let unit = FromApi::from_api(given)?;
    calls::scene::with(object, |it| {
        IntoApi::<api::UnitId>::into_api(calls::scene::spawn(it, unit)?).encode_raw(out);
        Ok(())
    })
}

fn scene_despawn(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::UnitArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    calls::scene::with(object, |it| {
        calls::scene::despawn(it, unit)?;
        Ok(())
    })
}

fn scene_extract(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::UnitArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    calls::scene::with(object, |it| {
        api::BytesAnswer { value: calls::scene::extract(it, unit)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_save_unit(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::UnitArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    calls::scene::with(object, |it| {
        api::BytesAnswer { value: calls::scene::save_unit(it, unit)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_adopt(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::AdoptArguments = decode(arguments)?;
    let save = field("save", given.save)?;
    let tag = field("tag", given.tag)?;
    calls::scene::with(object, |it| {
        IntoApi::<api::UnitId>::into_api(calls::scene::adopt(it, save, tag)?).encode_raw(out);
        Ok(())
    })
}

fn scene_extract_party(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::ClientArguments = decode(arguments)?;
    let client = field("client", given.client)?;
    calls::scene::with(object, |it| {
        api::BytesAnswer { value: calls::scene::extract_party(it, client)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_adopt_party(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::AdoptPartyArguments = decode(arguments)?;
    let client = field("client", given.client)?;
    let save = field("save", given.save)?;
    calls::scene::with(object, |it| {
        api::UnitsAnswer { value: calls::scene::adopt_party(it, client, save)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_command(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::CommandArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    let command = field("command", given.command)?;
    calls::scene::with(object, |it| {
        calls::scene::command(it, unit, command)?;
        Ok(())
    })
}

fn scene_travel(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::TravelArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    let goal = field("goal", given.goal)?;
    calls::scene::with(object, |it| {
        calls::scene::travel(it, unit, goal)?;
        Ok(())
    })
}

fn scene_board(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::BoardArguments = decode(arguments)?;
    let passenger = field("passenger", given.passenger)?;
    let carrier = field("carrier", given.carrier)?;
    calls::scene::with(object, |it| {
        calls::scene::board(it, passenger, carrier)?;
        Ok(())
    })
}

fn scene_alight(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::UnitArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    calls::scene::with(object, |it| {
        calls::scene::alight(it, unit)?;
        Ok(())
    })
}

fn scene_set_speed_table(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::SpeedTableArguments = decode(arguments)?;
    let speed_table = field("speed_table", given.speed_table)?;
    calls::scene::with(object, |it| {
        calls::scene::set_speed_table(it, speed_table)?;
        Ok(())
    })
}

fn scene_speed_table(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        api::SpeedTableAnswer { speed_table: calls::scene::speed_table(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_connect(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        IntoApi::<api::ClientId>::into_api(calls::scene::connect(it)?).encode_raw(out);
        Ok(())
    })
}

fn scene_disconnect(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::ClientArguments = decode(arguments)?;
    let client = field("client", given.client)?;
    calls::scene::with(object, |it| {
        calls::scene::disconnect(it, client)?;
        Ok(())
    })
}

fn scene_reconnect(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::ClientArguments = decode(arguments)?;
    let client = field("client", given.client)?;
    calls::scene::with(object, |it| {
        calls::scene::reconnect(it, client)?;
        Ok(())
    })
}

fn scene_give_control(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::GiveControlArguments = decode(arguments)?;
    let client = field("client", given.client)?;
    let role = field("role", given.role)?;
    let unit = field("unit", given.unit)?;
    calls::scene::with(object, |it| {
        calls::scene::give_control(it, client, role, unit)?;
        Ok(())
    })
}

fn scene_take_control(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::UnitArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    calls::scene::with(object, |it| {
        calls::scene::take_control(it, unit)?;
        Ok(())
    })
}

fn scene_controlled(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::ControlledArguments = decode(arguments)?;
    let client = field("client", given.client)?;
    let role = field("role", given.role)?;
    calls::scene::with(object, |it| {
        api::MaybeUnitAnswer { value: calls::scene::controlled(it, client, role)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_clients(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        api::ClientsAnswer { value: calls::scene::clients(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_handle_request(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RequestArguments = decode(arguments)?;
    let client = field("client", given.client)?;
    let request = field("request", given.request)?;
    let decoder = field("decoder", given.decoder)?;
    calls::scene::with(object, |it| {
        api::VerdictAnswer { value: calls::scene::handle_request(it, client, request, decoder)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_rules(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        IntoApi::<api::Rules>::into_api(calls::scene::rules(it)?).encode_raw(out);
        Ok(())
    })
}

fn scene_sight(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        IntoApi::<api::Sight>::into_api(calls::scene::sight(it)?).encode_raw(out);
        Ok(())
    })
}

fn scene_set_sight(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::Sight = decode(arguments)?;
    let sight = FromApi::from_api(given)?;
    calls::scene::with(object, |it| {
        calls::scene::set_sight(it, sight)?;
        Ok(())
    })
}

fn scene_visible(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::ClientArguments = decode(arguments)?;
    let client = field("client", given.client)?;
    calls::scene::with(object, |it| {
        api::SlotsAnswer { value: calls::scene::visible(it, client)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_terrain(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        api::TerrainMapAnswer { terrain_map: calls::scene::terrain(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_change_ground(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::ChangeGroundArguments = decode(arguments)?;
    let changes = field("changes", given.changes)?;
    calls::scene::with(object, |it| {
        calls::scene::change_ground(it, changes)?;
        Ok(())
    })
}

fn scene_replace_terrain(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::TerrainArguments = decode(arguments)?;
    let terrain_map = field("terrain_map", given.terrain_map)?;
    calls::scene::with(object, |it| {
        calls::scene::replace_terrain(it, terrain_map)?;
        Ok(())
    })
}

fn scene_unit(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::UnitArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    calls::scene::with(object, |it| {
        api::UnitStateAnswer { value: calls::scene::unit(it, unit)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_position(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::UnitArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    calls::scene::with(object, |it| {
        IntoApi::<api::Point>::into_api(calls::scene::position(it, unit)?).encode_raw(out);
        Ok(())
    })
}

fn scene_motion_at(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::MotionArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    let at = field("at", given.at)?;
    calls::scene::with(object, |it| {
        IntoApi::<api::Motion>::into_api(calls::scene::motion_at(it, unit, at)?).encode_raw(out);
        Ok(())
    })
}

fn scene_breakdown(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::UnitArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    calls::scene::with(object, |it| {
        IntoApi::<api::Breakdown>::into_api(calls::scene::breakdown(it, unit)?).encode_raw(out);
        Ok(())
    })
}

fn scene_units(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        api::UnitsAnswer { value: calls::scene::units(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_unit_count(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        api::CountAnswer { value: calls::scene::unit_count(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_near(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::NearArguments = decode(arguments)?;
    let centre = field("centre", given.centre)?;
    let radius = field("radius", given.radius)?;
    let height = field("height", given.height)?;
    calls::scene::with(object, |it| {
        api::UnitsAnswer { value: calls::scene::near(it, centre, radius, height)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_hits(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::Hit = decode(arguments)?;
    let hit = FromApi::from_api(given)?;
    calls::scene::with(object, |it| {
        api::UnitsAnswer { value: calls::scene::hits(it, hit)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_seen_at(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::SeenAtArguments = decode(arguments)?;
    let round_trip = field("round_trip", given.round_trip)?;
    let delay_others = field("delay_others", given.delay_others())?;
    calls::scene::with(object, |it| {
        api::InstantAnswer { value: calls::scene::seen_at(it, round_trip, delay_others)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_set_groups(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::SetGroupsArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    let groups = field("groups", given.groups)?;
    calls::scene::with(object, |it| {
        calls::scene::set_groups(it, unit, groups)?;
        Ok(())
    })
}

fn scene_add_zone(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::Zone = decode(arguments)?;
    let zone = FromApi::from_api(given)?;
    calls::scene::with(object, |it| {
        IntoApi::<api::ZoneId>::into_api(calls::scene::add_zone(it, zone)?).encode_raw(out);
        Ok(())
    })
}

fn scene_remove_zone(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::ZoneId = decode(arguments)?;
    let zone = FromApi::from_api(given)?;
    calls::scene::with(object, |it| {
        calls::scene::remove_zone(it, zone)?;
        Ok(())
    })
}

fn scene_units_in_zone(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::ZoneId = decode(arguments)?;
    let zone = FromApi::from_api(given)?;
    calls::scene::with(object, |it| {
        api::UnitsAnswer { value: calls::scene::units_in_zone(it, zone)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_add_watch(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::AddWatchArguments = decode(arguments)?;
    let owner = field("owner", given.owner)?;
    let watch = field("watch", given.watch)?;
    calls::scene::with(object, |it| {
        IntoApi::<api::WatchId>::into_api(calls::scene::add_watch(it, owner, watch)?).encode_raw(out);
        Ok(())
    })
}

fn scene_remove_watch(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::WatchId = decode(arguments)?;
    let watch = FromApi::from_api(given)?;
    calls::scene::with(object, |it| {
        calls::scene::remove_watch(it, watch)?;
        Ok(())
    })
}

fn scene_units_in_range(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::WatchId = decode(arguments)?;
    let watch = FromApi::from_api(given)?;
    calls::scene::with(object, |it| {
        api::UnitsAnswer { value: calls::scene::units_in_range(it, watch)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_save(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        api::BytesAnswer { value: calls::scene::save(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_save_without_terrain(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        api::BytesAnswer { value: calls::scene::save_without_terrain(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_start_recording(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::Keep = decode(arguments)?;
    let keep = FromApi::from_api(given)?;
    calls::scene::with(object, |it| {
        calls::scene::start_recording(it, keep)?;
        Ok(())
    })
}

fn scene_take_recording(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        api::BytesAnswer { value: calls::scene::take_recording(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_stop_recording(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        api::BytesAnswer { value: calls::scene::stop_recording(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_digest(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        api::NumberAnswer { value: calls::scene::digest(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_set_visibility(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::SetVisibilityArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    let visibility = field("visibility", given.visibility)?;
    calls::scene::with(object, |it| {
        calls::scene::set_visibility(it, unit, visibility)?;
        Ok(())
    })
}

fn scene_viewer(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::ClientArguments = decode(arguments)?;
    let client = field("client", given.client)?;
    calls::scene::with(object, |it| {
        IntoApi::<api::Viewer>::into_api(calls::scene::viewer(it, client)?).encode_raw(out);
        Ok(())
    })
}

fn scene_set_viewer(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::SetViewerArguments = decode(arguments)?;
    let client = field("client", given.client)?;
    let viewer = field("viewer", given.viewer)?;
    calls::scene::with(object, |it| {
        calls::scene::set_viewer(it, client, viewer)?;
        Ok(())
    })
}

fn scene_tie(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::TieArguments = decode(arguments)?;
    let client = field("client", given.client)?;
    let unit = field("unit", given.unit)?;
    calls::scene::with(object, |it| {
        api::TieAnswer { value: calls::scene::tie(it, client, unit)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_set_tie(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::SetTieArguments = decode(arguments)?;
    let client = field("client", given.client)?;
    let unit = field("unit", given.unit)?;
    let tie = field("tie", given.tie)?;
    calls::scene::with(object, |it| {
        calls::scene::set_tie(it, client, unit, tie)?;
        Ok(())
    })
}

fn scene_set_tag(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::SetTagArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    let tag = field("tag", given.tag)?;
    calls::scene::with(object, |it| {
        calls::scene::set_tag(it, unit, tag)?;
        Ok(())
    })
}

fn scene_observers(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::UnitArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    calls::scene::with(object, |it| {
        api::ClientsAnswer { value: calls::scene::observers(it, unit)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn scene_view_changes(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::scene::with(object, |it| {
        api::ViewChangesAnswer { value: calls::scene::view_changes(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn replay_factory_new(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::BytesArguments = decode(arguments)?;
    let bytes = field("bytes", given.bytes)?;
    api::ReplayAnswer { replay: calls::replay::new(bytes)?.into_api() }.encode_raw(out);
    Ok(())
}

fn replay_next(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::replay::with(object, |it| {
        api::ReplayStepAnswer { value: calls::replay::next(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn replay_scene(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::replay::with(object, |it| {
        api::SceneAnswer { scene: calls::replay::scene(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn replay_entries(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::replay::with(object, |it| {
        api::NumberAnswer { value: calls::replay::entries(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn replay_bytes_left(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::replay::with(object, |it| {
        api::CountAnswer { value: calls::replay::bytes_left(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn replay_keep_going(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::replay::with(object, |it| {
        api::FlagAnswer { value: calls::replay::keep_going(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn client_advance_to(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::NowArguments = decode(arguments)?;
    let now = field("now", given.now)?;
    calls::client::with(object, |it| {
        calls::client::advance_to(it, now)?;
        Ok(())
    })
}

fn client_poses(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::client::with(object, |it| {
        calls::client::poses(it, out)?;
        Ok(())
    })
}

fn client_now(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::client::with(object, |it| {
        api::InstantAnswer { value: calls::client::now(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn client_server_now(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::client::with(object, |it| {
        api::MaybeInstantAnswer { value: calls::client::server_now(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn client_round_trip(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::client::with(object, |it| {
        api::MaybeSpanAnswer { value: calls::client::round_trip(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn client_is_stalled(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::client::with(object, |it| {
        api::FlagAnswer { value: calls::client::is_stalled(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn client_travel(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RoleGoalArguments = decode(arguments)?;
    let role = field("role", given.role)?;
    let goal = field("goal", given.goal)?;
    calls::client::with(object, |it| {
        calls::client::travel(it, role, goal)?;
        Ok(())
    })
}

fn client_steer(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RoleHeadingArguments = decode(arguments)?;
    let role = field("role", given.role)?;
    let heading = field("heading", given.heading)?;
    calls::client::with(object, |it| {
        calls::client::steer(it, role, heading)?;
        Ok(())
    })
}

fn client_stop_steering(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RoleArguments = decode(arguments)?;
    let role = field("role", given.role)?;
    calls::client::with(object, |it| {
        calls::client::stop_steering(it, role)?;
        Ok(())
    })
}

fn client_stop(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RoleArguments = decode(arguments)?;
    let role = field("role", given.role)?;
    calls::client::with(object, |it| {
        calls::client::stop(it, role)?;
        Ok(())
    })
}

fn client_jump(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RoleArguments = decode(arguments)?;
    let role = field("role", given.role)?;
    calls::client::with(object, |it| {
        calls::client::jump(it, role)?;
        Ok(())
    })
}

fn client_jump_to(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RoleJumpArguments = decode(arguments)?;
    let role = field("role", given.role)?;
    let jump = field("jump", given.jump)?;
    calls::client::with(object, |it| {
        calls::client::jump_to(it, role, jump)?;
        Ok(())
    })
}

fn client_set_gait(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RoleGaitArguments = decode(arguments)?;
    let role = field("role", given.role)?;
    let parts = field("parts", given.parts)?;
    calls::client::with(object, |it| {
        calls::client::set_gait(it, role, parts)?;
        Ok(())
    })
}

fn client_face(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RoleHeadingArguments = decode(arguments)?;
    let role = field("role", given.role)?;
    let heading = field("heading", given.heading)?;
    calls::client::with(object, |it| {
        calls::client::face(it, role, heading)?;
        Ok(())
    })
}

fn client_keep_facing(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RoleFacingArguments = decode(arguments)?;
    let role = field("role", given.role)?;
    let facing = field("facing", given.facing)?;
    calls::client::with(object, |it| {
        calls::client::keep_facing(it, role, facing)?;
        Ok(())
    })
}

fn client_stop_facing(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RoleArguments = decode(arguments)?;
    let role = field("role", given.role)?;
    calls::client::with(object, |it| {
        calls::client::stop_facing(it, role)?;
        Ok(())
    })
}

fn client_pass_through(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RoleNumberArguments = decode(arguments)?;
    let role = field("role", given.role)?;
    let number = field("number", given.number)?;
    calls::client::with(object, |it| {
        calls::client::pass_through(it, role, number)?;
        Ok(())
    })
}

fn client_status(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RoleArguments = decode(arguments)?;
    let role = field("role", given.role)?;
    calls::client::with(object, |it| {
        api::StatusAnswer { value: calls::client::status(it, role)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn client_goal(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RoleArguments = decode(arguments)?;
    let role = field("role", given.role)?;
    calls::client::with(object, |it| {
        api::MaybePointAnswer { value: calls::client::goal(it, role)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn client_predicted_position(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RoleInstantArguments = decode(arguments)?;
    let role = field("role", given.role)?;
    let at = field("at", given.at)?;
    calls::client::with(object, |it| {
        api::MaybePointAnswer { value: calls::client::predicted_position(it, role, at)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn client_own_pose(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::RoleArguments = decode(arguments)?;
    let role = field("role", given.role)?;
    calls::client::with(object, |it| {
        api::PoseAnswer { value: calls::client::own_pose(it, role)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn client_pose(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::UnitArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    calls::client::with(object, |it| {
        api::PoseAnswer { value: calls::client::pose(it, unit)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn client_observed_pose(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::UnitArguments = decode(arguments)?;
    let unit = field("unit", given.unit)?;
    calls::client::with(object, |it| {
        api::PoseAnswer { value: calls::client::observed_pose(it, unit)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn client_terrain(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::client::with(object, |it| {
        api::TerrainMapAnswer { terrain_map: calls::client::terrain(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn client_replace_terrain(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::TerrainArguments = decode(arguments)?;
    let terrain_map = field("terrain_map", given.terrain_map)?;
    calls::client::with(object, |it| {
        calls::client::replace_terrain(it, terrain_map)?;
        Ok(())
    })
}

fn session_factory_new(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::NewClientArguments = decode(arguments)?;
    let terrain_map = field("terrain_map", given.terrain_map)?;
    let settings = field("settings", given.settings)?;
    api::SessionAnswer { session: calls::session::new(terrain_map, settings)?.into_api() }.encode_raw(out);
    Ok(())
}

fn session_join(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::Join = decode(arguments)?;
    let join = FromApi::from_api(given)?;
    calls::session::with(object, |it| {
        calls::session::join(it, join)?;
        Ok(())
    })
}

fn session_leave(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::session::with(object, |it| {
        calls::session::leave(it)?;
        Ok(())
    })
}

fn session_is_joined(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::session::with(object, |it| {
        api::FlagAnswer { value: calls::session::is_joined(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn session_handle_bytes(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::BytesArguments = decode(arguments)?;
    let bytes = field("bytes", given.bytes)?;
    calls::session::with(object, |it| {
        calls::session::handle_bytes(it, bytes)?;
        Ok(())
    })
}

fn session_poll_bytes(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::session::with(object, |it| {
        calls::session::poll_bytes(it, out)?;
        Ok(())
    })
}

fn session_send_game(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::BytesArguments = decode(arguments)?;
    let bytes = field("bytes", given.bytes)?;
    calls::session::with(object, |it| {
        calls::session::send_game(it, bytes)?;
        Ok(())
    })
}

fn session_poll_event(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::session::with(object, |it| {
        api::SessionEventAnswer { value: calls::session::poll_event(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn bare_client_factory_new(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::NewClientArguments = decode(arguments)?;
    let terrain_map = field("terrain_map", given.terrain_map)?;
    let settings = field("settings", given.settings)?;
    api::BareClientAnswer { bare_client: calls::bare_client::new(terrain_map, settings)?.into_api() }.encode_raw(out);
    Ok(())
}

fn bare_client_handle_update(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::BytesArguments = decode(arguments)?;
    let bytes = field("bytes", given.bytes)?;
    calls::bare_client::with(object, |it| {
        calls::bare_client::handle_update(it, bytes)?;
        Ok(())
    })
}

fn bare_client_handle_round_trip(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::SpanArguments = decode(arguments)?;
    let span = field("span", given.span)?;
    calls::bare_client::with(object, |it| {
        calls::bare_client::handle_round_trip(it, span)?;
        Ok(())
    })
}

fn bare_client_reconnect(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::bare_client::with(object, |it| {
        calls::bare_client::reconnect(it)?;
        Ok(())
    })
}

fn bare_client_poll_request(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::bare_client::with(object, |it| {
        api::MaybeBytesAnswer { value: calls::bare_client::poll_request(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn bare_client_poll_event(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::bare_client::with(object, |it| {
        api::ClientEventAnswer { value: calls::bare_client::poll_event(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn hub_factory_new(_: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::NewHubArguments = decode(arguments)?;
    let settings = field("settings", given.settings)?;
    api::HubAnswer { hub: calls::hub::new(settings)?.into_api() }.encode_raw(out);
    Ok(())
}

fn hub_add_scene(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::AddSceneArguments = decode(arguments)?;
    let scene = field("scene", given.scene)?;
    calls::hub::with(object, |it| {
        api::StageAnswer { stage: calls::hub::add_scene(it, scene)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn hub_connect(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::NowArguments = decode(arguments)?;
    let now = field("now", given.now)?;
    calls::hub::with(object, |it| {
        api::ConnectionAnswer { connection: calls::hub::connect(it, now)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn hub_kick(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::KickAccountArguments = decode(arguments)?;
    let account = field("account", given.account)?;
    let goodbye = field("goodbye", given.goodbye)?;
    calls::hub::with(object, |it| {
        api::FlagAnswer { value: calls::hub::kick(it, account, goodbye)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn hub_poll_departure(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::hub::with(object, |it| {
        api::DepartureAnswer { value: calls::hub::poll_departure(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn hub_finish_departure(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::AccountArguments = decode(arguments)?;
    let account = field("account", given.account)?;
    calls::hub::with(object, |it| {
        calls::hub::finish_departure(it, account)?;
        Ok(())
    })
}

fn hub_metrics(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::hub::with(object, |it| {
        api::TextAnswer { value: calls::hub::metrics(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn stage_advance_to(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let given: api::NowArguments = decode(arguments)?;
    let now = field("now", given.now)?;
    calls::stage::with(object, |it| {
        api::PlayerEventsAnswer { value: calls::stage::advance_to(it, now)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn stage_publish(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::stage::with(object, |it| {
        calls::stage::publish(it)?;
        Ok(())
    })
}

fn stage_next_tick(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::stage::with(object, |it| {
        api::InstantAnswer { value: calls::stage::next_tick(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn stage_number(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::stage::with(object, |it| {
        api::CountAnswer { value: calls::stage::number(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn stage_send_game(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::SendGameArguments = decode(arguments)?;
    let client = field("client", given.client)?;
    let bytes = field("bytes", given.bytes)?;
    calls::stage::with(object, |it| {
        calls::stage::send_game(it, client, bytes)?;
        Ok(())
    })
}

fn stage_kick(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::KickArguments = decode(arguments)?;
    let client = field("client", given.client)?;
    let goodbye = field("goodbye", given.goodbye)?;
    calls::stage::with(object, |it| {
        calls::stage::kick(it, client, goodbye)?;
        Ok(())
    })
}

fn stage_hand_over(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::HandOverArguments = decode(arguments)?;
    let client = field("client", given.client)?;
    let scene = field("scene", given.scene)?;
    let luggage = field("luggage", given.luggage)?;
    calls::stage::with(object, |it| {
        calls::stage::hand_over(it, client, scene, luggage)?;
        Ok(())
    })
}

fn connection_handle_bytes(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::ArrivedBytesArguments = decode(arguments)?;
    let now = field("now", given.now)?;
    let bytes = field("bytes", given.bytes)?;
    calls::connection::with(object, |it| {
        calls::connection::handle_bytes(it, now, bytes)?;
        Ok(())
    })
}

fn connection_pending_login(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::connection::with(object, |it| {
        api::JoinAnswer { value: calls::connection::pending_login(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn connection_admit(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::AdmitArguments = decode(arguments)?;
    let now = field("now", given.now)?;
    let login = field("login", given.login)?;
    calls::connection::with(object, |it| {
        calls::connection::admit(it, now, login)?;
        Ok(())
    })
}

fn connection_handle_empty_message(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::NowArguments = decode(arguments)?;
    let now = field("now", given.now)?;
    calls::connection::with(object, |it| {
        calls::connection::handle_empty_message(it, now)?;
        Ok(())
    })
}

fn connection_advance_to(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::NowArguments = decode(arguments)?;
    let now = field("now", given.now)?;
    calls::connection::with(object, |it| {
        calls::connection::advance_to(it, now)?;
        Ok(())
    })
}

fn connection_take_bytes(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::connection::with(object, |it| {
        calls::connection::take_bytes(it, out)?;
        Ok(())
    })
}

fn connection_goodbye(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::connection::with(object, |it| {
        api::GoodbyeAnswer { value: calls::connection::goodbye(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn connection_say_goodbye(object: Handle, arguments: &[u8], _: &mut Vec<u8>) -> Outcome<()> {
    let given: api::SayGoodbyeArguments = decode(arguments)?;
    let now = field("now", given.now)?;
    let goodbye = field("goodbye", given.goodbye)?;
    calls::connection::with(object, |it| {
        calls::connection::say_goodbye(it, now, goodbye)?;
        Ok(())
    })
}

fn connection_player(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::connection::with(object, |it| {
        api::PlayerAnswer { value: calls::connection::player(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}

fn connection_deadline(object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Outcome<()> {
    let _: api::Nothing = decode(arguments)?;
    calls::connection::with(object, |it| {
        api::InstantAnswer { value: calls::connection::deadline(it)?.into_api() }.encode_raw(out);
        Ok(())
    })
}
