//! Loads a level from a scene or from a world file, and again whenever that has changed.

use std::path::Path;
use std::sync::Arc;

use godot::classes::FileAccess;
use godot::prelude::*;
use sward::{Ground, GroundDef, Severity, Surface};
use sward_io::{Diagnostic, Known, WorldFile};

use super::describer::{Cache, Describer};
use super::draft::{Draft, Entry, Look, Note};
use super::painting::with_paint;
use crate::base::changes::{Probes, Watch, fingerprint};
use crate::base::files::{self, SceneFiles, godot_path, without_uid};
use crate::base::numbers::decimal;
use crate::base::{Result, is_in_editor};
use crate::keys::Values;
use crate::terrain::{Source, Terrain};

/// What messages and paths call the text of a scene.
const SCENE: &str = "scene.toml";

pub(crate) struct Level {
    pub(crate) file: Arc<WorldFile>,
    pub(crate) draft: Draft,
    /// It changes when the rules or the placed groups do.
    pub(crate) version: u64,
    /// It changes with whatever a running world cannot take.
    pub(crate) footing: u64,
    pub(super) text: String,
    pub(super) files: Arc<SceneFiles>,
}

/// The sections that name files, as they were last loaded.
struct Earlier {
    version: u64,
    file: WorldFile,
    notes: Vec<Note>,
}

#[derive(Default)]
pub(crate) struct Loader {
    pub(crate) terrain: Option<Terrain>,
    /// The last one that had no error.
    pub(crate) level: Option<Level>,
    pub(crate) notes: Vec<Note>,
    pub(crate) probes: Probes,
    /// Of the last load, which need not be done again while its version is the same.
    loaded: (u64, Vec<Note>),
    earlier: Option<Earlier>,
    /// The files on disk that the last load asked for.
    sources: Vec<String>,
    /// When they were changed, and how often that has differed.
    file_times: (u64, u64),
    cache: Cache,
    watch: Watch,
}

fn source_of(values: &Values) -> Option<Source> {
    if let Some(node) = values.get::<Gd<Node3D>>("terrain") {
        return Some(Source::Node(node.instance_id()));
    }
    let (image, mut def) = (values.get("ground_image")?, GroundDef::default());
    let pair = |name| values.get::<Vector2>(name).map(|own| own.to_array());
    def.origin = pair("ground_origin").map_or(def.origin, |own| own.map(decimal));
    def.spacing = pair("ground_spacing").map_or(def.spacing, |own| own.map(decimal));
    def.surface = match &*values.text("ground_surface") {
        "triangles-flipped" => Surface::TrianglesFlipped,
        "triangles-alternating" => Surface::TrianglesAlternating,
        "bilinear" => Surface::Bilinear,
        _ => Surface::Triangles,
    };
    Some(Source::Image(image, def, pair("ground_height").unwrap_or([0.0, 1.0])))
}

fn times_of(paths: &[String]) -> u64 {
    let times = paths
        .iter()
        .map(|path| FileAccess::file_exists(path).then(|| FileAccess::get_modified_time(path)));
    fingerprint(Vec::from_iter(times))
}

fn note_in_file(diagnostic: &Diagnostic) -> Note {
    let place =
        diagnostic.place.map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
    let text = format!("{}{place}: {}", godot_path(&diagnostic.file), diagnostic.message);
    Note { node: None, text, is_error: diagnostic.severity == Severity::Error }
}

fn error(text: String) -> Note {
    Note { node: None, text, is_error: true }
}

impl Loader {
    /// Reads the scene. If it has an error, the last good level stays.
    pub(crate) fn update(&mut self, world: &Gd<Node3D>, values: &Values) {
        let source = source_of(values);
        if source.as_ref() != self.terrain.as_ref().map(|terrain| &terrain.source) {
            self.terrain = source.map(|source| Terrain::new(source, world));
        }
        self.notes = self.load(world, values, false).unwrap_or_else(|fault| vec![error(fault.0)]);
        if is_in_editor() {
            let sources = self.sources.clone();
            self.file_times.0 = self.probes.add(move || times_of(&sources));
        }
    }

    /// Loads the scene as it would be exported, with nothing kept from earlier.
    pub(super) fn for_export(
        &mut self,
        world: &Gd<Node3D>,
        values: &Values,
    ) -> Result<(Level, Option<Ground>)> {
        let mut fresh = Self { terrain: self.terrain.take(), ..Self::default() };
        let notes = fresh.load(world, values, true);
        self.terrain = fresh.terrain;
        let ground =
            self.terrain.as_ref().and_then(|terrain| terrain.ground.as_ref().ok()).cloned();
        let first = notes?.into_iter().find(|note| note.is_error).map(|note| note.text);
        Ok((fresh.level.ok_or(first.unwrap_or_default())?, ground))
    }

