//! The streamer's validator, which tests run after each step. Each subfolder checks its own part.

use super::chunks::buffers::Buffer;
use super::streamer::Streamer;
use crate::scatter::recipe::Recipe;
use crate::scatter::{CellSet, Overlays};

impl Streamer {
    /// Panics if the streamer's parts disagree with each other, or with the world's overlays.
    pub(crate) fn check_invariants(&self, overlays: &Overlays) {
        let Self { recipes, watchers, chunks, planner, .. } = self;
        chunks.check_invariants();
        self.on_surfaces.check_invariants(overlays);
        planner.check_invariants(watchers, recipes, chunks);
        self.dispatch.check_invariants(recipes, chunks, planner.is_idle());
        assert_eq!(self.room, watchers.iter().map(|(_, watcher)| watcher.room).sum::<usize>());

        let [copied, real] = [&recipes.removed, &overlays.removed].map(|removed| {
            Vec::from_iter(removed.keys().map(|(id, key)| (id, key, removed.get(id, key))))
        });
        assert!(copied == real, "the streamer's copy of the removals is out of date");
        for (layer, recipe) in recipes.by_layer.iter() {
            let recipe = Recipe { overlays: overlays.clone(), ..Recipe::clone(recipe) };
            for (handle, chunk) in chunks.all.iter().filter(|(_, chunk)| chunk.layer == layer) {
                let (key, Some(content)) = (chunk.key, chunk.content()) else { continue };
                if !chunk.is_current() || planner.is_applying_rules() {
                    continue;
                }
                assert!(chunk.is_grown_by(&recipe), "{key:?} is current, but has other rules");
                let removed = recipe.removed(key).copied().unwrap_or_default();
                let queued = self.edits.removals.of(handle);
                content.buffer.iter().for_each(|buffer| check_removed(buffer, &removed, &queued));
            }
        }
    }
}

/// Checks that a buffer stores exactly the instances in removed cells as removed ones, apart from
/// the cells that are queued.
fn check_removed(buffer: &Buffer, removed: &CellSet, queued: &CellSet) {
    for span in &buffer.spans {
        for (instance, slot) in
            buffer.instances[span.whole().start..].iter().zip(0..span.capacity())
        {
            let (cell, is_standing) = (instance.cell_index(), slot < span.whole().len());
            assert!(
                removed.has(cell) != is_standing || queued.has(cell),
                "a cell is never revised"
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use crate::base::slab::Handle;
    use crate::stream::Streamer;
    use crate::stream::chunks::state::{OutdatedBy, RefKind};
    use crate::*;

    fn settled_forest() -> World {
        let mut rules = Rules::new(7);
        rules.meshes.push(Mesh::from_size("pine", [4.0, 12.0, 4.0]));
        rules.layers.push(Layer { radius: 20, collision: true, ..Layer::new("forest", "pine") });
        let def = WorldDef { workers: Workers::Inline, ..WorldDef::default() };
        let mut world =
            World::new(rules, Ground::flat(Default::default(), 0.0).unwrap(), def).unwrap();
        world.add_viewer(Viewer { collider_range: 9.0, ..Viewer::at([0.0; 3]) }).unwrap();
        world.settle();
        catch_unwind(AssertUnwindSafe(|| world.check_invariants(&mut ())))
            .expect("it is valid at first");
        world
    }

    /// Damages a valid world's streamer at one chunk, and checks the world.
    fn check_after(damage: impl FnOnce(&mut Streamer, Handle)) {
        let mut world = settled_forest();
        let (chunk, _) = world.stream.chunks.all.iter().find(|(_, it)| it.is_current()).unwrap();
        damage(&mut world.stream, chunk);
        world.check_invariants(&mut ());
    }

    #[test]
    #[should_panic(expected = "reference counts")]
    fn a_reference_from_no_watcher_is_found() {
        check_after(|stream, chunk| {
            stream.chunks.all.get_mut(chunk).unwrap().add_ref(RefKind::Kept)
        });
    }

    #[test]
    #[should_panic(expected = "differ from a recount")]
    fn a_wrong_count_in_the_stats_is_found() {
        check_after(|stream, _| stream.chunks.stats.instances += 1);
    }

    #[test]
    #[should_panic(expected = "a growing chunk has no job")]
    fn a_growing_chunk_without_a_job_is_found() {
        check_after(|stream, chunk| {
            stream.chunks.outdate(chunk, OutdatedBy::Edit);
            stream.chunks.all.get_mut(chunk).unwrap().start_job();
            stream.planner.needs_ranking = true;
        });
    }

    #[test]
    #[should_panic(expected = "is never revised")]
    fn a_removal_missing_from_the_revision_queue_is_found() {
        let mut world = settled_forest();
        let batch = world.batches().next().unwrap().1;
        world.remove("forest", batch.id(batch.instances()[0])).unwrap();
        world.stream.edits.removals.pop().unwrap();
        world.check_invariants(&mut ());
    }
}
