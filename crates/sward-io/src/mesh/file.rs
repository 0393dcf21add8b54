//! A glTF file, or a part of it, as one mesh.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sward::{Severity, Solid, WindProfile, limits};
use sward_plants::Model;

use super::affine::Affine;
use super::collision::{collision_meshes, solid_around};
use super::colors::ColorSets;
use super::document::Document;
use super::extensions::INSTANCING;
use super::instancing::{self, is_instanced};
use super::levels::{Levels, align};
use super::materials::Materials;
use super::model::Gatherer;
use super::primitive::triangles;
use super::scene::{self, Entry, Scene, Shown, measure, rounded};
use super::selection::{Purpose, Selection};
use super::{MeshWind, WindColors};
use crate::files::storage::Storage;
use crate::{Diagnostic, Error};

/// The tallest trees are a little over half of this.
const PLAUSIBLE_HEIGHT: f64 = 200.0;

/// Says which part of a glTF file is the mesh, and how to scale it. Each field is also a key of a
/// mesh in a world file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshDef {
    /// The node to use, by its number or by its name, in which `*` stands for any text. The node is
    /// taken with its children, rotated and scaled as in the file, and its origin becomes the
    /// pivot. By default the whole scene is used. Hidden nodes, collision meshes and coarser levels
    /// of detail are left out, unless the name matches nothing else.
    pub node: Option<String>,
    /// A factor on the size that the mesh has in the file.
    pub scale: Option<f64>,
    /// The height of its box in meters, in place of `scale`.
    pub height: Option<f64>,
    /// Where the mesh's pivot is. By default it is the file's, with a warning if that lies beside
    /// the mesh.
    pub pivot: Option<Pivot>,
    /// Whether the mesh includes every copy that `EXT_mesh_gpu_instancing` makes, or only one. By
    /// default it includes them all if the scene also has nodes that are not instanced. Otherwise
    /// it has one copy, with a warning.
    pub instancing: Option<bool>,
}

crate::document::choices! {
    /// The point of a mesh that an instance's position names.
    Pivot {
        /// The origin of its file, or of its node.
        File = "file",
        /// The middle of the bottom of its box.
        BottomCenter = "bottom-center",
    }
}

impl MeshDef {
    /// Returns each key whose value would be wrong for any file, with the reason.
    pub(crate) fn problems(&self) -> Vec<(&'static str, String)> {
        let ranges = [
            ("scale", self.scale, [1e-6, 1e6]),
            ("height", self.height, [0.001, limits::MESH_REACH]),
        ];
        let wrong = ranges.into_iter().filter_map(|(key, value, [low, high])| {
            let value = value.filter(|value| !(low..=high).contains(value))?;
            Some((key, format!("`{key}` is {value}, but must be from {low} to {high}")))
        });
        let cause = "`height` and `scale` both set its size; keep one";
        let both = self.scale.and(self.height).map(|_| ("height", cause.to_owned()));
        wrong.chain(both).collect()
    }
}

/// How a file's scene becomes a mesh. A point of the scene, with its nodes' transforms applied, is at
/// `scale * (point - pivot)` in the mesh, and an instance's transform applies to that.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshFit {
    /// The factor that the mesh's `scale` or `height` gives, or else 1.
    pub scale: f64,
    /// The pivot's position in the scene, in the file's units.
    pub pivot: [f64; 3],
}

/// What a glTF file holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshSummary {
    /// How many it draws, without `EXT_mesh_gpu_instancing`.
    pub triangles: u64,
    /// With that extension: how many copies its nodes make, their triangles, and the box around all.
    pub instanced: Option<(u64, u64, [[f64; 3]; 2])>,
    /// The number and the name of each node that shows a mesh or has one under it, with its depth.
    pub nodes: Vec<(usize, String, usize)>,
    /// The numbers of the nodes whose meshes are left out: hidden ones, collision meshes, and coarser
    /// levels of detail.
    pub left_out: BTreeSet<usize>,
    /// The triangles of each coarser level of detail that it has.
    pub lod_triangles: Vec<u64>,
    /// The name of each material, by its number.
    pub materials: Vec<String>,
}

