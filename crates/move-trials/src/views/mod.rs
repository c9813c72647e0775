//! The game's rules for who sees whom, against a model that looks at every pair.

mod edit;
mod model;
mod stage;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use model::Model;
use move_core::{OpenGround, Rules, Sighting, UnitId, Update};
use move_scene::{ClientId, Keep, Replay, Scene, Sight};
use stage::{Mirror, Stage};

use crate::dice::Dice;

const STEPS_MAX: usize = 200;

/// After each publication, it checks that:
/// - each client has been told of just the units that the model gives it, with their tags;
/// - with a period, no client has a unit that it may not see;
/// - no sighting names a carrier that is out of view, or faces a unit that is kept from its client;
/// - `visible`, `observers` and `view_changes` agree with the updates;
/// - a twin that publishes in shares gives the same updates.
///
/// At the end, a save and a replay must have the same rules.
pub fn views(bytes: &[u8]) {
    let dice = &mut Dice::new(bytes);
    let rules = if dice.one_in(4) { Rules::adaptive() } else { Rules::default() };
    let (mut scene, mut model) = (Scene::new(OpenGround, rules), Model::default());
    scene.set_sight(sight(dice)).expect("the sight is in range");
    let mut twin = scene.clone();
    scene.start_recording(Keep::All).expect("open ground can be written");
    let mut mirrors = BTreeMap::new();
    for step in 0..STEPS_MAX {
        if dice.is_spent() {
            break;
        }
        let edit = edit::Edit::draw(dice, &scene, step);
        trace!("{edit:?}");
        let outcome = edit.apply(&mut scene);
        assert_eq!(edit.apply(&mut twin), outcome);
        model.take(&edit, outcome, &scene);
        mirrors.retain(|&client, _| edit.forgets() != Some(client));
        if dice.one_in(3) {
            let span = Duration::from_millis(dice.pick(&[50, 50, 0, 400, 3000]));
            trace!("{span:?} pass");
            scene.advance(span);
            twin.advance(span);
            publish(&mut scene, &mut twin, &model, &mut mirrors, 2 + dice.below(3) as usize);
        }
    }
    model.check_rules(&Scene::restore(&scene.save().expect("it can be written")).expect("a real save opens"));
    let recording = scene.stop_recording();
    let mut replay = Replay::<OpenGround>::open(&recording).expect("a real recording opens");
    replay.by_ref().for_each(|step| drop(step.expect("a real recording replays")));
    model.check_rules(replay.scene());
}

fn sight(dice: &mut Dice) -> Sight {
    let mut sight = Sight::default();
    (sight.radius, sight.margin) = (dice.pick(&[900, 300, 2000, 20_000, 0]), dice.pick(&[100, 0, 500]));
    sight.period = Duration::from_millis(dice.pick(&[0, 0, 0, 250, 60_000]));
    (sight.height, sight.cap) = (dice.maybe(6, |_| 100), dice.maybe(4, |dice| dice.below(12)));
    sight
}

fn publish(
    scene: &mut Stage,
    twin: &mut Stage,
    model: &Model,
    mirrors: &mut BTreeMap<ClientId, Mirror>,
    shares: usize,
) {
    let updates: BTreeMap<_, _> = scene.publish().map(|(client, view)| (client, view.to_update())).collect();
    twin.publish_in_shares(shares, |shares| shares.iter_mut().rev().step_by(2).for_each(|it| it.run()));
    let in_shares = (0..shares).flat_map(|share| twin.updates_of_share(share));
    assert_eq!(in_shares.map(|(client, view)| (client, view.to_update())).collect::<BTreeMap<_, _>>(), updates);

    let (mut changes, mut pairs) = (BTreeSet::new(), BTreeSet::new());
    for client in scene.clients() {
        let mirror = mirrors.entry(client).or_default();
        let old_tags: BTreeMap<UnitId, u32> = mirror.values().map(|known| (known.unit, known.tag)).collect();
        updates.get(&client).into_iter().for_each(|update| apply(update, mirror));
        let seen: BTreeSet<UnitId> = mirror.values().map(|known| known.unit).collect();
        model.check_view(scene, client, &old_tags, mirror);

        let mut visible = scene.visible(client).to_vec();
        visible.sort_unstable();
        assert!(visible.iter().eq(mirror.keys()), "`visible` gives client {client} {visible:?}");
        changes.extend(old_tags.keys().filter(|unit| !seen.contains(unit)).map(|&unit| (client, unit, false)));
        changes.extend(seen.iter().filter(|unit| !old_tags.contains_key(unit)).map(|&unit| (client, unit, true)));
        pairs.extend(seen.iter().map(|&unit| (unit, client)));
    }
    let mut told: Vec<_> = scene.view_changes().map(|change| (change.client, change.unit, change.is_seen)).collect();
    told.sort_unstable();
    assert_eq!(told, Vec::from_iter(changes));
    let observers = |unit: UnitId| scene.observers(unit).expect("it is there").map(move |client| (unit, client));
    let mut told: Vec<_> = scene.units().flat_map(|unit| observers(unit.id())).collect();
    told.sort_unstable();
    assert_eq!(told, Vec::from_iter(pairs));
}

fn apply(update: &Update, mirror: &mut Mirror) {
    for slot in &update.left {
        assert!(mirror.remove(slot).is_some(), "slot {slot} left, and was not in view");
    }
    for sighting in &update.entered {
        assert!(mirror.insert(sighting.unit.slot, sighting.clone()).is_none(), "{} entered twice", sighting.unit);
    }
    for Sighting { unit, look, .. } in &update.changed {
        // The wire gives a changed sighting no tag.
        mirror.get_mut(&unit.slot).filter(|known| known.unit == *unit).expect("what changes is in view").look = *look;
    }
}
