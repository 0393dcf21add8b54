//! Arranges the header by job: each section has a heading, its types, and then its functions.
//!
//! `cbindgen` writes all types before all functions. Here each source file with functions becomes a
//! section, in the order of the `mod` lines, and a type goes in the first section that needs it.

use std::io;
use std::path::Path;

/// The types in this file are used everywhere, so they get a section of their own.
const VALUES: &str = "values.rs";

pub(crate) struct Section {
    /// The first line of the source file's `//!` comment.
    title: String,
    /// The types and functions that the file exports.
    names: Vec<String>,
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// The names of Sward's types and functions in a line of C or Rust, unless it is a comment.
fn names_in(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split("//").next().unwrap_or_default();
    words(code).filter(|word| word.starts_with("Sward") || word.starts_with("sward_"))
}

/// The sections of a module and of all its submodules.
pub(crate) fn of(file: &Path) -> io::Result<Vec<Section>> {
    let (code, mut sections) = (std::fs::read_to_string(file)?, Vec::new());
    if code.contains("no_mangle") || file.ends_with(VALUES) {
        let title = code.lines().next().unwrap_or_default().trim_matches(['/', '!', ' ', '.']);
        let exports = code.lines().filter(|line| line.starts_with("pub "));
        let names = exports.filter_map(|line| names_in(line).next()).map(str::to_owned).collect();
        sections.push(Section { title: title.to_owned(), names });
    }
    for name in code.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')) {
        let flat = file.with_file_name(format!("{name}.rs"));
        let nested = file.with_file_name(name).join("mod.rs");
        sections.extend(of(if flat.exists() { &flat } else { &nested })?);
    }
    Ok(sections)
}

/// The name that a paragraph of the header declares.
fn declared(paragraph: &str) -> Option<&str> {
    let first = paragraph.lines().find(|line| !line.starts_with("//"))?;
    names_in(first).find(|name| name.starts_with("sward_")).or(names_in(first).next())
}

/// Moves the declaration of `name` from `left` to `placed`, after those of the types that it uses.
fn place<'a>(name: &str, left: &mut Vec<&'a str>, placed: &mut Vec<&'a str>) {
    if let Some(at) = left.iter().position(|paragraph| declared(paragraph) == Some(name)) {
        let paragraph = left.remove(at);
        paragraph.lines().flat_map(names_in).for_each(|used| place(used, left, placed));
        placed.push(paragraph);
    }
}

/// Sorts the declarations of `header` into `sections`, inside its `extern "C"` block.
pub(crate) fn arranged(header: &str, sections: &[Section]) -> String {
    let (mut left, frame): (Vec<_>, Vec<_>) =
        header.split("\n\n").partition(|paragraph| declared(paragraph).is_some());
    let mut body = String::new();
    for Section { title, names } in sections {
        let mut placed = Vec::new();
        names.iter().for_each(|name| place(name, &mut left, &mut placed));
        placed.sort_by_key(|own| declared(own).is_some_and(|name| name.starts_with("sward_")));
        body += &format!("\n\n// ---- {title} ----\n\n{}", placed.join("\n\n"));
    }
    assert!(left.is_empty(), "no section has these: {left:?}");
    let inside = 1 + frame.iter().position(|own| own.contains("extern \"C\" {")).expect("a block");
    format!("{}{body}\n\n{}", frame[..inside].join("\n\n"), frame[inside..].join("\n\n"))
}