    /// Makes the next update read every file and every resource again.
    pub(crate) fn forget(&mut self) {
        let Cache { mask_changes, at_rest, .. } = std::mem::take(&mut self.cache);
        (self.cache.mask_changes, self.cache.at_rest) = (mask_changes + 1, at_rest);
        self.file_times.1 += 1;
    }

    /// The files that the level needs, besides Godot's resources.
    pub(crate) fn source_files(&self) -> Vec<String> {
        let Some(level) = &self.level else { return Vec::new() };
        _ = level.file.check_models();
        let read =
            self.earlier.iter().flat_map(|_| self.sources.clone()).chain(level.files.paths());
        let all = read
            .filter(|path| !path.starts_with(files::IN_MEMORY) && FileAccess::file_exists(path));
        Vec::from_iter(std::collections::BTreeSet::from_iter(all))
    }

    fn load(
        &mut self,
        world: &Gd<Node3D>,
        values: &Values,
        is_for_export: bool,
    ) -> Result<Vec<Note>> {
        let (draft, mut probes, watch, names) = Default::default();
        values.add_probes(&mut probes);
        let (terrain, cache) = (self.terrain.as_ref(), &mut self.cache);
        let mut describer =
            Describer { world, terrain, cache, is_for_export, draft, probes, watch, names };
        let path = without_uid(values.text("world_file"));
        if path.is_empty() {
            describer.describe(values);
        }
        let mut draft = describer.draft;
        (self.probes, self.watch) = (describer.probes, describer.watch);
        let ground = terrain
            .map(|terrain| terrain.ground.as_ref().map_err(|fault| &fault.0))
            .transpose()?
            .cloned();
        self.file_times.1 +=
            u64::from(is_in_editor() && times_of(&self.sources) != self.file_times.0);

        let terrain = terrain.map(|terrain| (terrain.source.identity(), terrain.generation));
        let slow = draft
            .entries
            .iter()
            .filter(|entry| entry.is_slow() || entry.section == "wind.profiles");
        let slow =
            slow.map(|entry| if entry.is_slow() { entry.text() } else { Ok(entry.title.clone()) });
        let slow = fingerprint((
            slow.collect::<Result<String>>()?,
            &path,
            terrain,
            self.file_times.1,
            values.flag("wind_enabled"),
        ));
        let ((text, starts), quality) = (draft.text()?, values.number("quality"));
        let masks = Vec::from_iter(draft.masks.iter().map(|mask| (&mask.name, mask.size())));
        let placed = draft.placed.iter().map(|group| {
            (&group.name, group.collision, bytemuck::cast_slice::<_, u8>(&group.transforms))
        });
        let twins =
            Vec::from_iter(draft.paints.iter().map(|paint| (paint.is_painted_in, &paint.mask)));
        let impostors = Vec::from_iter(draft.looks.values().map(|look| look.has_impostor));
        let changes = [self.cache.mask_changes, self.cache.paint_changes];
        let version = fingerprint((
            slow,
            &text,
            draft.seed,
            quality.to_bits(),
            masks,
            Vec::from_iter(placed),
            twins,
            impostors,
            changes,
        ));

        if version != self.loaded.0 {
            let files = SceneFiles::new(draft.files.clone());
            let (loaded, notes) = match path.is_empty() {
                true => self.load_scene(&draft, (text, &starts), &files, ground.as_ref(), slow),
                false => self.load_file(&path, &files, ground.as_ref(), slow),
            };
            self.loaded = (version, notes);
            if let Some((mut file, text)) = loaded {
                file.rules.seed = if path.is_empty() { draft.seed } else { file.rules.seed };
                file.rules.quality = if quality < 1.0 { quality } else { file.rules.quality };
                file.wind = file.wind.filter(|_| values.flag("wind_enabled"));
                let (file, footing) = (Arc::new(file), 0);
                self.level =
                    Some(Level { file, draft: Draft::default(), version, footing, text, files });
            }
        }
        let notes = [draft.notes.clone(), self.loaded.1.clone()].concat();
        if let Some(level) = self.level.as_mut().filter(|level| level.version == version) {
            let ground = draft
                .entries
                .iter()
                .find(|entry| entry.section == "ground")
                .map(|entry| entry.table.to_string());
            level.footing =
                fingerprint((ground, path, terrain, self.file_times.1, self.cache.mask_changes));
            set_looks(&mut draft, &level.file, level.footing);
            level.draft = draft;
        }
        Ok(notes)
    }