/// A `.gltf` or `.glb` file's scene, or one node of it, with every transform applied.
///
/// ```no_run
/// let mut def = sward_io::MeshDef::default();
/// (def.node, def.height) = (Some("Oak".into()), Some(14.0));
/// let oak = sward_io::MeshFile::open("trees.glb", &def)?;
/// let model = oak.model(&sward::WindProfile::broadleaf(), Default::default())?;
/// # Ok::<(), sward_io::Error>(())
/// ```
pub struct MeshFile {
    pub(super) document: Arc<Document>,
    pub(super) shown: Vec<Shown>,
    /// Whether `shown` has the copies that instancing makes.
    pub(super) has_copies: bool,
    /// What is taken, with each instanced node once.
    nodes: Vec<Shown>,
    levels: Levels,
    collision: Vec<Shown>,
    left_out: BTreeSet<usize>,
    bounds: [[f64; 3]; 2],
    fit: MeshFit,
    warnings: Vec<Diagnostic>,
}

impl std::fmt::Debug for MeshFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("MeshFile").field("path", &self.files()[0]).finish_non_exhaustive()
    }
}

fn count_triangles(document: &Document, shown: &[Shown]) -> Result<u64, String> {
    let mut count = 0;
    scene::each_primitive(document, shown, triangles, |all, _| {
        count += all.len() as u64;
        Ok(())
    })?;
    Ok(count)
}

/// The origin of the first node that a name stands for.
fn origin_of(selection: &Selection<'_>, name: &str) -> Result<[f64; 3], String> {
    if selection.tops().nth(1).is_some() && !name.contains('*') {
        let numbers = scene::listed(selection.tops().map(|top| top.index.to_string()));
        return Err(format!(
            "has several nodes named {name:?}; set `node` to one of the numbers {numbers}"
        ));
    }
    Ok(selection.tops().next().map_or([0.0; 3], |top| top.origin))
}

impl MeshFile {
    /// Reads a file and its buffers, and measures every vertex.
    pub fn open(path: impl AsRef<Path>, def: &MeshDef) -> Result<Self, Error> {
        Self::open_in(&Storage::Disk, path.as_ref(), def)
    }

    pub(crate) fn open_in(storage: &Storage, path: &Path, def: &MeshDef) -> Result<Self, Error> {
        match def.problems().first() {
            Some((_, cause)) => Err(Error::in_file(path, cause)),
            None => Self::of(Document::read_with_images(storage, path)?.into(), def)
                .map_err(|cause| Error::in_file(path, cause)),
        }
    }

