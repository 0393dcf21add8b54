//! What a bake or a replay writes: a region of a world, with its placed groups.

use sward::{PlacedGroup, Region, Transform, World};
use sward_io::WorldFile;

/// A placed group, as it stands.
pub(crate) struct Group {
    pub(super) name: String,
    pub(super) mesh: String,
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
        Self { name: group.name().to_owned(), mesh: group.mesh().name.clone(), shown, hidden }
    }
}

pub(crate) struct Scene<'a> {
    pub(crate) file: &'a WorldFile,
    pub(crate) region: Region,
    pub(crate) groups: Vec<Group>,
    pub(crate) world: &'a World,
    pub(crate) source: Source,
}

/// Where the layers' instances come from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// The world's resident chunks.
    Resident,
    Grown,
    GrownWithRejections,
}
