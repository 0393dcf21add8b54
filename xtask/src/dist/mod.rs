//! Makes the downloads in `target/dist`, and tries each as a user would.
//!
//! It needs CMake, and all that `cargo xtask web` does. On Linux, it also needs all that
//! `cargo xtask windows` does.

mod names;
mod packing;
mod trials;

use std::env::consts::OS;

use crate::files::{at, write};
use crate::platform::{Platform, prepare_wine};
use crate::{command, printed, web};

pub(crate) fn task(flags: &[String]) -> Result<(), String> {
    let platforms = match flags {
        [] if OS == "linux" => &[Platform::HOST, Platform::WINDOWS][..],
        [] => &[Platform::HOST],
        [flag] if flag == "--host" => &[Platform::HOST],
        _ => return Err("`cargo xtask dist` has only the flag --host".into()),
    };
    for folder in ["target/dist", packing::STAGE] {
        _ = std::fs::remove_dir_all(at(folder));
    }
    web::task(&["--no-tests".into()])?;
    for &platform in platforms {
        packing::pack_command(platform)?;
        packing::pack_sdk(platform)?;
    }
    packing::pack_addon(platforms)?;

    let archives = platforms
        .iter()
        .flat_map(|&own| [names::command(own), names::sdk(own)].map(|name| name.archive));
    let all = Vec::from_iter(archives.chain([names::ADDON.into(), names::NPM.into()]));
    let sums = printed(command("cmake", "-E sha256sum").args(&all).current_dir(at("target/dist")))?;
    write(&at("target/dist/SHA256SUMS"), sums.replace('\r', ""))?;

    if platforms.len() > 1 {
        prepare_wine()?;
    }
    trials::run_all(platforms)?;
    println!("These are in target/dist:\n{sums}");
    Ok(())
}