    pub(super) fn of(document: Arc<Document>, def: &MeshDef) -> Result<Self, String> {
        let scene = Scene::of(&document)?;
        let selection = Selection::of(&scene, def.node.as_deref(), Purpose::Mesh)?;
        let origin =
            def.node.as_deref().map_or(Ok([0.0; 3]), |name| origin_of(&selection, name))?;
        let (mut nodes, left_out) = (selection.shown()?, selection.left_out());
        // Beside other nodes, copies are parts of the mesh, such as leaves. Alone they may be a level.
        let instanced = nodes.iter().filter(|one| is_instanced(&document, one)).count();
        let has_copies = instanced > 0 && def.instancing.unwrap_or(instanced < nodes.len());
        let mut shown =
            if has_copies { instancing::copies(&document, &nodes)? } else { nodes.clone() };
        let [low, high] = measure(&document, &shown)?;
        let pivot = match def.pivot {
            Some(Pivot::BottomCenter) => {
                [low[0].midpoint(high[0]), low[1], low[2].midpoint(high[2])]
            }
            _ => origin,
        };
        let factor =
            def.height.map(|meters| meters / (high[1] - low[1])).or(def.scale).unwrap_or(1.0);
        if factor > 1e9 {
            return Err("is flat, so it cannot be given a `height`; set `scale`".to_owned());
        }
        let fit = Affine::scaled_about(pivot, factor);
        let (mut levels, mut collision) = (Levels::of(&selection), collision_meshes(&selection));
        let others = levels.coarser.iter_mut().flatten().chain(&mut collision);
        for one in shown.iter_mut().chain(&mut nodes).chain(others) {
            one.transform = fit.after(&one.transform);
        }
        let bounds @ [low, high] = rounded([low, high].map(|corner| fit.point(corner)));

        let height = high[1] - low[1];
        let is_beside = |axis: usize| {
            low[axis].max(-high[axis]) > 0.5 * (high[axis] - low[axis]).max(0.2 * height)
        };
        let has_skin = nodes.iter().any(|one| document.root.nodes[one.node.value()].skin.is_some());
        let notes = [
            (
                height > PLAUSIBLE_HEIGHT && def.scale.or(def.height).is_none(),
                format!("is {height:.0} m tall; if its unit is not the meter, set `scale` or `height`"),
            ),
            (
                def.pivot.is_none() && (is_beside(0) || is_beside(2)),
                "has its pivot beside it; set `pivot` to \"bottom-center\", or to \"file\" if that is meant".to_owned(),
            ),
            (
                height > PLAUSIBLE_HEIGHT && def.scale.is_some() && has_skin,
                format!("is {height:.0} m tall with its `scale`; its skin sets its size, and not its node's transform"),
            ),
            (
                instanced > 0 && !has_copies && def.instancing.is_none(),
                format!("its {INSTANCING} is not applied: the mesh is one copy; set `instancing` to true for all of them, or to false if that is meant"),
            ),
        ];
        let mixed_levels = selection.mixed_levels.map(|pair| {
            let [first, second] = pair.map(|node| scene.label(node));
            format!("shows both {first} and {second}; if one is a coarser level of the other, set `node` to the finer")
        });
        let notes = notes.into_iter().filter_map(|(is_so, note)| is_so.then_some(note));
        let warn = |cause| Diagnostic::in_file(Severity::Warning, &document.files[0], cause);
        let warnings = notes.chain(mixed_levels).map(warn).collect();
        let fit = MeshFit { scale: factor, pivot };
        Ok(Self {
            document,
            shown,
            has_copies,
            nodes,
            levels,
            collision,
            left_out,
            bounds,
            fit,
            warnings,
        })
    }

    /// With the scale and the pivot of another level, in place of its own.
    pub(super) fn refitted(mut self, fit: MeshFit) -> Self {
        let undo = Affine::scaled_about(self.fit.pivot, self.fit.scale).inverse();
        let change = Affine::scaled_about(fit.pivot, fit.scale).after(&undo);
        self.shown.iter_mut().for_each(|one| one.transform = change.after(&one.transform));
        self
    }

    /// Moves it onto the finest level, if it stands beside that.
    pub(super) fn align_with(&mut self, finest: &Self) -> Result<(), String> {
        align(&self.document, &mut self.shown, finest.bounds, &finest.shown[0])
    }

    /// Adds it to a model as a variant.
    pub(super) fn gather(
        &self,
        gatherer: &mut Gatherer<'_>,
        with_levels: bool,
    ) -> Result<(), Error> {
        let mut gather = || {
            gatherer.add_variant(&self.document, &self.shown)?;
            for level in self.levels.coarser.iter().filter(|_| with_levels) {
                let mut level = match self.has_copies {
                    true => instancing::copies(&self.document, level)?,
                    false => level.clone(),
                };
                align(&self.document, &mut level, self.bounds, &self.shown[0])?;
                gatherer.add_level(&self.document, &level)?;
                gatherer.prefer(self.levels.least_pixels.clone());
            }
            Ok(())
        };
        gather().map_err(|cause| self.refuse(cause))
    }

