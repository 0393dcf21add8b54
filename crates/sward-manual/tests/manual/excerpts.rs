//! Holds each block with a `from` comment to its file, and lets no code go unchecked.

use std::path::Path;

use sward_manual::{Block, Handling, ROOT};

use crate::checking::check_blocks;

/// Whether the pieces of an excerpt, between its lines of dots, are in a file in that order.
fn is_excerpt(excerpt: &str, file: &str) -> bool {
    let [excerpt, file] = [excerpt, file].map(|text| Vec::from_iter(text.lines().map(str::trim)));
    let pieces = excerpt.split(|line| ["// ...", "# ..."].contains(line));
    let rest = pieces.filter(|piece| !piece.is_empty()).try_fold(&file[..], |rest, piece| {
        Some(&rest[rest.windows(piece.len()).position(|lines| lines == piece)? + piece.len()..])
    });
    rest.is_some()
}

fn check(block: &Block) -> Result<(), String> {
    let known = ["rust", "c", "cpp", "toml", "sh", "text", "json", "wgsl", "hlsl", "glsl"];
    match &block.handling {
        Handling::From(path) => {
            let file = std::fs::read_to_string(Path::new(ROOT).join(path));
            match is_excerpt(&block.code, &file.map_err(|error| format!("{path:?}: {error}"))?) {
                true => Ok(()),
                false => Err(format!("these lines are not in {path:?}")),
            }
        }
        Handling::File(_) if !block.page.ends_with("tutorial.md") => {
            Err("only the tutorial has files of its own".to_owned())
        }
        _ if known.contains(&&*block.language) => Ok(()),
        _ => Err(format!(
            "a block in {:?} needs a `from` comment, or one of {known:?}",
            block.language
        )),
    }
}

#[test]
fn every_excerpt_is_in_its_file_and_every_other_block_has_a_known_language() {
    check_blocks(|_| true, check);
}

#[test]
fn an_excerpt_may_skip_lines_only_where_it_says_so() {
    let file = "one\n    two\nthree\nfour\n";
    assert!(is_excerpt("two\n  three\n", file) && is_excerpt("one\n// ...\nfour\n", file));
    assert!(!is_excerpt("one\nfour\n", file) && !is_excerpt("four\n// ...\none\n", file));
}
