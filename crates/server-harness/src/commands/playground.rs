//! `playground`: the server behind the playground's page.

use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use move_core::Point;
use move_nav::AnyMap;

use super::tls_flags::TlsFlags;
use crate::maps::{LayerFlags, MapFlags, is_courtyard};
use crate::playground::{Cast, Places, Playground};
use crate::server::{Page, Server, Settings};
use crate::signals;

/// The built-in map as it is written, where trees differ from walls.
const TOWN: &str = include_str!("../../assets/town.map");
/// Between the town's east gate and the bridge, and in the woods beyond it.
const TOWN_PLACES: Places = Places { start: Point::new(6650, 0, 3550), den: Point::new(9250, 0, 1650), door: None };
/// South of the bridge, and on the east terrace.
const COURTYARD_PLACES: Places =
    Places { start: Point::new(2700, 0, 2600), den: Point::new(4500, 400, 1400), door: Some(2) };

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
    /// A Moving AI .map, a Tiled map, a navigation mesh, or `courtyard` for the built-in mesh [default: the built-in town].
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Wandering units.
    #[arg(long, value_name = "N", default_value_t = 140)]
    npcs: u16,
    /// Players that play by themselves.
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u16).range(..=1000))]
    bots: u16,
    /// Wolves that attack players who come near their den.
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(..=1000))]
    wolves: u16,
    /// Stop after this long.
    #[arg(long, value_name = "N")]
    seconds: Option<u32>,
    #[command(flatten)]
    layers: LayerFlags,
    #[command(flatten)]
    tls: TlsFlags,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let mut settings = Settings::on_any_port();
    (settings.web, settings.token) = (Some(args.web), args.token);
    settings.tls = args.tls.settings();
    let scheme = if settings.tls.is_some() { "https" } else { "http" };
    let map = match MapFlags::from(args.layers).load_any(args.map.as_deref())? {
        // The page gets the grid as text, which has no origin.
        AnyMap::Grid(grid) => grid.with_origin(0, 0)?.into(),
        mesh => mesh,
    };
    let mut pages =
        read_pages(&args.page).with_context(|| format!("cannot read the page in {}", args.page.display()))?;
    let (file, places) = match (&map, &args.map) {
        (_, None) => (TOWN.into(), Some(TOWN_PLACES)),
        (AnyMap::Grid(grid), _) => (move_assets::format_map(grid).into_bytes(), None),
        (AnyMap::Mesh(mesh), Some(path)) => (mesh.to_bytes(), is_courtyard(path).then_some(COURTYARD_PLACES)),
        _ => anyhow::bail!("the page cannot load this kind of map"),
    };
    pages.push(Page::new("/world.map", file));

    let hint = if settings.token.is_some() { "#token=YOUR_TOKEN" } else { "" };
    let cast = Cast { npcs: args.npcs, bots: args.bots, wolves: args.wolves };
    let server = Server::start(settings, vec![Box::new(Playground::new(map, places, cast)?)], pages)?;
    let mut result = Ok(());
    server.run_until(async { result = announce_and_wait(&server, scheme, hint, args.seconds).await });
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

async fn announce_and_wait(server: &Server, scheme: &str, hint: &str, seconds: Option<u32>) -> anyhow::Result<()> {
    // First, so that whoever reads the address may signal at once.
    let stop = signals::stop_requested(seconds)?;
    println!("playground on {scheme}://{}/{hint}", server.addresses().web.context("the server has no web address")?);
    stop.await;
    Ok(())
}
