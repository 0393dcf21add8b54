//! The wind at one instant: the blocks that a renderer uploads, and the queries for gameplay.

use super::sway::{self, InstanceAir, MotionSizes, Vector};
use super::{FULL_WIND_SPEED, Frame, Reading, Sway, Wind};
use crate::base::Check;
use crate::math::TransformSummary;
use crate::shader::{FrontsBlock, GiveBlock, PushBlock, StateBlock};
use crate::{Error, Transform};

/// The wind at one instant. Upload its blocks for the [shader library](crate::shader) to read.
///
/// A mesh with no wind profile has no blocks. Draw it with zeroed blocks, and it stands still.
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

    /// The wind as of the `advance` before the last one, for motion vectors.
    pub fn previous_frame(&self) -> WindFrame<'_> {
        WindFrame { wind: self, frame: &self.previous }
    }

    /// The air's velocity at a world position, in meters a second. It includes the forest's wind
    /// with its gusts and fronts, and the local sources. It does not include benders, and walls do
    /// not block it.
    pub fn wind_at(&self, position: [f64; 3]) -> Result<[f32; 3], Error> {
        let mut check = Check::default();
        check.coordinates("position", &position);
        check.finish()?;
        let air = self.frame().air_at(position, 0.0);
        Ok((Vector(self.frame.velocity) * air.load + air.velocity).0)
    }
}

impl<'a> WindFrame<'a> {
    /// A mesh's state block, or `None` if the mesh has no profile.
    pub fn state(&self, mesh: &str) -> Option<&'a StateBlock> {
        self.wind.find(mesh).map(|index| &self.frame.plants[index].0)
    }

    /// A mesh's give block, which says how far it yields to local sources and benders. The block
    /// only changes when the mesh's profile does.
    pub fn give(&self, mesh: &str) -> Option<&'a GiveBlock> {
        self.wind.find(mesh).map(|index| &self.frame.plants[index].1)
    }

    /// The name and the two blocks of each mesh that has a profile, sorted by name.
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

    /// The push blocks: one for each local source, and about nine for each moving bender. Their
    /// positions are relative to `origin`. For each draw call, you may leave out the pushes whose
    /// [bounds](PushBlock::bounds) reach none of its plants.
    pub fn pushes(&self, origin: [f64; 3]) -> impl ExactSizeIterator<Item = PushBlock> + use<'a> {
        self.frame.pushes.iter().map(move |push| push.seen_from(origin))
    }

    /// The wind that acts on a plant of a given height at a world position.
    fn air_at(&self, position: [f64; 3], height: f32) -> InstanceAir {
        let air = InstanceAir::new(&self.frame.fronts, position, height);
        self.pushes(position).fold(air, |air, push| air.pushed(&push))
    }

    /// Computes on the CPU how one instance of a mesh moves, in the same way as the shader library.
    pub fn sway(&self, mesh: &str, instance: &Transform) -> Result<Sway, Error> {
        self.sway_with(mesh, instance, |direction| direction)
    }

    /// Does the same as [`sway`](Self::sway) for an instance on a surface, where the wind blows across
    /// the instance's own axis. `sward_along_surface` in the shader library does that.
    pub fn sway_on_surface(&self, mesh: &str, instance: &Transform) -> Result<Sway, Error> {
        self.sway_with(mesh, instance, |direction| {
            let up = Vector([0.0, 1.0, 0.0]).rotated(instance.rotation);
            let across = Vector(direction) + up * -up.dot(Vector(direction));
            (across * (1.0 / across.length().max(0.25))).0
        })
    }

    fn sway_with(
        &self,
        mesh: &str,
        instance: &Transform,
        turn: impl FnOnce([f32; 3]) -> [f32; 3],
    ) -> Result<Sway, Error> {
        TransformSummary::of(std::slice::from_ref(instance))?;
        let (mut state, give) = self.frame.plants[self.wind.index_of(mesh)?];
        state.direction = turn(state.direction);
        let height = state.bounds_max[1].max(0.0) * instance.scale[1].abs();
        Ok(Sway::new(state, give, instance, &self.air_at(instance.position, height)))
    }

    /// The farthest that the wind moves any vertex of a mesh in this frame, in meters, at scale 1
    /// and anywhere in the world. To pad a batch's bounds for culling, multiply this by the batch's
    /// largest scale. It is 0 for a mesh with no profile.
    pub fn bound(&self, mesh: &str) -> f32 {
        let Some(index) = self.wind.find(mesh) else { return 0.0 };
        let pushes = self.frame.pushes.iter().map(|push| &push.block);
        let [benders, sources] = [true, false]
            .map(|bends| pushes.clone().filter(move |push| (push.share > 0.0) == bends));
        // Past the end of a push's line, its outward flow points along the line, so the two can add
        // up.
        let fastest =
            |[along, out, around]: [f32; 3]| along.abs() + Vector([0.0, out, around]).length();
        let speed = sources.map(|push| fastest(push.flow)).sum::<f32>();
        let nearby = (speed / FULL_WIND_SPEED as f32).min(sway::MOST_NEARBY);
        let (state, give) = &self.frame.plants[index];
        MotionSizes::at_most(state, give, self.most_load(), nearby, benders.count() > 0)
            .bound(state, give)
    }

    /// Like [`bound`](Self::bound), but valid for any wind, sources and benders, until the mesh's
    /// profile changes. Use it for bounds that you set only once.
    pub fn greatest_bound(&self, mesh: &str) -> f32 {
        let Some(index) = self.wind.find(mesh) else { return 0.0 };
        let table = &self.wind.plants[index].table;
        let any = Reading { strength: 1.0, heading: 0.0, phases: [0; 4] };
        let (state, give) = &table.most.blocks(&any, table.bounds);
        let sizes = MotionSizes::at_most(state, give, self.most_load(), sway::MOST_NEARBY, true);
        // During a blend from another profile, the current bound may be larger than this profile's.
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
