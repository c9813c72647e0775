use move_ffi::{SurefootStatus, surefoot_close};

use crate::api;
use crate::typed::{call, new_scene, new_terrain, spawn};

/// Memory is counted by thread, and the table of handles is shared with the other tests. So this runs alone.
#[test]
fn a_hundred_thousand_rounds_of_creating_and_closing_leak_nothing() {
    if std::env::var_os("SUREFOOT_ALONE").is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        let output = alone.arg("leaks::").env("SUREFOOT_ALONE", "1").output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        return assert!(output.status.success() && report.contains("1 passed"), "{report}");
    }
    let terrain = new_terrain();
    let hub = new_hub();
    round(terrain, hub, 0);
    let handles = move_ffi::surefoot_open_handles();
    let memory = allocation_counter::measure(|| (1..=100_000).for_each(|number| round(terrain, hub, number)));
    assert!(memory.count_total > 1_000_000);
    assert_eq!((memory.bytes_current, move_ffi::surefoot_open_handles()), (0, handles));
}

fn new_hub() -> i64 {
    call::<api::HubAnswer>(0, "HubFactory.New", api::NewHubArguments::default()).hub
}

fn round(terrain_map: i64, hub: i64, number: u32) {
    let client = api::NewClientArguments { terrain_map, settings: None };
    let scene = new_scene(terrain_map);
    spawn(scene, 50, 50);
    let mut objects = vec![
        scene,
        call::<api::SessionAnswer>(0, "SessionFactory.New", client).session,
        call::<api::BareClientAnswer>(0, "BareClientFactory.New", client).bare_client,
        call::<api::ConnectionAnswer>(hub, "Hub.Connect", api::NowArguments { now: 0 }).connection,
        call::<api::SpeedTableAnswer>(scene, "Scene.SpeedTable", api::Nothing {}).speed_table,
        call::<api::TerrainMapAnswer>(scene, "Scene.Terrain", api::Nothing {}).terrain_map,
    ];
    // These are slow to make.
    if number.is_multiple_of(100) {
        let hub = new_hub();
        let keep = api::Keep { kind: Some(api::keep::Kind::All(api::Nothing {})) };
        call::<api::Nothing>(scene, "Scene.StartRecording", keep);
        let bytes = call::<api::BytesAnswer>(scene, "Scene.StopRecording", api::Nothing {}).value;
        objects.push(call::<api::ReplayAnswer>(0, "ReplayFactory.New", api::BytesArguments { bytes }).replay);
        objects.push(call::<api::StageAnswer>(hub, "Hub.AddScene", api::AddSceneArguments { scene }).stage);
        objects.extend([hub, new_terrain()]);
    }
    assert!(objects.into_iter().all(|object| surefoot_close(object as u64) == SurefootStatus::Ok));
}
