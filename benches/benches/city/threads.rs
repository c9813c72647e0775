//! Publishing and encoding on two threads of the caller's own.

use std::hint::black_box;

use move_nav::Grid;
use move_net::UpdateEncoder;
use move_scene::{Scene, Share};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::town::Sender;

const THREADS: usize = 2;

#[derive(Default)]
pub struct Threads {
    /// One for each thread, with its bytes.
    encoders: [(UpdateEncoder, Vec<u8>); THREADS],
}

pub fn on_two<R: Send>(run: impl FnOnce(&mut Threads) -> R + Send) -> R {
    ThreadPoolBuilder::new().num_threads(THREADS).build().unwrap().install(|| run(&mut Threads::default()))
}

impl Sender for Threads {
    fn send(&mut self, scene: &mut Scene<Grid>) -> usize {
        scene.publish_in_shares(THREADS, |shares| shares.par_iter_mut().for_each(Share::run));
        let scene = &*scene;
        let encode = |(share, (encoder, bytes)): (usize, &mut (UpdateEncoder, Vec<u8>))| {
            let mut encoder = encoder.tick();
            let frame = |(_, view)| {
                bytes.clear();
                encoder.write_frame(&view, bytes);
                black_box(&bytes).len()
            };
            scene.updates_of_share(share).map(frame).sum::<usize>()
        };
        self.encoders.par_iter_mut().enumerate().map(encode).sum()
    }
}
