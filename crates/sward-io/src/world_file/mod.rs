//! World files: rules and ground as TOML.

mod assets;
mod counts;
mod far_from_ground;
mod follow;
mod ground;
mod layers;
mod looks;
mod shaping;
mod starting;
mod wind;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use follow::budget_from_millis;
use sward::{Ground, Placed, Problem, Rules, Severity, WindDef, WindProfile};
use toml::de::{DeTable, DeValue};

use crate::document::{self, Asked, FORMAT, MOST_MEBIBYTES, Report, Table, Value, nearest};
use crate::files::diagnostic::Source;
use crate::files::storage::{Files, InMemory, Storage};
use crate::{Diagnostic, Error};
use assets::Assets;
pub use looks::{Look, OpeningView};

/// A world file, with the heightmap, masks, mesh bounds and placed instances that it names.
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
    /// Valid groups.
    pub placed: Vec<Placed>,
    /// The most time that a tick may take.
    pub budget: Duration,
    /// The valid wind, if the file enables it. A server that needs none can take it out.
    pub wind: Option<WindDef>,
    /// The built-in wind profiles and the file's own, by name. Meshes hold theirs already.
    pub wind_profiles: BTreeMap<String, Arc<WindProfile>>,
    /// Where each mesh's triangles come from, by name. One that has only a `size` is not here.
    pub looks: BTreeMap<String, Look>,
    /// What `[view]` says.
    pub view: OpeningView,
    /// What is accepted, but probably not what was meant.
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read for it.
    pub files: Vec<PathBuf>,
    pub(crate) storage: Storage,
}

impl WorldFile {
    /// Reads a world file and those that it names. An error holds every problem, not only the first.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_in(Storage::Disk, path.as_ref())
    }

    /// The same from files in memory, each with its path: for a game that has its own archives. They
    /// are kept, for [`model`](Self::model).
    ///
    /// ```
    /// let text = b"format = 1\nground = { heightmap = 'land.r8', spacing = 4 }".to_vec();
    /// let files = [("maps/a.toml", text), ("maps/land.r8", vec![0, 1, 2, 3])];
    /// let world = sward_io::WorldFile::from_memory("maps/a.toml", files)?;
    /// assert_eq!(world.ground.height_range(), Some([0.0, 3.0]));
    /// # Ok::<(), sward_io::Error>(())
    /// ```
    pub fn from_memory(
        path: impl AsRef<Path>,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Arc<[u8]>>)>,
    ) -> Result<Self, Error> {
        Self::load_in(Storage::of(files), path.as_ref())
    }

    /// The same from files that the host reads as they are needed. It keeps `files`, for
    /// [`model`](Self::model).
    pub fn from_files(path: impl AsRef<Path>, files: Arc<dyn Files>) -> Result<Self, Error> {
        Self::load_in(Storage::Host(files), path.as_ref())
    }

    fn load_in(storage: Storage, path: &Path) -> Result<Self, Error> {
        let mut world = Self::parse_in(&storage, &storage.read_text(path, MOST_MEBIBYTES)?, path)?;
        world.files.insert(0, path.to_owned());
        Ok(world)
    }

    /// A world file's text, as [`load`](Self::load) reads it: for an editor.
    #[doc(hidden)]
    pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
        Storage::Disk.read_text(path.as_ref(), MOST_MEBIBYTES)
    }

    /// Reads a world file from text in memory. Messages name `path`, and other files are relative to it.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse_in(&Storage::Disk, text, path.as_ref())
    }

    fn parse_in(storage: &Storage, text: &str, path: &Path) -> Result<Self, Error> {
        let report = Report::default();
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut assets = Assets::new(folder, storage);
        let world = read(text, &mut assets, &report);
        let (world, warnings) =
            document::conclude(world, &Source::new(path, text), report, assets.diagnostics)?;
        Ok(Self { warnings, files: assets.files, looks: assets.looks, ..world })
    }

    /// [`Rules::inputs_digest`], with the placed groups.
    pub fn inputs_digest(&self) -> Result<u64, sward::Error> {
        let add =
            |sum: u64, placed: &Placed| Ok(sum.wrapping_add(placed.inputs_digest(&self.rules)?));
        self.placed.iter().try_fold(self.rules.inputs_digest(&self.ground)?, add)
    }
}

/// Reads a text that names no real file, to add what is asked of it to `asked`.
pub(crate) fn rehearse(text: &str, asked: Asked) -> Asked {
    let (mut report, storage) = (Report::default(), &Storage::Host(Arc::new(InMemory::default())));
    report.asked = Some(asked.into());
    read(text, &mut Assets::new(Path::new(""), storage), &report);
    report.asked.unwrap_or_default().into_inner()
}

