//! The `sward` command.

// Without graphics, the flags of `render` and `view` are still read, so that those can say so.
#![cfg_attr(not(feature = "graphics"), allow(dead_code))]

mod args;
mod bake;
mod canvas;
mod check;
mod derive;
mod explain;
mod extent;
mod import;
mod init;
mod inputs;
mod inspect;
mod map;
mod outcome;
mod output;
#[cfg(feature = "graphics")]
mod picture;
mod plant;
mod replay;
mod schema;
mod shaders;
#[cfg(feature = "graphics")]
mod view;
mod wind;

use std::process::ExitCode;

use args::{Cli, Command};

fn main() -> ExitCode {
    let Cli { command, json } = Cli::read();
    let outcome = match command {
        Command::Init(args) => init::run(&args),
        Command::Inspect(args) => inspect::run(&args),
        Command::Import(args) => import::run(args),
        Command::Schema { output } => schema::run(output.as_deref()),
        Command::Check { world } => check::run(&world),
        Command::Bake(args) => bake::run(&args),
        Command::Derive(args) => derive::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Explain(args) => explain::run(&args),
        #[cfg(feature = "graphics")]
        Command::Render(args) => picture::run(&args),
        #[cfg(feature = "graphics")]
        Command::View(args) => view::run(&args),
        #[cfg(not(feature = "graphics"))]
        Command::Render(_) | Command::View(_) => Err(outcome::Failure::Other(
            "this sward was built without its `graphics` feature".to_owned(),
        )),
        Command::Plant(args) => plant::run(&args),
        Command::Wind(args) => wind::run(&args),
        Command::Shaders(args) => shaders::run(&args),
    };
    outcome::print(outcome, json)
}
