//! Compiles the C and C++ snippets. If `SWARD_C_LIBRARY` names the folder of the shared library, as
//! it does in `cargo xtask hosts`, they are also linked and run.

use std::process::Command;

use sward_manual::{Block, Handling, ROOT, SAMPLE_WORLD};

use crate::checking::{check_blocks, succeeded};

/// A snippet may leave a result unused, since the reader's own code would use it.
const WARNINGS: &str = "-Wall -Wextra -Wpedantic -Wconversion -Werror -Wno-unused-variable \
    -Wno-unused-but-set-variable -Wno-unused-parameter -Wno-unused-function";

const OPENING: &str = r#"#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sward.h>
static void check(SwardResult result) {
    if (result != SWARD_OK) {
        fprintf(stderr, "%s\n", sward_last_error());
        exit(EXIT_FAILURE);
    }
}
"#;

const MAIN: &str = r#"int main(void) {
    SwardWorldFile *file;
    check(sward_world_file_load("world.toml", &file));
    SwardWorldDef def;
    check(sward_world_def_init(&def, sizeof def));
    SwardWorld *world;
    check(sward_world_from_file(&def, file, &world));
    SwardViewerDef viewer;
    check(sward_viewer_def_init(&viewer, sizeof viewer));
    viewer.collider_range = 30;
    SwardViewerId player;
    check(sward_world_add_viewer(world, &viewer, &player));
    check(sward_world_settle(world));
    snippet(file, world, player, 1.0);
    return EXIT_SUCCESS;
}
"#;

/// The whole source of a snippet, with `#line`s that make errors point into its page.
fn program(block: &Block) -> String {
    let first_line = block.line.saturating_sub(block.given.lines().count()).max(1);
    let code = format!("{}{}", block.given, block.code);
    let (is_whole, mut in_function) = (code.contains("int main("), false);
    let (mut outside, mut inside) = (String::new(), String::new());
    for (number, line) in (first_line..).zip(code.lines()) {
        in_function |= line.starts_with("static ");
        let is_outside = is_whole || in_function || line.starts_with("#include");
        let part = if is_outside { &mut outside } else { &mut inside };
        *part += &format!("#line {number} {:?}\n{line}\n", block.page);
        // A function ends in the first column, unless it is all on one line.
        in_function &= line != "}" && !(line.starts_with("static ") && line.ends_with(['}', ';']));
    }
    let parameters =
        "SwardWorldFile *file, SwardWorld *world, SwardViewerId player, double seconds";
    match is_whole {
        true => outside,
        false => format!(
            "{OPENING}{outside}static void snippet({parameters}) {{{{\n{inside}}}}}\n{MAIN}"
        ),
    }
}

fn compile_and_run(block: &Block) -> Result<(), String> {
    let [compiler, standard] =
        if block.language == "c" { ["cc", "-std=c99"] } else { ["c++", "-std=c++17"] };
    let (folder, source) = (tempfile::tempdir().unwrap(), format!("snippet.{}", block.language));
    std::fs::write(folder.path().join(&source), program(block)).unwrap();
    std::fs::write(folder.path().join("world.toml"), SAMPLE_WORLD).unwrap();

    let mut compile = Command::new(compiler);
    compile.current_dir(&folder).args([standard, &source]).args(WARNINGS.split_whitespace());
    compile.arg(format!("-I{ROOT}/crates/sward-c/include"));
    let library = std::env::var("SWARD_C_LIBRARY").ok().filter(|_| block.handling == Handling::Run);
    match &library {
        Some(library) => compile.args(["-o", "snippet", "-L", library, "-lsward_c", "-lm"]),
        None => compile.arg("-fsyntax-only"),
    };
    succeeded(&compile.output().unwrap())?;
    let Some(library) = library else { return Ok(()) };
    let mut snippet = Command::new(folder.path().join("snippet"));
    succeeded(&snippet.current_dir(&folder).env("LD_LIBRARY_PATH", library).output().unwrap())
}

#[test]
fn every_c_and_cpp_snippet_compiles_without_a_warning() {
    if ["cc", "c++"].iter().any(|name| Command::new(name).arg("--version").output().is_err()) {
        return sward_scenes::skip("`cc` and `c++`");
    }
    check_blocks(|block| block.is_snippet_in("c") || block.is_snippet_in("cpp"), compile_and_run);
}
