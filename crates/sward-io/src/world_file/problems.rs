//! Finds the line of the world file that each of the core's problems is about.

use std::collections::BTreeSet;

use sward::{NameKind, Placed, Problem, ProblemKind, Rules, Severity};
use toml::de::{DeTable, DeValue};

use crate::document::{Located, Report, did_you_mean};

/// Follows a path such as `layers[2].spacing` as far as the document has it.
fn locate<'a>(path: &str, document: &'a DeTable<'a>) -> Option<Located<'a>> {
    let mut steps = path.split(['.', '[', ']']).filter(|step| !step.is_empty());
    let first = document.get(steps.next()?);
    let values = std::iter::successors(first, |value| {
        let step = steps.next()?;
        match (value.get_ref(), step.parse::<usize>()) {
            (DeValue::Array(items), Ok(index)) => items.get(index),
            (DeValue::Table(named), Ok(index)) => named.values().nth(index),
            // These two fields are not keys, but come from these keys.
            (DeValue::Table(mesh), _) if step == "bounds" => mesh.get("file").or(mesh.get("size")),
            (DeValue::Table(group), _) if step == "transforms" => group.get("file"),
            (value, _) => value.as_table()?.get(step),
        }
    });
    values.last()
}

fn names(kind: NameKind, rules: &Rules) -> Vec<&str> {
    match kind {
        NameKind::Mesh => rules.meshes.iter().map(|mesh| &*mesh.name).collect(),
        NameKind::Mask => rules.masks.iter().map(|mask| &*mask.name).collect(),
        NameKind::Layer => {
            let rows = rules.rows.iter().map(|row| &*row.name);
            rules.layers.iter().map(|layer| &*layer.name).chain(rows).collect()
        }
        NameKind::Path => rules.paths.keys().map(String::as_str).collect(),
        NameKind::Surface => rules.surfaces.iter().map(|surface| &*surface.name).collect(),
        _ => Vec::new(),
    }
}

/// Adds the core's problems to the report, each at its place.
pub(super) fn report(
    problems: Vec<Problem>,
    document: &DeTable<'_>,
    rules: &Rules,
    report: &Report,
) {
    // Where a value could not be read, the core saw a placeholder, and its error would be noise.
    let unread = BTreeSet::from_iter(report.error_offsets());
    for Problem { mut severity, kind, path, mut message, .. } in problems {
        let value = locate(&path, document);
        let offset = value.map_or(0, |value| value.span().start);
        if let (ProblemKind::UnknownName(kind), Some(name)) =
            (kind, value.and_then(|value| value.get_ref().as_str()))
        {
            let is_water = rules.waters.iter().any(|water| water.name == name);
            message += &match kind {
                NameKind::Layer if is_water => "; for a water, use `from_water`".to_owned(),
                _ => did_you_mean(name, names(kind, rules)),
            };
        }
        // A program may add surfaces at any time, but a file can declare their names.
        if kind == ProblemKind::UnknownName(NameKind::Surface) {
            message += "; if the game adds it, list it in [[surfaces]] with only its `name`";
            severity = Severity::Error;
        }
        if severity == Severity::Warning || !unread.contains(&offset) {
            report.add(offset, severity, message);
        }
    }
}

/// Reports each entry that cannot work in a file with surfaces and no `[ground]`.
pub(super) fn refuse_what_needs_ground(
    rules: &Rules,
    placed: &[Placed],
    document: &DeTable<'_>,
    report: &Report,
) {
    let refuse = |section: &str, index: usize, cause: String| {
        let offset =
            locate(&format!("{section}[{index}]"), document).map_or(0, |it| it.span().start);
        report.add(offset, Severity::Error, format!("{cause}, but the world has no [ground]"));
    };
    for (index, layer) in rules.layers.iter().enumerate() {
        if layer.enabled && layer.on.is_empty() {
            let cause = format!("layer {:?} has no `on`, so it grows on the ground", layer.name);
            refuse("layers", index, cause);
        }
    }
    for (index, row) in rules.rows.iter().enumerate() {
        refuse("rows", index, format!("row {:?} stands on the ground", row.name));
    }
    for (index, group) in placed.iter().enumerate().filter(|(_, group)| group.on_ground) {
        refuse("placed", index, format!("placed group {:?} stands on the ground", group.name));
    }
}
