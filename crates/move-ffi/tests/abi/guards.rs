//! Each misuse gets a status and a message.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use move_ffi::SurefootStatus::{self, *};
use move_ffi::{
    surefoot_call, surefoot_close, surefoot_drop_answer, surefoot_last_error, surefoot_last_refusal,
    surefoot_take_answer, surefoot_version,
};

use crate::api::{self, Nothing};
use crate::trial::{self, last_error};
use crate::typed::{act, buffer, call, failure, new_scene, new_terrain, point, spawn, try_call};

#[track_caller]
fn assert_fails((status, message): (SurefootStatus, String), expected: SurefootStatus, words: &str) {
    assert!(status == expected && message.contains(words), "{status:?}: {message}");
}

#[test]
fn a_stale_or_wrong_handle_is_named() {
    let terrain = new_terrain();
    let scene = new_scene(terrain);
    assert_fails(failure(terrain, "Scene.Now", Nothing {}), BadHandle, "a Scene is wanted, and this is a TerrainMap");
    assert_eq!(surefoot_close(scene as u64), Ok);
    new_scene(terrain);
    for stale in [scene, 0, -1] {
        assert_fails(failure(stale, "Scene.Now", Nothing {}), BadHandle, "is closed, or never was open");
        assert_eq!(surefoot_close(stale as u64), BadHandle);
    }
    let arguments = api::NewSceneArguments { terrain_map: scene, ..Default::default() };
    assert_fails(failure(0, "SceneFactory.New", arguments), BadHandle, "`terrain_map`: a TerrainMap is wanted");
}

#[test]
fn a_null_pointer_is_named_and_the_call_is_not_made() {
    let scene = new_scene(new_terrain());
    let method = c"Scene.Connect".as_ptr();
    let mut room = [0_u8; 64];
    let (answer, length) = (room.as_mut_ptr().cast(), &raw mut *Box::leak(Box::new(0)));
    let cases = [
        ("method", null(), 0, answer, length),
        ("arguments", method, 1, answer, length),
        ("answer", method, 0, null_mut(), length),
        ("length", method, 0, answer, null_mut()),
    ];
    for (name, method, count, answer, length) in cases {
        // SAFETY: each pointer is null or has its size.
        let status = unsafe { surefoot_call(scene as u64, method, null(), count, answer, 64, length) };
        assert_fails((status, last_error()), NullPointer, name);
    }
    assert_eq!(call::<api::ClientsAnswer>(scene, "Scene.Clients", Nothing {}).value, []);
}

#[test]
fn events_that_do_not_fit_wait_and_are_not_lost() {
    let [scene, twin] = [(); 2].map(|()| {
        let scene = new_scene(new_terrain());
        act(scene, "Scene.Travel", api::TravelArguments { unit: spawn(scene, 50, 50), goal: point(900, 50) });
        scene
    });
    let expected = buffer(twin, "Scene.DrainEvents");
    let mut room = vec![0xAA_u8; expected.len()];
    let mut length = 0;
    // SAFETY: the buffer is larger than the size that is given.
    let mut drain = |capacity| unsafe {
        surefoot_call(
            scene as u64,
            c"Scene.DrainEvents".as_ptr(),
            null(),
            0,
            room.as_mut_ptr().cast(),
            capacity,
            &mut length,
        )
    };
    assert_fails((drain(8), last_error()), ShortBuffer, "the buffer has room for 8");
    assert_fails((drain(8), last_error()), AnswerWaiting, "surefoot_take_answer");
    assert_eq!(length, expected.len());
    assert!(room.iter().all(|&byte| byte == 0xAA));
    // SAFETY: likewise.
    let mut take = |capacity| unsafe { surefoot_take_answer(room.as_mut_ptr().cast(), capacity, &mut length) };
    assert_eq!([take(expected.len() - 1), take(expected.len()), take(expected.len())], [ShortBuffer, Ok, WrongState]);
    assert_eq!(room, expected);

    // SAFETY: an empty buffer may be null.
    let status = unsafe { surefoot_call(scene as u64, c"Scene.Save".as_ptr(), null(), 0, null_mut(), 0, &mut length) };
    assert_eq!(status, ShortBuffer);
    surefoot_drop_answer();
    assert!(buffer(scene, "Scene.DrainEvents").is_empty());
}

