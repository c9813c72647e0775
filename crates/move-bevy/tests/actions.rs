//! Actions on components, in an app whose frames are of a set length.

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use move_bevy::action_system::*;
use move_bevy::actions::{ActionNews, Actions, ActionsPlugin, Animated, Orientation, Play, Spatial};

#[derive(Component)]
struct Lamp {
    glow: f32,
}
property!(struct Glow: f32 = Lamp.glow);

fn app(frame_millis: u64) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, ActionsPlugin::<Spatial>::default(), ActionsPlugin::<Lamp>::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(frame_millis)))
        .update();
    app
}

fn play<T: Animated>(app: &mut App, entity: Entity, action: Action<T>) {
    app.world_mut().commands().entity(entity).play(action);
    app.world_mut().flush();
}

#[test]
fn the_catalogue_plays_on_a_transform_and_a_property_on_any_component_at_any_frame_rate() {
    for frame_millis in [1, 30, 250] {
        let mut app = app(frame_millis);
        let [lamp, vane] = [(); 2].map(|()| app.world_mut().spawn((Transform::IDENTITY, Lamp { glow: 8. })).id());
        let turn = rotate_by(secs(1), Vec3::Y * 270.).repeat(2).with(scale_to(secs(1), Vec3::splat(2.)));
        play::<Spatial>(&mut app, lamp, move_by(secs(1), Vec3::X).then(move_to(secs(1), Vec3::Z * 4.)).with(turn));
        play(&mut app, lamp, tween_to(Glow, secs(2), 0.));
        play(&mut app, vane, tween_to(Orientation, secs(3), Quat::from_rotation_x(1.)));
        (0..1500 / frame_millis).for_each(|_| app.update());

        let [moved, turned] = [lamp, vane].map(|entity| *app.world().get::<Transform>(entity).unwrap());
        assert_eq!((moved.translation, moved.scale), (Vec3::new(0.5, 0., 2.), Vec3::splat(2.)));
        assert!(moved.rotation.angle_between(Quat::from_rotation_y(45_f32.to_radians())) < 0.002);
        assert!(turned.rotation.angle_between(Quat::from_rotation_x(0.5)) < 0.002);
        assert_eq!(app.world().get::<Lamp>(lamp).unwrap().glow, 2.);
    }
}

#[test]
fn events_are_messages_and_a_despawned_entity_ends_its_actions() {
    let mut app = app(100);
    let [spark, doomed] = [(); 2].map(|()| app.world_mut().spawn(Transform::IDENTITY).id());
    play::<Spatial>(&mut app, spark, sequence([delay(millis(50)), signal(7), remove_self()]));
    play::<Spatial>(&mut app, doomed, move_by(secs(9), Vec3::X));
    app.world_mut().despawn(doomed);
    app.update();

    let news: Vec<_> = app.world_mut().resource_mut::<Messages<ActionNews>>().drain().collect();
    let has = |entity, kind| news.iter().any(|news| (news.entity, news.event.kind) == (entity, kind));
    assert!(has(spark, EventKind::Signal(7)) && has(doomed, EventKind::Cancelled));
    assert!(app.world().get_entity(spark).is_err());
    assert_eq!(app.world().resource::<Actions>().count(Select::All), 0);
}

#[test]
#[should_panic(expected = "a duration must be")]
fn an_invalid_action_goes_to_the_error_handler() {
    let mut app = app(100);
    let entity = app.world_mut().spawn(Transform::IDENTITY).id();
    play::<Spatial>(&mut app, entity, move_by(secs(-1), Vec3::X));
}
