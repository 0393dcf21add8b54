//! Gathers the instances of a scene, for the glTF and USD writers.

use std::collections::BTreeMap;
use std::io;

use sward::{Batch, Ground, Transform};
use sward_plants::Model;

use super::origins::{middle_of, square_of};
use super::terrain;
use crate::WorldFile;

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
    /// The instances by layer or group, and then by mesh. `custom` picks the variant, as it does
    /// for the renderer.
    instances: BTreeMap<String, BTreeMap<String, Vec<Transform>>>,
    pub(super) count: usize,
    /// The terrain mesh, and the origin that its vertices are relative to.
    pub(super) terrain: Option<(Model, [f64; 3])>,
}

/// The instances that are written from one origin.
pub(super) struct Square<'a> {
    pub(super) origin: [f64; 3],
    /// The instances by mesh and variant, sorted by id.
    pub(super) kinds: BTreeMap<(&'a str, usize), Vec<Transform>>,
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
        more: impl ExactSizeIterator<Item = (Transform, f32)>,
    ) -> io::Result<()> {
        Self::check_count((self.count + more.len()) as u64, false)?;
        if more.len() > 0 {
            self.count += more.len();
            let meshes = self.instances.entry(name.to_owned()).or_default();
            let varied = |(one, variation)| Transform { custom: (256.0 * variation) as u32, ..one };
            meshes.entry(mesh.to_owned()).or_default().extend(more.map(varied));
        }
        Ok(())
    }

    /// Adds a batch's shown instances. A scene may have 20 million in all.
    pub fn add_batch(&mut self, batch: &Batch<'_>) -> io::Result<()> {
        let instances = batch.instances().iter();
        let each = instances.map(|&one| (batch.placement(one).into(), batch.variation(one)));
        self.add(&batch.layer().name, &batch.mesh().name, each)
    }

    /// Adds instances of a placed group.
    pub fn add_placed(
        &mut self,
        name: &str,
        mesh: &str,
        transforms: &[Transform],
    ) -> io::Result<()> {
        self.add(name, mesh, transforms.iter().map(|one| (*one, one.variation())))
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

    /// Sorts each layer's or group's instances into squares. `variants` says how many variants a
    /// mesh has.
    pub(super) fn squares(
        &self,
        variants: impl Fn(&str) -> usize,
    ) -> impl Iterator<Item = (&str, Vec<Square<'_>>)> {
        self.instances.iter().map(move |(name, meshes)| {
            let mut squares = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
            for (mesh, all) in meshes {
                let variants = variants(mesh);
                for one in all {
                    let kinds = squares.entry(square_of(one.position)).or_default();
                    let kind = (mesh.as_str(), one.custom as usize % variants);
                    kinds.entry(kind).or_default().push(*one);
                }
            }
            let lists = squares.values_mut().flat_map(BTreeMap::values_mut);
            lists.for_each(|all| all.sort_by_key(|one| one.id));
            let square = |(square, kinds)| Square { origin: middle_of(square), kinds };
            (name.as_str(), squares.into_iter().map(square).collect())
        })
    }
}
