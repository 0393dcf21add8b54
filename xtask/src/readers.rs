//! Other people's readers and writers of our formats, which the tests check ours against.

use std::process::Command;

use crate::{command, run};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tools/readers");

fn in_folder(program: &str, args: &str) -> Command {
    let mut command = command(program, args);
    command.current_dir(FOLDER);
    command
}

/// Installs them into their folder, and lints the scripts that call them.
pub(crate) fn install() -> Result<(), String> {
    let python = |args| run(&mut in_folder(&format!("{FOLDER}/.venv/bin/python"), args));
    run(&mut in_folder("python3", "-m venv .venv"))?;
    python("-m pip install --quiet --disable-pip-version-check --requirement requirements.txt")?;
    run(&mut in_folder("npm", "install --no-package-lock --no-audit --no-fund --ignore-scripts"))?;
    ["-m ruff format --check", "-m ruff check", "-m mypy ."].into_iter().try_for_each(python)?;
    run(&mut in_folder("node", "node_modules/eslint/bin/eslint.js"))
}
