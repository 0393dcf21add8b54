//! Gathers the instances of a scene, for the glTF and USD writers.

use std::collections::BTreeMap;
use std::io;

use sward::{Batch, Ground, Tinter, Transform, WindProfile};
use sward_plants::Model;

use super::origins::into_squares;
use super::terrain;
use crate::WorldFile;
use crate::mesh::Instance;

const MOST_INSTANCES: u64 = 20_000_000;
/// A plain node takes about 250 bytes of JSON, and importers give up long before this many.
const MOST_PLAIN_NODES: u64 = 2_000_000;

/// Collects instances, and writes them with their meshes as glTF or USD. The file is the same, byte
/// for byte, in whatever order they are added.
///
/// ```
/// let world = sward_io::WorldFile::built_in();
/// let rect = [1000.0, 1000.0, 1010.0, 1010.0];
/// let (mut export, mut glb) = (sward_io::Export::new(&world), Vec::new());
/// let preview = sward::Preview::new(&world.rules, &world.ground, sward::Region::Rect(rect))?;
/// preview.for_each_batch(|batch| export.add_batch(&batch).expect("they are few"));
/// export.add_terrain(&world.ground, rect)?;
/// export.write_glb(&mut glb)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Export<'a> {
    pub(super) world: &'a WorldFile,
    /// The instances by layer or group, and then by mesh.
    instances: BTreeMap<String, BTreeMap<String, Vec<Instance>>>,
    pub(super) count: usize,
    /// The terrain mesh, and the origin that its vertices are relative to.
    pub(super) terrain: Option<(Model, [f64; 3])>,
}

/// The instances that are written from one origin.
pub(super) struct Square<'a> {
    pub(super) origin: [f64; 3],
    /// The instances by mesh and variant, sorted by id.
    pub(super) kinds: BTreeMap<(&'a str, usize), Vec<&'a Instance>>,
}

impl<'a> Export<'a> {
    /// Creates an empty export. It takes its meshes from `world`.
    pub fn new(world: &'a WorldFile) -> Self {
        Self { world, instances: BTreeMap::new(), count: 0, terrain: None }
    }

    /// Checks that a scene may have this many instances. The limit is 20 million, or 2 million as
    /// plain nodes. Count first and call this to refuse a region before it takes any memory.
    pub fn check_count(instances: u64, are_plain_nodes: bool) -> io::Result<()> {
        let (most, kind) = match are_plain_nodes {
            true => (MOST_PLAIN_NODES, " as plain nodes"),
            false => (MOST_INSTANCES, ""),
        };
        match instances > most {
            true => Err(io::Error::other(format!(
                "a scene may have at most {most} instances{kind}; take a smaller region, or write a CSV"
            ))),
            false => Ok(()),
        }
    }

    fn add(
        &mut self,
        name: &str,
        mesh: &str,
        more: impl ExactSizeIterator<Item = Instance>,
    ) -> io::Result<()> {
        Self::check_count((self.count + more.len()) as u64, false)?;
        if more.len() > 0 {
            self.count += more.len();
            let meshes = self.instances.entry(name.to_owned()).or_default();
            meshes.entry(mesh.to_owned()).or_default().extend(more);
        }
        Ok(())
    }

    /// Adds a batch's shown instances, with no tint. A scene may have 20 million in all.
    pub fn add_batch(&mut self, batch: &Batch<'_>) -> io::Result<()> {
        self.add_tinted_batch(batch, None)
    }

    /// The same, with the colors of its layer's tinter.
    pub fn add_tinted_batch(
        &mut self,
        batch: &Batch<'_>,
        tinter: Option<&Tinter>,
    ) -> io::Result<()> {
        let each = batch.instances().iter().map(|&one| Instance {
            transform: batch.placement(one).into(),
            variation: batch.variation(one),
            tint: tinter.map(|tinter| tinter.color_of(batch, one)),
        });
        self.add(&batch.layer().name, &batch.mesh().name, each)
    }

    /// Adds instances of a placed group, with no tint.
    pub fn add_placed(
        &mut self,
        name: &str,
        mesh: &str,
        transforms: &[Transform],
    ) -> io::Result<()> {
        self.add_tinted_placed(name, mesh, transforms, None)
    }

    /// The same, with the colors of a row's tinter.
    pub fn add_tinted_placed(
        &mut self,
        name: &str,
        mesh: &str,
        transforms: &[Transform],
        tinter: Option<&Tinter>,
    ) -> io::Result<()> {
        let each = transforms.iter().map(|&transform| {
            let variation = transform.variation();
            Instance {
                transform,
                variation,
                tint: tinter.map(|it| it.color(transform.position, variation)),
            }
        });
        self.add(name, mesh, each)
    }

    /// Adds the ground under `[x0, z0, x1, z1]` as a mesh, replacing any earlier one. It may have
    /// up to 2049 by 2049 samples.
    pub fn add_terrain(&mut self, ground: &Ground, rect: [f64; 4]) -> io::Result<()> {
        self.terrain = terrain::model(ground, rect)?;
        Ok(())
    }

    /// Returns the name of each mesh that has an instance.
    pub(super) fn meshes(&self) -> std::collections::BTreeSet<&str> {
        self.instances.values().flat_map(BTreeMap::keys).map(String::as_str).collect()
    }

    pub(super) fn model(&self, mesh: &str) -> io::Result<Model> {
        let unknown = || io::Error::other(format!("the world has no mesh named {mesh:?}"));
        let model = self.world.model(mesh).ok_or_else(unknown)?;
        model.map_err(|error| io::Error::other(error.summary()))
    }

    pub(super) fn profile(&self, mesh: &str) -> Option<&WindProfile> {
        self.world.rules.mesh(mesh)?.wind.as_deref()
    }

    /// Sorts each layer's or group's instances into squares. `triangles` has those of each variant
    /// of each mesh.
    pub(super) fn squares<'b>(
        &'b self,
        triangles: &'b BTreeMap<&str, Vec<u64>>,
    ) -> impl Iterator<Item = (&'b str, Vec<Square<'b>>)> {
        self.instances.iter().map(move |(name, meshes)| {
            let all = meshes.iter().flat_map(|(mesh, all)| {
                let counts = &triangles[mesh.as_str()];
                all.iter().map(move |one| (mesh, counts, one))
            });
            // As `sward::draw::Lods::variant` picks it.
            let variant = |one: &Instance, count: usize| (256.0 * one.variation) as usize % count;
            let squares = into_squares(all, |&(_, counts, one)| {
                (one.transform.position, counts[variant(one, counts.len())])
            });
            let square = |(origin, all): (_, Vec<(&'b String, &Vec<u64>, &'b Instance)>)| {
                let mut kinds = BTreeMap::<_, Vec<_>>::new();
                for (mesh, counts, one) in all {
                    kinds.entry((mesh.as_str(), variant(one, counts.len()))).or_default().push(one);
                }
                kinds.values_mut().for_each(|all| all.sort_by_key(|one| one.transform.id));
                Square { origin, kinds }
            };
            (name.as_str(), squares.into_iter().map(square).collect())
        })
    }
}
