//! The wind profile that a glTF file carries in its `extras`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use serde_json::{Map, Value};
use sward::WindProfile;

use super::document::Document;
use super::scene::Shown;
use crate::DiagnosticKind;
use crate::document::{self, Finding, Report, Table, wind_profile};

pub(super) const KEY: &str = "sward_wind";

/// The wind profile that a glTF file names or contains.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum MeshWind {
    /// The name of a built-in profile, or of one in the world file.
    Named(String),
    /// A profile that the file spells out. It has been validated.
    Own(Box<WindProfile>),
}

/// Parses a wind profile in the form that a glTF file's `sward_wind` has: the name of a built-in
/// profile, or a JSON object with a profile's keys.
///
/// ```
/// let stiff = sward_io::parse_wind_profile(r#"{ "base": "conifer", "trample": 0.5 }"#)?;
/// assert_eq!(stiff.trample, 0.5);
/// # Ok::<(), String>(())
/// ```
pub fn parse_wind_profile(text: &str) -> Result<WindProfile, String> {
    match read(&text.into())? {
        MeshWind::Own(profile) => Ok(*profile),
        MeshWind::Named(name) => WindProfile::built_in(&name).ok_or_else(|| {
            let built_in = WindProfile::BUILT_IN.join(", ");
            format!("{name:?} is neither a JSON object nor one of {built_in}")
        }),
    }
}

pub(super) fn wind_of(
    Document { root, .. }: &Document,
    shown: &[Shown],
) -> Result<Option<MeshWind>, String> {
    let whole = [("the file", None, &root.extras), ("the asset", None, &root.asset.extras)];
    let scenes =
        root.scenes.iter().enumerate().map(|(at, scene)| ("scene", Some(at), &scene.extras));
    let mut taken = BTreeSet::from_iter(shown.iter().map(|one| one.node.value()));
    let children =
        |at: usize| root.nodes[at].children.iter().flatten().map(move |child| (child.value(), at));
    let parents = BTreeMap::from_iter((0..root.nodes.len()).flat_map(children));
    for mut node in taken.clone() {
        while let Some(&parent) = parents.get(&node).filter(|&&parent| taken.insert(parent)) {
            node = parent;
        }
    }
    let nodes = taken.into_iter().map(|at| ("node", Some(at), &root.nodes[at].extras));
    let meshes = BTreeSet::from_iter(shown.iter().map(|one| one.mesh.value()));
    let meshes = meshes.into_iter().map(|at| ("mesh", Some(at), &root.meshes[at].extras));
    let mut found: Option<(String, MeshWind)> = None;
    for (kind, index, extras) in whole.into_iter().chain(scenes).chain(nodes).chain(meshes) {
        let Some(json) = extras.as_ref().map(|raw| raw.get()).filter(|json| json.contains(KEY))
        else {
            continue;
        };
        let owner = index.map_or(kind.to_owned(), |index| format!("{kind} {index}"));
        let extras: Value = serde_json::from_str(json)
            .map_err(|error| format!("the extras of {owner}: {error}"))?;
        let Some(value) = extras.get(KEY) else { continue };
        let wind =
            read(value).map_err(|cause| format!("`{KEY}` in the extras of {owner}: {cause}"))?;
        let (first, earlier) = found.get_or_insert_with(|| (owner.clone(), wind.clone()));
        if *earlier != wind {
            return Err(format!("{first} and {owner} have different `{KEY}` extras; keep one"));
        }
    }
    Ok(found.map(|(_, wind)| wind))
}

fn read(value: &Value) -> Result<MeshWind, String> {
    match value {
        // Some editors can export a custom property only as text.
        Value::String(text) if text.trim_start().starts_with('{') => read(
            &serde_json::from_str(text)
                .map_err(|error| format!("its text is not JSON: {error}"))?,
        ),
        Value::String(name) => Ok(MeshWind::Named(name.clone())),
        Value::Object(keys) => profile(keys).map(|profile| MeshWind::Own(Box::new(profile))),
        _ => Err("it must be a profile's name, or an object of its keys".to_owned()),
    }
}

/// Converts the keys to TOML and reads that, so that world files and glTF files share one reader.
fn profile(keys: &Map<String, Value>) -> Result<WindProfile, String> {
    let (mut text, mut lines, report) = (String::new(), Vec::new(), Report::default());
    write_lines(keys, &mut Vec::new(), &mut text, &mut lines)?;
    let profile = document::parse(&text, &report).and_then(|document| {
        let table = Table::root(&document, wind_profile::TITLE, &report);
        wind_profile::read(&table, WindProfile::default())
    });
    // A message about a type names only the last part of its key, and JSON has no line to show.
    let line_at = |offset: usize| lines.iter().rfind(|(start, _)| *start <= offset);
    let describe = |Finding { offset, kind, message, .. }| match line_at(offset) {
        Some((_, key)) if kind == DiagnosticKind::WrongType && key.contains('.') => {
            format!("at `{key}`, {message}")
        }
        _ => message,
    };
    let problems: Vec<_> = report.finish().into_iter().map(describe).collect();
    profile.filter(|_| problems.is_empty()).ok_or_else(|| problems.join("; "))
}

/// Writes one dotted key to a line, and notes where each line starts and what its key is.
fn write_lines<'a>(
    keys: &'a Map<String, Value>,
    path: &mut Vec<&'a str>,
    text: &mut String,
    lines: &mut Vec<(usize, String)>,
) -> Result<(), String> {
    fn is_plain(value: &Value) -> bool {
        let is_scalar = !value.is_null() && !value.is_object();
        value.as_array().map_or(is_scalar, |items| items.iter().all(is_plain))
    }
    for (key, value) in keys {
        path.push(key);
        match value {
            Value::Object(inner) if !inner.is_empty() => write_lines(inner, path, text, lines)?,
            _ if value.is_object() || is_plain(value) => {
                lines.push((text.len(), path.join(".")));
                let quoted: Vec<_> =
                    path.iter().map(|&part| Value::from(part).to_string()).collect();
                let _ = writeln!(text, "{} = {value}", quoted.join("."));
            }
            _ => {
                let key = path.join(".");
                return Err(format!("`{key}` holds a null or an object, where no profile has one"));
            }
        }
        path.pop();
    }
    Ok(())
}
