//! `token`: a login token for the built-in game.

use std::time::Duration;

use anyhow::Context;

use crate::game::{Claims, Signer};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Whose it is.
    account: String,
    /// The server's secret, of at least 32 bytes.
    #[arg(long, env = "SUREFOOT_LOGIN_SECRET", hide_env_values = true, value_name = "SECRET")]
    login_secret: String,
    /// How long it can be used to log in.
    #[arg(long, value_name = "N", default_value_t = 3600)]
    seconds: u32,
    /// The scene that the player starts in.
    #[arg(long, value_name = "N", default_value_t = 0)]
    scene: u32,
    /// Where it starts [default: a random spot].
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    at: Option<[i32; 3]>,
}

fn parse_point(text: &str) -> anyhow::Result<[i32; 3]> {
    let numbers: Option<Vec<i32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).context("expected three whole numbers, such as 150,0,250")
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let claims = Claims { sub: args.account, scene: args.scene, at: args.at };
    println!("{}", Signer::new(&args.login_secret)?.sign(&claims, Duration::from_secs(args.seconds.into()))?);
    Ok(())
}
