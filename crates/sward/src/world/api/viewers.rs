//! The calls that decide which chunks are resident.

use crate::base::Check;
use crate::stream::Interest;
use crate::world::VIEWER_MOVE;
use crate::{Error, Layers, Region, RegionId, Viewer, ViewerId, World, limits};

fn ground_point([x, y, z]: [f64; 3]) -> Result<[f64; 2], Error> {
    Check::run(|check| check.coordinates("position", &[x, y, z])).map(|()| [x, z])
}

fn interest_of(viewer: Viewer) -> Result<Interest, Error> {
    let Viewer { position, layers, radius_scale, collider_range: range } = viewer;
    Check::run(|check| check.numbers("collider_range", &[range], [0.0, limits::QUERY_REACH]))?;
    Ok(Interest {
        region: Region::Around(ground_point(position)?),
        height: Some(position[1]),
        layers,
        radius_scale,
    })
}

/// # Viewers and regions
impl World {
    /// Starts to grow layers around a point.
    pub fn add_viewer(&mut self, viewer: Viewer) -> Result<ViewerId, Error> {
        let (position, range) = (viewer.position, viewer.collider_range);
        let handle = self.stream.add_watcher(interest_of(viewer)?, &self.rules)?;
        self.colliders.set_viewer(handle, Some(position), Some(range));
        Ok(ViewerId(handle))
    }

    /// Moves a viewer by any distance. Work that it no longer needs is canceled.
    pub fn move_viewer(&mut self, viewer: ViewerId, position: [f64; 3]) -> Result<(), Error> {
        ground_point(position)?;
        self.stream.move_to(viewer.0, position)?;
        self.colliders.set_viewer(viewer.0, Some(position), None);
        self.spend(VIEWER_MOVE);
        Ok(())
    }

    /// Changes a viewer's position, layers, radius scale and collider range.
    pub fn set_viewer(&mut self, id: ViewerId, viewer: Viewer) -> Result<(), Error> {
        let (position, range) = (viewer.position, viewer.collider_range);
        self.stream.set_interest(id.0, Some(interest_of(viewer)?), &self.rules)?;
        self.colliders.set_viewer(id.0, Some(position), Some(range));
        Ok(())
    }

    /// Removes a viewer. The next ticks remove the batches that no other viewer or region needs.
    pub fn remove_viewer(&mut self, viewer: ViewerId) -> Result<(), Error> {
        self.stream.set_interest(viewer.0, None, &self.rules)?;
        self.colliders.set_viewer(viewer.0, None, Some(0.0));
        Ok(())
    }

    /// Grows a region, and keeps it resident until you release it. It needs no viewer.
    pub fn request_region(&mut self, region: Region, layers: Layers) -> Result<RegionId, Error> {
        let interest = Interest { region, height: None, layers, radius_scale: 1.0 };
        self.stream.add_watcher(interest, &self.rules).map(RegionId)
    }

    /// Ends the request for a region. The next ticks remove the batches that no viewer or other
    /// region needs.
    pub fn release_region(&mut self, region: RegionId) -> Result<(), Error> {
        self.stream.set_interest(region.0, None, &self.rules)
    }

    /// Says whether all of a region's ground is loaded, and its chunks are resident and up to date.
    pub fn is_region_settled(&self, region: RegionId) -> Result<bool, Error> {
        Ok(self.stream.is_settled_for(region.0)?
            && !self.has_ground_changes()
            && !self.runs.has_work()
            && !self.has_rider_work()
            && self.stream.has_ground_for(region.0))
    }

    /// Blocks until a region [is settled](Self::is_region_settled). Its chunks are grown before all
    /// others, and the calling thread helps. If some of its ground is not loaded, it grows the rest
    /// and returns [`Error::MissingGround`].
    pub fn settle_region(&mut self, region: RegionId) -> Result<(), Error> {
        self.stream.is_settled_for(region.0)?;
        self.apply_edits();
        self.settle_surfaces(Some(region.0));
        self.stream.settle_for(region.0)?;
        self.settle_colliders();
        self.stream.has_ground_for(region.0).then_some(()).ok_or(Error::MissingGround)
    }
}
