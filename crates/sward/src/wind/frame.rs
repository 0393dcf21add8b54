//! The wind at one instant: what a renderer uploads, and what gameplay asks.

use super::def::FULL_WIND_SPEED;
use super::state::{Frame, Wind};
use super::sway::{self, InstanceAir, MotionSizes, Sway, Vector};
use super::track::Reading;
use crate::base::check::Check;
use crate::math::transform::TransformSummary;
use crate::shader::{FrontsBlock, GiveBlock, PushBlock, StateBlock};
use crate::{Error, Transform};

/// The wind at one instant. Its blocks are for the [shader library](crate::shader).
///
/// A mesh with no profile has no blocks. Zeroed ones draw it still.
#[derive(Clone, Copy)]
pub struct WindFrame<'a> {
    wind: &'a Wind,
    frame: &'a Frame,
}

impl Wind {
    /// The wind as of the last [`advance`](Self::advance).
    pub fn frame(&self) -> WindFrame<'_> {
        WindFrame { wind: self, frame: &self.frame }
    }

    /// The wind as of the advance before that, for motion vectors.
    pub fn previous_frame(&self) -> WindFrame<'_> {
        WindFrame { wind: self, frame: &self.previous }
    }

    /// The air's velocity at a point in the world, in meters a second: the forest's wind with its
    /// gusts and fronts, and the local sources. It knows of no walls, and benders are not in it.
    pub fn wind_at(&self, position: [f64; 3]) -> Result<[f32; 3], Error> {
        self.frame().wind_at(position)
    }
}

impl<'a> WindFrame<'a> {
    /// A mesh's state.
    pub fn state(&self, mesh: &str) -> Option<&'a StateBlock> {
        self.wind.find(mesh).map(|index| &self.frame.plants[index].0)
    }

    /// How far a mesh gives to local sources and benders. It changes only with its profile.
    pub fn give(&self, mesh: &str) -> Option<&'a GiveBlock> {
        self.wind.find(mesh).map(|index| &self.frame.plants[index].1)
    }

    /// Each mesh that has a profile, by name, with both its blocks.
    pub fn meshes(
        &self,
    ) -> impl ExactSizeIterator<Item = (&'a str, &'a StateBlock, &'a GiveBlock)> + use<'a> {
        let both = self.wind.plants.iter().zip(&self.frame.plants);
        both.map(|(plant, (state, give))| (&*plant.name, state, give))
    }

    /// The gust fronts. They are the same for every mesh and every origin.
    pub fn fronts(&self) -> &'a FrontsBlock {
        &self.frame.fronts
    }

    /// One block for each local source and about nine for each moving bender, with positions
    /// measured from `origin`. A host may leave out those that [reach](PushBlock::bounds) no plant
    /// of a draw.
    pub fn pushes(&self, origin: [f64; 3]) -> impl ExactSizeIterator<Item = PushBlock> + use<'a> {
        self.frame.pushes.iter().map(move |push| push.seen_from(origin))
    }

    /// What a plant of some height feels at a point.
    fn air_at(&self, position: [f64; 3], height: f32) -> InstanceAir {
        let air = InstanceAir::new(&self.frame.fronts, position, height);
        self.pushes(position).fold(air, |air, push| air.pushed(&push))
    }

    fn wind_at(&self, position: [f64; 3]) -> Result<[f32; 3], Error> {
        let mut check = Check::default();
        check.coordinates("position", &position);
        check.finish()?;
        let air = self.air_at(position, 0.0);
        Ok((Vector(self.frame.velocity) * air.load + air.velocity).0)
    }

    /// How one instance of a mesh moves, as the shader library works it out.
    pub fn sway(&self, mesh: &str, instance: &Transform) -> Result<Sway, Error> {
        TransformSummary::of(std::slice::from_ref(instance))?;
        let (state, give) = self.frame.plants[self.wind.index_of(mesh)?];
        let height = state.bounds_max[1].max(0.0) * instance.scale[1].abs();
        Ok(Sway::new(state, give, instance, &self.air_at(instance.position, height)))
    }

    /// The most meters by which a vertex of a mesh is displaced in this frame, anywhere in the
    /// world, at scale 1. Times the greatest scale, it pads a batch's bounds. 0 with no profile.
    pub fn bound(&self, mesh: &str) -> f32 {
        let Some(index) = self.wind.find(mesh) else { return 0.0 };
        let [benders, sources] = [true, false].map(|bends| {
            self.frame
                .pushes
                .iter()
                .map(|push| &push.block)
                .filter(move |push| (push.share > 0.0) == bends)
        });
        // Past the end of a line, outward is along it.
        let fastest =
            |[along, out, around]: [f32; 3]| along.abs() + Vector([0.0, out, around]).length();
        let speed = sources.map(|push| fastest(push.flow)).sum::<f32>();
        let nearby = (speed / FULL_WIND_SPEED as f32).min(sway::MOST_NEARBY);
        let (state, give) = &self.frame.plants[index];
        MotionSizes::at_most(state, give, self.most_load(), nearby, benders.count() > 0)
            .bound(state, give)
    }

    /// The same in any wind, with any sources and benders, until its profile changes: for bounds
    /// that are set once.
    pub fn greatest_bound(&self, mesh: &str) -> f32 {
        let Some(index) = self.wind.find(mesh) else { return 0.0 };
        let table = &self.wind.plants[index].table;
        let any = Reading { strength: 1.0, heading: 0.0, phases: [0; 4] };
        let (state, give) = &table.most.blocks(&any, table.bounds);
        let sizes = MotionSizes::at_most(state, give, self.most_load(), sway::MOST_NEARBY, true);
        // A blend from another profile may be past this one's.
        sizes.bound(state, give).max(self.bound(mesh))
    }

    fn most_load(&self) -> f32 {
        1.0 + self.wind.air.def.fronts.strength as f32
    }
}

impl std::fmt::Debug for WindFrame<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WindFrame")
            .field("meshes", &self.frame.plants.len())
            .field("pushes", &self.frame.pushes.len())
            .finish_non_exhaustive()
    }
}
