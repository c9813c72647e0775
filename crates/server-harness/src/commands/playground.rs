//! `playground`: the server behind the playground's page.

use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use move_core::Point;

use crate::maps::{LayerFlags, MapFlags};
use crate::playground::Playground;
use crate::server::{Page, Server, Settings};
use crate::signals;

/// The built-in map as it is written, where trees differ from walls.
const TOWN: &str = include_str!("../../assets/town.map");
/// Between the town's east gate and the bridge.
const TOWN_START: Point = Point::new(6650, 0, 3550);

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The folder of the built page. `cargo xtask playground` builds it, and then runs this command.
    #[arg(long, value_name = "FOLDER")]
    page: PathBuf,
    /// Where to serve the page and its WebSocket. Port 0 takes any free one.
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:7680")]
    web: SocketAddr,
    /// What a client must give to join. Any address beyond loopback needs one.
    #[arg(long, env = "SUREFOOT_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// A Moving AI .map or a Tiled .tmx [default: the built-in town].
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Wandering units.
    #[arg(long, value_name = "N", default_value_t = 140)]
    npcs: u16,
    /// Players that play by themselves.
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u16).range(..=1000))]
    bots: u16,
    /// Stop after this long.
    #[arg(long, value_name = "N")]
    seconds: Option<u32>,
    #[command(flatten)]
    layers: LayerFlags,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let mut settings = Settings::on_any_port();
    (settings.web, settings.token) = (Some(args.web), args.token);
    let grid = MapFlags::from(args.layers).load(args.map.as_deref())?;
    let mut pages =
        read_pages(&args.page).with_context(|| format!("cannot read the page in {}", args.page.display()))?;
    let (map, start) = match args.map {
        Some(_) => (move_assets::format_map(&grid), None),
        None => (TOWN.to_owned(), Some(TOWN_START)),
    };
    pages.push(Page::new("/world.map", map));

    let hint = if settings.token.is_some() { "#token=YOUR_TOKEN" } else { "" };
    let server = Server::start(settings, vec![Box::new(Playground::new(grid, start, args.npcs, args.bots)?)], pages)?;
    let mut result = Ok(());
    server.run_until(async { result = announce_and_wait(&server, hint, args.seconds).await });
    server.stop().and(result)
}

fn read_pages(folder: &Path) -> anyhow::Result<Vec<Page>> {
    ensure!(folder.join("index.html").is_file(), "it has no index.html; `cargo xtask playground` builds the page");
    let mut pages = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            pages.push(Page::new(format!("/{}", entry.file_name().display()), fs::read(entry.path())?));
        }
    }
    Ok(pages)
}

async fn announce_and_wait(server: &Server, hint: &str, seconds: Option<u32>) -> anyhow::Result<()> {
    // First, so that whoever reads the address may signal at once.
    let stop = signals::stop_requested(seconds)?;
    println!("playground on http://{}/{hint}", server.addresses().web.context("the server has no web address")?);
    stop.await;
    Ok(())
}
