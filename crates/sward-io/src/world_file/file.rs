//! What a loaded world file contains.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use sward::{Ground, Placed, Rules, WindDef, WindProfile};

use super::looks::{GroundImages, Look, OpeningView};
use super::surface_entries::SurfaceEntry;
use crate::Diagnostic;
use crate::files::storage::Storage;

/// A loaded world file, together with the heightmap, masks, mesh bounds and placed instances that
/// it names. Everything in it has been validated.
///
/// ```
/// let text = "format = 1\n[ground]\nflat = 'low'";
/// let error = sward_io::WorldFile::parse(text, "world.toml").unwrap_err();
/// assert!(error.to_string().contains("world.toml:3:8: error: `flat` must be a number"));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorldFile {
    /// The rules that say what grows where.
    pub rules: Rules,
    /// The ground, as authored. It is [`Ground::none`] if the file has only surfaces.
    pub ground: Ground,
    /// The groups of placed instances.
    pub placed: Vec<Placed>,
    /// The most time that a tick may take.
    pub budget: Duration,
    /// The wind, if the file has a `[wind]` section. A server that needs no wind can set it to `None`.
    pub wind: Option<WindDef>,
    /// The built-in wind profiles and the file's own, by name. Each mesh already refers to its profile.
    pub wind_profiles: BTreeMap<String, Arc<WindProfile>>,
    /// Where each mesh's triangles come from, by the mesh's name. A mesh that has only a `size` has
    /// no entry.
    pub looks: BTreeMap<String, Look>,
    /// The camera and the sun of the `[view]` section.
    pub view: OpeningView,
    /// Warnings about things that are allowed, but are probably mistakes.
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read. Watch these for a hot reload.
    pub files: Vec<PathBuf>,
    pub(crate) ground_images: Option<GroundImages>,
    pub(crate) surface_entries: Vec<SurfaceEntry>,
    pub(crate) storage: Storage,
}

impl WorldFile {
    /// Returns [`Rules::inputs_digest`] combined with the digest of each placed group.
    pub fn inputs_digest(&self) -> Result<u64, sward::Error> {
        let add =
            |sum: u64, placed: &Placed| Ok(sum.wrapping_add(placed.inputs_digest(&self.rules)?));
        self.placed.iter().try_fold(self.rules.inputs_digest(&self.ground)?, add)
    }
}