fn read(text: &str, assets: &mut Assets<'_>, report: &Report) -> Option<WorldFile> {
    if !document::is_within_limits(text, &counts::WORLD, report) {
        return None;
    }
    let document = &document::parse(text, report)?;
    if document.contains_key("steps") && !document.contains_key("ground") {
        report.add(0, Severity::Error, "this is an edit script, where a world file is expected");
        return None;
    }
    let root = Table::root(document, report);
    let (mut rules, ground) = sections(&root, assets);
    let (wind, wind_profiles) = wind::read(&root);
    rules.meshes = root.named("meshes", "a mesh", None, |name, table| {
        assets.mesh(name, table, &wind_profiles, wind.is_some())
    });
    let budget;
    (rules.follow, budget) = follow::defaults(&root);
    let placed = root.list("placed", "a placed group", |index, t| follow::placed(index, t, assets));
    let placed = placed.unwrap_or_default();
    if placed.is_empty() && !rules.layers.iter().any(|layer| layer.enabled) {
        root.report(Severity::Warning, "layers", "no layer is enabled, so nothing grows");
    }

    for problem in rules.problems(ground.as_ref()) {
        place(problem, document, &rules, report);
    }
    for problem in Placed::problems(&placed, &rules, ground.as_ref()) {
        place(problem, document, &rules, report);
    }
    let ((warnings, files, looks), view) = (Default::default(), looks::view(&root));
    // After an error, a mesh's box or the ground may be only a stand-in.
    if let Some(ground) = ground.as_ref().filter(|_| root.error_count() == 0) {
        let tables = document.get("placed").and_then(|all| all.get_ref().as_array());
        for (group, table) in placed.iter().zip(tables.into_iter().flatten()) {
            let offset = table.get_ref().get("file").unwrap_or(table).span().start;
            let warning = far_from_ground::warning(group, &rules, ground);
            warning.into_iter().for_each(|cause| report.add(offset, Severity::Warning, cause));
        }
    }
    Some(WorldFile {
        rules,
        ground: ground?,
        placed,
        budget,
        wind,
        wind_profiles,
        looks,
        view,
        warnings,
        files,
        storage: assets.storage.clone(),
    })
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
        root.error("", "a world needs a [ground] section, with `heightmap`, `mesh` or `flat`");
    }
    let ground = root.table("ground", "[ground]").and_then(|table| ground::read(&table, assets));

    rules.layers = root.list("layers", "a layer", layers::layer).unwrap_or_default();
    rules.zones = root.list("zones", "a zone", layers::zone).unwrap_or_default();
    rules.keep_outs = root
        .list("keep_out", "a keep-out", |_, table| shaping::keep_out(table, &rules))
        .unwrap_or_default();
    rules.masks = root.named("masks", "a mask", Some("file"), |name, table| {
        shaping::mask(name, table, ground.as_ref(), assets)
    });
    root.read("quality", &mut rules.quality);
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
            (Some(DeValue::Table(named)), Ok(index)) => named.values().nth(index),
            (Some(DeValue::Table(mesh)), _) if step == "bounds" => {
                mesh.get("file").or(mesh.get("size"))
            }
            (Some(DeValue::Table(group)), _) if step == "transforms" => group.get("file"),

            (Some(DeValue::Table(entries)), _) => entries.get(step),
            _ => None,
        };
        is_exact &= next.is_some();
        found = next.filter(|_| is_exact).or(found);
    }

    let mut message = problem.message;
    let known: Option<Vec<&str>> =
        match problem.path.rsplit_once("].").filter(|_| message.contains(" is named ")) {
            Some((_, "mesh")) => Some(rules.meshes.iter().map(|mesh| &*mesh.name).collect()),
            Some((_, "mask")) => Some(rules.masks.iter().map(|mask| &*mask.name).collect()),
            Some((_, "layer")) => Some(rules.layers.iter().map(|layer| &*layer.name).collect()),
            _ => None,
        };
    if let Some(known) = known {
        // A name that could not be read has been reported already.
        let Some(name) = found.filter(|_| is_exact).and_then(|value| value.get_ref().as_str())
        else {
            return;
        };
        if let Some(hint) = nearest(name, known) {
            message += &format!("; did you mean {hint:?}?");
        }
    }
    report.add(found.map_or(0, |value| value.span().start), problem.severity, message);
}
