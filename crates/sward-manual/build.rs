//! Turns each Rust snippet of the manual, and each step of the tutorial, into a module of the
//! `snippet` program. A module's file is named after the page and the line, for compile errors.

#![allow(
    dead_code,
    unreachable_pub,
    reason = "these modules are the library's, which uses the rest"
)]

#[path = "src/pages.rs"]
mod pages;
#[path = "src/tutorial.rs"]
mod tutorial;

use std::path::PathBuf;

/// What a snippet without its own `main` is put into.
const BODY: &str = "use sward::*;
fn main() -> crate::Outcome {
    let crate::Sample { file, mut world, player } = crate::Sample::start()?;
    let seconds: f64 = 1.0;
    {
SNIPPET
    }
    Ok(())
}
";

/// Converts whatever a module's `main` returns.
const RUN: &str = "pub(crate) fn run() -> crate::Outcome { main().map_err(Into::into) }\n";

fn main() -> std::io::Result<()> {
    for path in ["README.md", "CHANGELOG.md", "docs"] {
        println!("cargo::rerun-if-changed=../../{path}");
    }
    let pages = pages::pages();
    let blocks = pages.iter().flat_map(|page| &page.blocks);
    let snippets = blocks.filter(|block| block.is_snippet_in("rust")).map(|block| {
        let code = format!("{}{}", block.given, block.code);
        let is_whole = code.contains("fn main(");
        (block.place(), if is_whole { code } else { BODY.replace("SNIPPET", &code) })
    });
    let steps = (1..).zip(tutorial::tutorial_steps(&pages));
    let steps =
        steps.map(|(step, project)| (format!("tutorial-{step}"), project["src/main.rs"].clone()));

    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    let (mut modules, mut table) = (String::new(), String::new());
    for (name, code) in snippets.chain(steps) {
        let module = name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let path = folder.join(format!("{module}.rs"));
        std::fs::write(&path, code + RUN)?;
        let lints = "#[allow(unused, clippy::useless_conversion)] #[deny(unused_must_use)]";
        modules += &format!("{lints} #[path = {path:?}] mod {module};\n");
        table += &format!("({name:?}, {module}::run),\n");
    }
    std::fs::write(
        folder.join("all.rs"),
        format!("{modules}const PROGRAMS: &[Program] = &[{table}];"),
    )
}