    fn remember(
        &mut self,
        loaded: &std::result::Result<WorldFile, sward_io::Error>,
        files: &SceneFiles,
    ) {
        let asked = match loaded {
            Ok(file) => file.files.clone(),
            Err(error) => error.diagnostics.iter().map(|own| own.file.clone()).collect(),
        };
        let all = asked.iter().map(|path| godot_path(path)).chain(files.paths());
        self.sources =
            all.filter(|path| path != SCENE && !path.starts_with(files::IN_MEMORY)).collect();
    }

    fn load_file(
        &mut self,
        path: &str,
        files: &Arc<SceneFiles>,
        ground: Option<&Ground>,
        version: u64,
    ) -> (Option<(WorldFile, String)>, Vec<Note>) {
        if let Some(earlier) = self.earlier.as_ref().filter(|earlier| earlier.version == version) {
            return (Some((earlier.file.clone(), String::new())), earlier.notes.clone());
        }
        let loaded = WorldFile::from_files_with(
            Path::new(path),
            files.clone(),
            Known { ground, ..Known::default() },
        );
        self.remember(&loaded, files);
        let notes = Vec::from_iter(
            loaded
                .as_ref()
                .map_or_else(|error| &error.diagnostics, |file| &file.warnings)
                .iter()
                .map(note_in_file),
        );
        self.earlier = loaded.ok().map(|file| Earlier { version, file, notes: notes.clone() });
        (self.earlier.as_ref().map(|earlier| (earlier.file.clone(), String::new())), notes)
    }

    fn load_scene(
        &mut self,
        draft: &Draft,
        (text, starts): (String, &[usize]),
        files: &Arc<SceneFiles>,
        ground: Option<&Ground>,
        version: u64,
    ) -> (Option<(WorldFile, String)>, Vec<Note>) {
        self.earlier.take_if(|earlier| earlier.version != version);
        let parse = |text: &str, earlier: Option<&Earlier>| {
            let known = Known {
                earlier: earlier.map(|own| &own.file),
                ground,
                masks: &draft.masks,
                placed: &draft.placed,
            };
            WorldFile::parse_with(text, Path::new(SCENE), files.clone(), known)
        };
        let loaded = parse(&text, self.earlier.as_ref());
        let (mut notes, mut lasting) =
            (self.earlier.as_ref().map(|own| own.notes.clone()).unwrap_or_default(), Vec::new());
        for diagnostic in
            loaded.as_ref().map_or_else(|error| &error.diagnostics, |file| &file.warnings)
        {
            let line = diagnostic
                .place
                .filter(|_| diagnostic.file == Path::new(SCENE))
                .map(|(line, _)| line);
            let entry = line.map(|line| {
                &draft.entries[starts.partition_point(|&start| start <= line).max(1) - 1]
            });
            let note = entry.map_or_else(
                || note_in_file(diagnostic),
                |it| it.note(&diagnostic.message, diagnostic.severity == Severity::Error),
            );
            lasting.extend(entry.is_none_or(Entry::is_slow).then(|| note.clone()));
            notes.extend((!notes.contains(&note)).then_some(note));
        }
        if self.earlier.is_none() {
            self.remember(&loaded, files);
        }
        let Ok(file) = loaded else { return (None, notes) };
        let earlier = self.earlier.get_or_insert_with(|| {
            let mut file = file.clone();
            file.rules.masks.truncate(file.rules.masks.len() - draft.masks.len());
            file.placed.truncate(file.placed.len() - draft.placed.len());
            Earlier { version, file, notes: lasting }
        });
        let painted = with_paint(draft, (file, text), |text| parse(text, Some(earlier)));
        (painted.map_err(|fault| notes.push(error(fault.0))).ok(), notes)
    }
}

/// Gives each mesh a look, whose version covers all that its model is made from.
fn set_looks(draft: &mut Draft, file: &WorldFile, footing: u64) {
    for mesh in &file.rules.meshes {
        let look = draft
            .looks
            .entry(mesh.name.clone())
            .or_insert(Look { has_impostor: true, ..Look::default() });
        let made_from = match file.looks.get(&mesh.name) {
            Some(sward_io::Look::Plant(species)) => format!("{species:?} {}", file.rules.seed),
            // Of a profile, only these go into the wind data.
            Some(own) => {
                let limits = mesh
                    .wind
                    .as_ref()
                    .map(|it| (it.stretch_limits, it.tuned_height, it.height_start));
                format!("{own:?} {limits:?} {:?}", look.materials.is_empty().then_some(footing))
            }
            None => format!("{:?}", mesh.bounds),
        };
        look.version = fingerprint((made_from, look.has_impostor));
    }
}
