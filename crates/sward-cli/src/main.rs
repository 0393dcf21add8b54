//! The `sward` command.

mod args;
mod bake;
mod canvas;
mod check;
mod explain;
mod init;
mod inputs;
mod map;
mod outcome;
mod output;
mod replay;
mod shaders;
mod wind;

use std::process::ExitCode;

use args::{Cli, Command};

fn main() -> ExitCode {
    let Cli { command, json } = Cli::read();
    let outcome = match command {
        Command::Init { dir } => init::run(&dir),
        Command::Check { world } => check::run(&world),
        Command::Bake(args) => bake::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Wind(args) => wind::run(&args),
        Command::Shaders(args) => shaders::run(&args),
    };
    outcome::print(outcome, json)
}