    /// Returns the capsule or the box around the collision meshes that the file has for this mesh.
    /// Of several, it takes those that reach the lowest, so a tree's boughs are left out.
    pub fn collider(&self) -> Option<Solid> {
        solid_around(&self.document, &self.collision)
    }

    pub(super) fn refuse(&self, cause: String) -> Error {
        Error::in_file(&self.files()[0], cause)
    }

    /// Returns the lowest and the highest corner of the mesh's bounding box, rounded to 0.1 mm.
    pub fn bounds(&self) -> [[f64; 3]; 2] {
        self.bounds
    }

    /// Returns the scale and the pivot that a host must apply if it imports the file itself.
    /// [`model`](Self::model) has already applied them.
    pub fn fit(&self) -> MeshFit {
        self.fit
    }

    /// Warnings about things that are allowed, but are probably mistakes.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Returns the path of the file, and of each buffer and image that it names. The images are
    /// read only by [`model`](Self::model).
    pub fn files(&self) -> &[PathBuf] {
        &self.document.files
    }

    /// Reads `sward_wind` from the `extras` of the file, its asset, its scenes, and the nodes and
    /// meshes that are taken. Where several have it, they must agree.
    pub fn wind(&self) -> Result<Option<MeshWind>, Error> {
        super::extras::wind_of(&self.document, &self.shown).map_err(|cause| self.refuse(cause))
    }

    /// Reads its triangles, materials and textures, with the levels of detail that the file has.
    ///
    /// The wind data comes from Sward's own vertex attributes if the file has them, or else from
    /// the channels that `colors` names. Whatever is missing is derived from the mesh's shape,
    /// using the profile's stretch limits.
    pub fn model(&self, profile: &WindProfile, colors: WindColors) -> Result<Model, Error> {
        let materials = Materials::new(&self.document.storage, &[]);
        let mut gatherer = Gatherer::new(materials, Some(profile), colors);
        self.gather(&mut gatherer, true).map(|()| gatherer.finish())
    }

    /// A warning, if more than one set of its vertex colors could be the one that `colors` means.
    pub(super) fn doubt_about(&self, colors: WindColors) -> Option<Diagnostic> {
        let doubt = ColorSets::of(&self.document, &self.shown, colors).ok()?.doubt?;
        Some(Diagnostic::in_file(Severity::Warning, &self.files()[0], doubt))
    }

    pub(crate) fn triangle_count(&self) -> Result<u64, Error> {
        count_triangles(&self.document, &self.shown).map_err(|cause| self.refuse(cause))
    }

    /// Counts its triangles and lists its nodes.
    #[doc(hidden)]
    pub fn summary(&self) -> Result<MeshSummary, Error> {
        let count = |shown: &[Shown]| count_triangles(&self.document, shown);
        let summary = || {
            let has_any = self.nodes.iter().any(|one| is_instanced(&self.document, one));
            let copies =
                has_any.then(|| instancing::copies(&self.document, &self.nodes)).transpose()?;
            let instanced = |copies: Vec<Shown>| {
                let triangles = count(&copies)?;
                let bounds = rounded(measure(&self.document, &copies)?);
                Ok::<_, String>((copies.len() as u64, triangles, bounds))
            };
            let scene = Scene::of(&self.document)?;
            let line =
                |&Entry { index, depth, .. }| (index.value(), scene.name(index).to_owned(), depth);
            Ok(MeshSummary {
                triangles: count(&self.nodes)?,
                instanced: copies.map(instanced).transpose()?,
                nodes: scene.outline().into_iter().map(line).collect(),
                left_out: self.left_out.clone(),
                lod_triangles: self
                    .levels
                    .coarser
                    .iter()
                    .map(|all| count(all))
                    .collect::<Result<_, _>>()?,
                materials: self
                    .document
                    .material_names()
                    .map(|(_, name)| name.to_owned())
                    .collect(),
            })
        };
        summary().map_err(|cause| self.refuse(cause))
    }
}
