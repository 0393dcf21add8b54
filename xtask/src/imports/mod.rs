//! Checks that imports point one way: the core's folders use only the floors below them, and in no
//! crate do files or folders import each other in a circle.

mod graph;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::ROOT;
use graph::{Import, Module};

const CRATES: [&str; 10] = [
    "sward",
    "sward-c",
    "sward-io",
    "sward-edit",
    "sward-plants",
    "sward-render",
    "sward-cli",
    "bevy_sward",
    "sward-godot",
    "sward-web",
];

/// The core's folders, from the lowest floor up. Folders on one floor do not use each other.
const FLOORS: [&[&str]; 11] = [
    &["limits"],
    &["base"],
    &["math"],
    &["tick"],
    &["ground", "rules", "shader"],
    &["follow", "wind"],
    &["scatter"],
    &["stream"],
    &["world"],
    &["draw"],
    &["plugins"],
];

fn read(folder: &Path, module: &[String], sources: &mut BTreeMap<Module, String>) -> Option<()> {
    for entry in std::fs::read_dir(folder).ok()? {
        let path = entry.ok()?.path();
        let name = path.file_stem()?.to_str()?;
        let child = [module, &[name.to_owned()]].concat();
        if path.is_dir() {
            read(&path, &child, sources)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") && name != "tests" {
            let module = if ["lib", "main", "mod"].contains(&name) { module } else { &child };
            sources.insert(module.to_vec(), std::fs::read_to_string(&path).ok()?);
        }
    }
    Some(())
}

fn describe(Import { from, to, item }: &Import) -> String {
    format!("  crate::{} uses crate::{}::{item}\n", from.join("::"), to.join("::"))
}

fn against_the_floors(imports: &BTreeSet<Import>) -> String {
    let floor = |folder: &String| FLOORS.iter().position(|floor| floor.contains(&folder.as_str()));
    let is_allowed = |import: &Import| match (import.from.first(), import.to.first()) {
        (Some(from), Some(to)) => floor(to).is_some() && (from == to || floor(from) > floor(to)),
        (from, _) => from.is_none(),
    };
    imports.iter().filter(|import| !is_allowed(import)).map(describe).collect()
}

/// The imports that lie on a circle. An import between two folders counts for the whole folders.
fn in_circles(imports: &BTreeSet<Import>) -> String {
    fn ends(Import { from, to, .. }: &Import) -> [&[String]; 2] {
        let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        // A folder's own `mod.rs` is one of the things in that folder.
        [from, to].map(|module| &module[..module.len().min(shared + 1)])
    }
    let level = |[from, to]: [&[String]; 2]| from.len().max(to.len());
    let edges = BTreeSet::from_iter(imports.iter().map(ends));
    let leads_back = |[from, to]: [&[String]; 2]| {
        let (mut reached, mut open) = (BTreeSet::from([to]), vec![to]);
        while let Some(at) = open.pop() {
            let onward = edges.iter().filter(|edge| edge[0] == at);
            let onward = onward.filter(|edge| level(**edge) == level([from, to]));
            open.extend(onward.map(|edge| edge[1]).filter(|next| reached.insert(next)));
        }
        reached.contains(from)
    };
    imports.iter().filter(|import| leads_back(ends(import))).map(describe).collect()
}

/// Checks the named crates, or all of them if none is named.
pub(crate) fn check(names: &[String]) -> Result<(), String> {
    let all = CRATES.map(String::from);
    let mut report = String::new();
    for name in if names.is_empty() { &all } else { names } {
        let (folder, mut sources) = (format!("{ROOT}/crates/{name}/src"), BTreeMap::new());
        read(folder.as_ref(), &[], &mut sources).ok_or(format!("{folder} cannot be read"))?;
        let imports = graph::imports(&sources)?;
        let upward = if name == "sward" { against_the_floors(&imports) } else { String::new() };
        let circles = in_circles(&imports);
        for (found, fault) in [(upward, "do not point to a lower floor"), (circles, "form circles")]
        {
            if !found.is_empty() {
                report += &format!("These imports of {name} {fault}:\n{found}");
            }
        }
    }
    if report.is_empty() { Ok(()) } else { Err(report) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imports_of(files: &[(&str, &str)]) -> BTreeSet<Import> {
        let module = |path: &str| path.split_terminator('/').map(String::from).collect();
        let sources = files.iter().map(|(path, text)| (module(path), text.to_string()));
        graph::imports(&sources.collect()).unwrap()
    }

    #[test]
    fn an_upward_import_is_found_through_reexports_and_in_code() {
        let with = |ground| {
            against_the_floors(&imports_of(&[
                ("", "pub use world::World;"),
                ("world", "pub use state::World;"),
                ("world/state", "use crate::ground::Ground;"),
                ("ground", ground),
            ]))
        };
        let found = "  crate::ground uses crate::world::state::World\n";
        assert_eq!(with("use crate::{World as W};"), found);
        assert_eq!(with("fn f() { super::World::new(); }"), found);
        assert_eq!(with("#[cfg(test)] mod tests { use crate::World; }"), "");
    }

    #[test]
    fn files_and_folders_that_import_each_other_are_circles() {
        let count = |files: &[(&str, &str)]| in_circles(&imports_of(files)).lines().count();
        let (root, a) = (("", ""), ("a", "use b::B;"));
        assert_eq!(count(&[root, a, ("a/b", "use super::A;")]), 2);
        assert_eq!(count(&[root, a, ("a/b", "use super::c::C;"), ("a/c", "use super::B;")]), 2);
        assert_eq!(count(&[root, a, ("a/b", "use crate::d::D;"), ("d", "use crate::a::A;")]), 2);
        assert_eq!(count(&[root, a, ("a/b", ""), ("a/c", "use super::B;")]), 0);
    }
}
