//! Checks every block of a kind, and reports all the failures together.

use std::process::Output;

use sward_manual::{Block, pages};

/// Fails with the place and the message of each wanted block that `check` refuses.
pub(crate) fn check_blocks(
    is_wanted: impl Fn(&Block) -> bool,
    check: impl Fn(&Block) -> Result<(), String>,
) {
    let blocks = Vec::from_iter(pages().into_iter().flat_map(|page| page.blocks).filter(is_wanted));
    assert!(!blocks.is_empty(), "the manual has no such block");
    let failure = |block: &Block| Some(format!("{}: {}", block.place(), check(block).err()?));
    let failures = Vec::from_iter(blocks.iter().filter_map(failure));
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

/// Turns a program's failure into its message.
pub(crate) fn succeeded(output: &Output) -> Result<(), String> {
    match output.status.success() {
        true => Ok(()),
        false => Err(format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr))),
    }
}
