//! What a bake or a replay writes: a region of a world, with its placed groups.

use std::collections::BTreeMap;

use sward::{PlacedGroup, Preview, Region, Transform, World};
use sward_io::{Axes, InstancesCsv, WorldFile};

/// A placed group, as it stands.
pub(crate) struct Group {
    pub(super) name: String,
    pub(super) mesh: String,
    /// The factor on the height of one of its instances.
    pub(super) typical_scale: f64,
    /// By id.
    pub(super) shown: Vec<Transform>,
    pub(super) hidden: Vec<Transform>,
}

impl Group {
    pub(crate) fn new(
        group: &PlacedGroup<'_>,
        mut shown: Vec<Transform>,
        hidden: Vec<Transform>,
    ) -> Self {
        shown.sort_unstable_by_key(|transform| transform.id);
        let typical_scale = shown.first().map_or(1.0, |first| first.scale[1].into());
        let (name, mesh) = (group.name().to_owned(), group.mesh().name.clone());
        Self { name, mesh, typical_scale, shown, hidden }
    }

    /// The same group with other instances.
    fn with(&self, [shown, hidden]: [Vec<Transform>; 2]) -> Self {
        Self { name: self.name.clone(), mesh: self.mesh.clone(), shown, hidden, ..*self }
    }
}

pub(crate) struct Scene<'a> {
    pub(crate) file: &'a WorldFile,
    pub(crate) region: Region,
    /// The layers to write. It is of the region, unless the scene is only written in tiles.
    pub(crate) preview: Preview,
    pub(crate) groups: Vec<Group>,
    pub(crate) world: &'a World,
    pub(crate) source: Source,
}

impl Scene<'_> {
    /// A part of the scene. `placed` has its shown and hidden instances, by the number of their group.
    pub(super) fn within(
        &self,
        region: Region,
        mut placed: BTreeMap<usize, [Vec<Transform>; 2]>,
    ) -> Result<Self, sward::Error> {
        let groups = self.groups.iter().zip(0..);
        let groups =
            groups.map(|(group, number)| group.with(placed.remove(&number).unwrap_or_default()));
        let preview = self.preview.clone().with_region(region)?;
        Ok(Self { region, preview, groups: groups.collect(), ..*self })
    }

    /// The columns of the scene's CSV, which all its tiles have too.
    pub(super) fn csv(&self, axes: Axes) -> InstancesCsv {
        // By the whole world, so that the columns do not depend on the region or on the layers.
        let mut csv = InstancesCsv::default();
        csv.axes = axes;
        csv.has_axis_scales = self.world.placed_groups().any(|(_, group)| match group.row() {
            Some(row) => row.stretch,
            None => group.authored().0.iter().any(InstancesCsv::needs_axis_scales),
        });
        let mut layers = self.file.rules.layers.iter().filter(|layer| layer.enabled);
        csv.has_tints = layers.any(|layer| layer.tint.is_some())
            || self.world.rows().any(|row| row.tint.is_some());
        csv
    }
}

/// Where the layers' instances come from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// The world's resident chunks.
    Resident,
    Grown,
    GrownWithRejections,
}
