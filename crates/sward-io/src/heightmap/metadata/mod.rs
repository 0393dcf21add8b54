//! Reads what a heightmap says about its position and its units, in its own tags and in the sidecar
//! files beside it.

mod aux_xml;
mod epsg;
mod facts;
pub(super) mod geo_keys;
mod placement;
pub(super) mod sidecars;
pub(super) mod system;
mod units;
mod xml;

use facts::Band;
pub(super) use facts::{Metadata, Plain, Values};
pub(super) use placement::Placement;
