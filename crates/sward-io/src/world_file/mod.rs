//! World files: rules and ground as TOML.

mod assets;
mod layers;
mod syntax;
mod table;

use std::path::{Path, PathBuf};

use sward::{Ground, Problem, Rules, Severity};
use toml::de::{DeTable, DeValue};

use crate::diagnostic::Source;
use crate::{Diagnostic, Error, file, read_heightmap};
use assets::{Assets, HeightmapReader};
use table::{Report, Table, Value, nearest};

const FORMAT: u32 = 1;
const MOST_MEBIBYTES: u64 = 64;

/// A world file, with the heightmap and the mesh bounds that it names.
///
/// ```
/// let text = "format = 1\n[ground]\nflat = 'low'";
/// let error = sward_io::WorldFile::parse(text, "world.toml").unwrap_err();
/// assert!(error.to_string().contains("world.toml:3:8: error: `flat` must be a number"));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorldFile {
    /// Valid rules.
    pub rules: Rules,
    /// The ground.
    pub ground: Ground,
    /// What is accepted, but probably not what was meant.
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read for it.
    pub files: Vec<PathBuf>,
}

impl WorldFile {
    /// Reads a world file and those that it names. An error holds every problem, not only the first.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let mut world = Self::parse(&file::read_text(path, MOST_MEBIBYTES)?, path)?;
        world.files.insert(0, path.to_owned());
        Ok(world)
    }

    /// The same for text in memory. Messages name `path`, and other files are relative to it.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse_with(text, path.as_ref(), |path, def| read_heightmap(path, def))
    }

    pub(crate) fn parse_with(
        text: &str,
        path: &Path,
        read_heightmap: HeightmapReader,
    ) -> Result<Self, Error> {
        let report = Report::default();
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut assets = Assets { folder, read_heightmap, files: Vec::new() };
        let world = read(text, &mut assets, &report);

        let problems = report.finish();
        let source = Source::new(path, text);
        let has_error = problems.iter().any(|(_, severity, _)| *severity == Severity::Error);
        let diagnostics = problems
            .into_iter()
            .map(|(at, severity, cause)| source.diagnostic(severity, at, cause));
        match world.filter(|_| !has_error) {
            Some((rules, ground)) => {
                Ok(Self { rules, ground, warnings: diagnostics.collect(), files: assets.files })
            }
            None => Err(Error { diagnostics: diagnostics.collect() }),
        }
    }
}

fn read(text: &str, assets: &mut Assets<'_>, report: &Report) -> Option<(Rules, Ground)> {
    let document = &syntax::parse(text, report)?;

    // The keys of another format would make a flood of false errors.
    if let Some(value) = document.get("format")
        && let Some(format) = <u32 as table::FromValue>::from_value(value.get_ref())
        && format != FORMAT
    {
        let cause = format!("`format` is {format}, but this version of Sward reads only {FORMAT}");
        report.add(value.span().start, Severity::Error, cause);
        return None;
    }

    let (rules, ground) = sections(&Table::root(document, report), assets);
    for problem in rules.problems(ground.as_ref()) {
        place(problem, document, &rules, report);
    }
    Some((rules, ground?))
}

fn sections(root: &Table<'_>, assets: &mut Assets<'_>) -> (Rules, Option<Ground>) {
    if !root.has("format") {
        root.report(
            Severity::Warning,
            "",
            format!("`format` is missing; start the file with `format = {FORMAT}`"),
        );
    }
    root.get::<u32>("format");
    let mut rules = Rules::default();
    root.read("seed", &mut rules.seed);
    root.read("generator", &mut rules.generator);
    if let Some(biome) = root.table("biome", "[biome]") {
        biome.read("size", &mut rules.biome.size);
        biome.read("octaves", &mut rules.biome.octaves);
    }
    if !root.has("ground") {
        root.error("", "a world needs a [ground] section, with `heightmap` or `flat`");
    }
    let ground = root.table("ground", "[ground]").and_then(|table| assets.ground(&table));
    rules.meshes = root.named("meshes", "a mesh", |name, table| assets.mesh(name, table));
    rules.layers = root.list("layers", "a layer", layers::layer).unwrap_or_default();
    if !rules.layers.iter().any(|layer| layer.enabled) {
        root.report(Severity::Warning, "layers", "no layer is enabled, so nothing grows");
    }
    rules.zones = root.list("zones", "a zone", layers::zone).unwrap_or_default();
    root.refuse_reserved(&["follow", "wind", "masks", "keep_out", "placed"]);
    (rules, ground)
}

/// Reports one of the core's problems at the value that its path names, or as near as there is one.
fn place(problem: Problem, document: &DeTable<'_>, rules: &Rules, report: &Report) {
    let mut steps = problem.path.split(['.', '[', ']']).filter(|step| !step.is_empty());
    let mut found: Option<Value<'_>> = steps.next().and_then(|key| document.get(key));
    let mut is_exact = true;
    for step in steps {
        let next = match (found.map(|value| value.get_ref()), step.parse::<usize>()) {
            (Some(DeValue::Array(items)), Ok(index)) => items.get(index),
            (Some(DeValue::Table(named)), Ok(index)) => {
                named.get(rules.meshes[index].name.as_str())
            }
            (Some(DeValue::Table(mesh)), _) if step == "bounds" => {
                mesh.get("file").or(mesh.get("size"))
            }
            (Some(DeValue::Table(entries)), _) => entries.get(step),
            _ => None,
        };
        is_exact &= next.is_some();
        found = next.filter(|_| is_exact).or(found);
    }

    let mut message = problem.message;
    if problem.path.ends_with("].mesh") {
        // A name that could not be read has been reported already.
        let Some(name) = found.filter(|_| is_exact).and_then(|value| value.get_ref().as_str())
        else {
            return;
        };
        if let Some(hint) = nearest(name, rules.meshes.iter().map(|mesh| mesh.name.as_str())) {
            message += &format!("; did you mean {hint:?}?");
        }
    }
    report.add(found.map_or(0, |value| value.span().start), problem.severity, message);
}
