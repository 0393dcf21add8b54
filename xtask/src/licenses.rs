//! Gathers the licenses of everything that is linked into a download.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::files::{at, copy, read};
use crate::platform::MINGW;
use crate::{cargo, printed};

const OPENING: &str = "Sward is under the MIT license or the Apache License 2.0, at your option. These files also \
contain the\nsoftware below. The source of each Rust crate is published under its name and version.\n\n\
The Rust standard library: MIT OR Apache-2.0. Copyright The Rust Project Developers.\n\
The units of coordinate systems are from IOGP's EPSG Dataset.\n";
/// Godot's crates do not contain this license. Its text names no owner, so another crate's copy serves.
const MPL: &str = "MPL-2.0";
/// Where Debian keeps the licenses of MinGW's runtime and of GCC's.
const OF_MINGW: [&str; 2] = ["mingw-w64-common", "gcc-mingw-w64-base"];

/// A crate's license files, with those of the fonts and the C++ that it bundles.
fn license_files(folder: &Path, depth: u32) -> Vec<PathBuf> {
    let mut paths =
        Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
    paths.sort();
    let found = |path: PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        let is_license = ["LICEN", "COPYING", "COPYRIGHT", "NOTICE", "OFL"]
            .iter()
            .any(|word| name.starts_with(word))
            || (folder.ends_with("fonts") && name.ends_with(".TXT"));
        match path.is_dir() {
            true if depth > 0 && !["TESTS", "EXAMPLES", "BENCHES"].contains(&&*name) => {
                license_files(&path, depth - 1)
            }
            false if is_license && !name.ends_with(".RS") => vec![path],
            _ => Vec::new(),
        }
    };
    paths.into_iter().flat_map(found).collect()
}

fn files_of(package: &Value) -> Vec<PathBuf> {
    let manifest = Path::new(package["manifest_path"].as_str().unwrap_or_default());
    license_files(&manifest.with_file_name(""), 2)
}

fn notices(package: &str, target: &str) -> Result<String, String> {
    let tree = format!(
        "tree --locked -p {package} --target {target} --edges normal,no-proc-macro --prefix none"
    );
    let tree = printed(&mut cargo(&tree))?;
    let linked = BTreeSet::from_iter(tree.lines().filter_map(|line| line.split(" (").next()));
    let metadata = printed(&mut cargo(&format!(
        "metadata --locked --format-version 1 --filter-platform {target}"
    )))?;
    let metadata: Value = serde_json::from_str(&metadata).map_err(|error| error.to_string())?;

    let (mut list, mut texts) = (OPENING.to_owned(), BTreeMap::<String, Vec<String>>::new());
    let mut add = |owner: &str, path: &Path| {
        let text = String::from_utf8_lossy(&read(path)?).replace('\r', "");
        texts.entry(text.trim_matches('\n').to_owned()).or_default().push(owner.to_owned());
        Ok::<_, String>(())
    };
    let packages = metadata["packages"].as_array().into_iter().flatten();
    for one in packages.clone() {
        let field = |key: &str| one[key].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if one["source"].is_null() || !linked.contains(&*name) {
            continue;
        }
        let authors =
            Vec::from_iter(one["authors"].as_array().into_iter().flatten().flat_map(Value::as_str));
        list +=
            format!("{name}: {}. {} {}", field("license"), field("repository"), authors.join(", "))
                .trim_end();
        list.push('\n');
        let mut files = files_of(one);
        if files.is_empty() && one["license"] == MPL {
            let others = packages.clone().filter(|other| other["license"] == MPL);
            files.push(others.flat_map(files_of).next().ok_or("no crate has the MPL's text")?);
        }
        files.iter().try_for_each(|path| add(&name, path))?;
    }
    for name in OF_MINGW.into_iter().filter(|_| target == MINGW) {
        add(name, Path::new(&format!("/usr/share/doc/{name}/copyright")))?;
    }
    let rule = "=".repeat(100);
    let each = |(text, owners): (String, Vec<String>)| {
        format!("\n{rule}\n{}\n{rule}\n\n{text}\n", owners.join("\n"))
    };
    Ok(list + &String::from_iter(texts.into_iter().map(each)))
}

/// Writes `THIRD-PARTY.txt` into a folder.
pub(crate) fn write(package: &str, target: &str, folder: &Path) -> Result<(), String> {
    crate::files::write(&folder.join("THIRD-PARTY.txt"), notices(package, target)?)
}

/// Writes that, and Sward's own licenses.
pub(crate) fn write_all(package: &str, target: &str, folder: &Path) -> Result<(), String> {
    ["LICENSE-MIT", "LICENSE-APACHE"]
        .into_iter()
        .try_for_each(|name| copy(&at(name), &folder.join(name)))?;
    write(package, target, folder)
}
