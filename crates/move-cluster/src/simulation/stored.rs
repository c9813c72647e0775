//! What a release has left in NATS opens in every later one, and bytes that are no release's do no harm.

use std::time::Duration;
use std::{env, fs};

use move_net::SessionKey;
use serde_bytes::ByteBuf;
use tokio::time::Instant as Moment;

use super::client::Client;
use super::cluster::run;
use super::game::{FORMAT, Plan, Wish};
use crate::broker::{Address, Shelf, Stored};
use crate::clock::Clock;
use crate::mail::Opener;

const SHELVES: [Shelf; 4] = [Shelf::Players, Shelf::Counters, Shelf::Logs, Shelf::Checkpoints];

/// The clients' keys. Then each message: the place of its shelf in `SHELVES`, its name, its sequence and its bytes.
type Fixture = (Vec<[u8; 16]>, Vec<(usize, u64, u64, ByteBuf)>);

/// With `SUREFOOT_FIXTURE=FILE` it writes what a cluster leaves that dies in the middle of hand-overs.
fn write_fixture(path: &str) {
    run(1, async |mut cluster| {
        cluster.server.logins = true;
        cluster.start(2, 4).await;
        cluster.clients[1].say(Wish::Open(Plan::Dungeon));
        cluster.pass(Duration::from_millis(1500)).await;
        cluster.clients[0].say(Wish::Lead(999));
        cluster.clients[2].say(Wish::Stay);
        cluster.pass(Duration::from_millis(600)).await;
        let state = cluster.hall.state.lock();
        let mut messages = Vec::new();
        for (key, stored) in state.shelves.iter().flat_map(|(key, all)| all.iter().map(move |(it, _)| (key, it))) {
            let shelf = SHELVES.iter().position(|&shelf| shelf == key.shelf);
            messages.extend(shelf.map(|shelf| (shelf, key.name, stored.sequence, stored.bytes.to_vec().into())));
        }
        let fixture: Fixture = (cluster.clients.iter().map(|client| client.key.unwrap().0).collect(), messages);
        fs::write(path, FORMAT.seal(&fixture)).unwrap();
    });
}

#[test]
fn the_players_of_a_stored_cluster_resume_where_they_were() {
    env::var("SUREFOOT_FIXTURE").iter().for_each(|path| write_fixture(path));
    let (keys, messages) = FORMAT.open::<Fixture, Fixture>(include_bytes!("fixtures/first.shelves")).unwrap();
    run(2, async |mut cluster| {
        cluster.server.logins = true;
        for (shelf, name, sequence, bytes) in messages {
            let mut state = cluster.hall.state.lock();
            state.sequence = state.sequence.max(sequence);
            let stored = Stored { sequence, bytes: bytes.into_vec().into() };
            state.shelves.entry(SHELVES[shelf].key(name)).or_default().push_back((stored, Moment::now()));
        }
        for key in keys {
            let mut client = Client::default();
            client.key = Some(SessionKey(key));
            cluster.clients.push(client);
        }
        cluster.connections_seen = 100;
        cluster.start(2, 0).await;
        let scenes: Vec<_> = cluster.clients.iter().map(|client| client.scene).collect();
        assert_eq!(scenes.iter().map(|&scene| scene.min(3)).collect::<Vec<_>>(), [0, 3, 2, 0]);
        cluster.settle().await.unwrap();
        let hops: Vec<_> = cluster.clients.iter().map(|client| (client.losses, client.purse.hops)).collect();
        assert_eq!([hops[0], hops[2], hops[3]], [(0, 1), (0, 0), (0, 1)]);
    });
}

#[test]
fn a_scene_whose_checkpoint_is_damaged_is_left_as_it_is_and_named() {
    run(1, async |mut cluster| {
        cluster.start(1, 3).await;
        cluster.nodes[0].1.kill();
        cluster.pass(Duration::from_secs(1)).await;
        let damage = |cluster: &super::cluster::Cluster| {
            for (stored, _) in cluster.hall.state.lock().shelves.get_mut(&Shelf::Checkpoints.key(1_u32)).unwrap() {
                stored.bytes = stored.bytes.iter().rev().copied().collect();
            }
        };
        damage(&cluster);
        cluster.pass(Duration::from_secs(8)).await;
        let readiness = crate::node::check_readiness(&cluster.nodes[0].0).unwrap_err();
        assert!(readiness.contains("scene 1 does not open: its checkpoint cannot be read"), "{readiness}");
        damage(&cluster);
        cluster.settle().await.unwrap();
        assert!(cluster.clients.iter().all(|client| client.losses == 0));
    });
}

#[test]
fn a_message_that_is_cut_or_changed_gives_no_false_letter() {
    run(1, async |mut cluster| {
        let (broker, mut messages) = cluster.hall.connect(7, Default::default());
        cluster.start(1, 1).await;
        let sound = futures_util::StreamExt::next(&mut messages).await.unwrap();
        let count = Opener::default().open(&sound, &Clock::new()).len();
        assert!(count > 0);
        // The head has no checksum of its own, so these keep it.
        for at in 32..sound.len() {
            let mut changed = sound.to_vec();
            changed[at] ^= 1 + cluster.chance.below(255) as u8;
            for bytes in [changed, sound[..at].to_vec(), sound[..at % 32].to_vec()] {
                assert!(Opener::default().open(&bytes, &Clock::new()).len() < count);
                broker.send(Address::Everyone, bytes.into()).await;
            }
        }
        cluster.settle().await.unwrap();
    });
}
