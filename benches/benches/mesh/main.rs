//! `mesh-route` and `mesh-leg`: a navigation mesh, against Detour on the same file.
//!
//! `SUREFOOT_MESH` names a file to use in place of the generated village.

mod village;
mod work;

use std::hint::black_box;
use std::path::{Path, PathBuf};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand_core::SeedableRng;
use rand_pcg::Pcg32;
use recastnavigation_rs::demo::save_nav_mesh;
use work::{Ends, Work};

fn row(criterion: &mut Criterion, name: &str, work: &[Ends], sides: [&mut dyn FnMut(&Ends) -> usize; 2]) {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(20).throughput(Throughput::Elements(work.len() as u64));
    for (side, answer) in ["ours", "rival"].into_iter().zip(sides) {
        group.bench_function(side, |bencher| bencher.iter(|| black_box(work).iter().map(&mut *answer).sum::<usize>()));
    }
    group.finish();
}

fn mesh(criterion: &mut Criterion) {
    let mut random = Pcg32::seed_from_u64(1);
    let file = std::env::var_os("SUREFOOT_MESH").map(PathBuf::from).unwrap_or_else(|| {
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("village.bin");
        save_nav_mesh(&village::bake(&mut random).expect("Recast can bake it"), &file.to_string_lossy());
        file
    });
    let mut work = Work::load(&file, &mut random);
    eprintln!("{}", work.check());
    let Work { mesh, mut detour, routes, legs } = work;
    row(
        criterion,
        "mesh-route",
        &routes,
        [&mut |ends| ends.our_route(&mesh).len(), &mut |ends| detour.route(ends).len()],
    );
    row(criterion, "mesh-leg", &legs, [&mut |ends| ends.our_leg(&mesh).into(), &mut |ends| detour.leg(ends).into()]);
}

criterion_group!(benches, mesh);
criterion_main!(benches);