#[test]
fn bad_bytes_and_numbers_are_named() {
    let scene = new_scene(new_terrain());
    let unit = spawn(scene, 50, 50);
    assert_fails(failure(scene, "Scene.Fly\n", Nothing {}), UnknownMethod, r#""Scene.Fly\n""#);
    assert_eq!(trial::call(scene as u64, "Scene.Spawn", &[0x0a, 0x7f], 0), Err(BadArgument));
    let goal = api::Point { y: f64::NAN, ..point(0, 0) };
    assert_fails(failure(scene, "Scene.Travel", api::TravelArguments { unit, goal }), BadArgument, "`goal.y`: NaN");
    let nothing = api::CommandArguments { unit, command: api::Command::default() };
    assert_fails(failure(scene, "Scene.Command", nothing), BadArgument, "`command`: no case is set");
    let role = api::ControlledArguments { client: api::ClientId::default(), role: 9 };
    assert_fails(failure(scene, "Scene.Controlled", role), BadArgument, "`role`: 9 is no Role");
    let save = api::RestoreArguments { save: b"nonsense".to_vec(), terrain_map: None };
    assert_fails(failure(0, "SceneFactory.Restore", save), BadData, "this is not");
    let gone = api::UnitArguments { unit: api::UnitId { generation: 1, ..unit } };
    assert_fails(failure(scene, "Scene.Despawn", gone), NotFound, "there is no unit");
    assert_eq!(surefoot_last_refusal(), 0);
    let outside = api::TravelArguments { unit, goal: point(-500, 0) };
    assert_fails(failure(scene, "Scene.Travel", outside), Refused, "the goal is on blocked ground");
    assert_eq!(surefoot_last_refusal(), api::RefusalCode::NoRoute as i32);
}

#[test]
fn a_message_is_cut_between_characters() {
    let (_, whole) = failure(0, "RulesFactory.Preset", api::PresetArguments { name: "跑步".to_owned() });
    for capacity in 1..whole.len() + 3 {
        let mut room = vec![0xAA_u8; capacity + 1];
        // SAFETY: the buffer is larger than the size that is given.
        assert_eq!(unsafe { surefoot_last_error(room.as_mut_ptr().cast(), capacity) }, whole.len());
        assert!(whole.starts_with(CStr::from_bytes_until_nul(&room).unwrap().to_str().unwrap()));
        assert_eq!(room[capacity], 0xAA);
    }
    // SAFETY: the first may be null, and the second is a static string.
    let (length, version) = unsafe { (surefoot_last_error(null_mut(), 9), CStr::from_ptr(surefoot_version())) };
    assert_eq!((length, version.to_str().unwrap()), (whole.len(), env!("CARGO_PKG_VERSION")));
}

#[test]
fn threads_that_share_a_scene_are_refused_or_served_whole() {
    let terrain = new_terrain();
    let scene = new_scene(terrain);
    let work = || {
        let outcomes = (0..2000).map(|_| {
            // A terrain is for all threads at once.
            call::<api::FlagAnswer>(terrain, "TerrainMap.IsWater", api::PlaceArguments { at: point(1, 1) });
            try_call::<api::ClientId>(scene, "Scene.Connect", Nothing {})
        });
        outcomes.inspect(|outcome| assert!(matches!(outcome, Result::Ok(_) | Err(Busy)))).flatten().count()
    };
    let served: usize =
        std::thread::scope(|scope| [(); 3].map(|()| scope.spawn(work)).map(|it| it.join().unwrap())).iter().sum();
    assert_eq!(call::<api::ClientsAnswer>(scene, "Scene.Clients", Nothing {}).value.len(), served);
}
