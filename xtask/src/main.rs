//! The project's own commands. Each has a file with its `Args` and its `run`.

mod bench;
mod bindings;
mod compat;
mod cycles;
mod determinism;
mod fuzz;
mod harness;
mod history;
mod imports;
mod java;
mod npm;
mod playground;
mod props;
mod proto;
mod shell;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// Surefoot's own commands.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Runs the benchmarks, and prints each beside its rival.
    Bench(bench::Args),
    /// Builds the packages for C, Java and C#, and tries each in a new project.
    Bindings(bindings::Args),
    /// Tries a cluster on loopback: three NATS servers, two gateways, three nodes, bots and faults.
    Cluster(harness::Args),
    /// Tries what was written against the release on today's crates and server.
    Compat(compat::Args),
    /// Checks that no files of one crate import each other in a cycle.
    Cycles,
    /// Runs a server and its bots over loopback TCP, and draws the paths walked.
    Demo(harness::Args),
    /// Tries each crate as a new user would: by git URL, from its package, and with each feature.
    Imports(imports::Args),
    /// Runs one scenario on x86-64, aarch64 and wasm32, and compares its hash with the pinned one.
    Determinism(determinism::Args),
    /// Fuzzes every decoder, a live scene, the client, actions, files and saves.
    Fuzz(fuzz::Args),
    /// Has a Java client, made from the .proto files alone, walk on the real server.
    Java(java::Args),
    /// Builds move-wasm into an npm package.
    Npm(npm::Args),
    /// Builds the playground's page, serves it from the real server, and prints the address.
    Playground(playground::Args),
    /// Runs the property suites with more cases, and a new seed.
    Props(props::Args),
    /// Checks the Rust that is generated from the .proto files, and the C header, and rewrites what is stale.
    Proto,
    /// Tries a real server: --trial rogues, costly, pause, restarts, instances or browser.
    Soak(harness::Args),
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Bench(args) => bench::run(args),
        Task::Bindings(args) => bindings::run(args),
        Task::Cluster(args) => harness::cluster(args),
        Task::Compat(args) => compat::run(args),
        Task::Cycles => cycles::run(),
        Task::Demo(args) => harness::demo(args),
        Task::Imports(args) => imports::run(args),
        Task::Determinism(args) => determinism::run(args),
        Task::Fuzz(args) => fuzz::run(args),
        Task::Java(args) => java::run(args),
        Task::Npm(args) => npm::run(args),
        Task::Playground(args) => playground::run(args),
        Task::Props(args) => props::run(args),
        Task::Proto => proto::run(),
        Task::Soak(args) if args.is_browser_trial() => npm::try_browser(),
        Task::Soak(args) => harness::soak(args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
