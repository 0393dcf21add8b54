//! The streamer's validator, which tests run after each step. Each subfolder checks its own part.

use rustc_hash::FxHashSet;

use super::chunks::state::EditState;
use super::streamer::Streamer;
use crate::scatter::Overlays;
use crate::scatter::recipe::Recipe;

impl Streamer {
    /// Panics if the streamer's parts disagree with each other, or with the world's overlays.
    pub(crate) fn check_invariants(&self, overlays: &Overlays) {
        let Self { recipes, watchers, chunks, planner, .. } = self;
        chunks.check_invariants();
        planner.check_invariants(watchers, recipes, chunks);
        self.dispatch.check_invariants(recipes, chunks, planner.is_idle());
        assert_eq!(self.room, watchers.iter().map(|(_, watcher)| watcher.room).sum::<usize>());

        let queued = FxHashSet::from_iter(self.edits.to_revise.iter().map(|&(_, handle)| handle));
        for (layer, recipe) in recipes.by_layer.iter() {
            let recipe = Recipe { overlays: overlays.clone(), ..Recipe::clone(recipe) };
            for (handle, chunk) in chunks.all.iter().filter(|(_, chunk)| chunk.layer == layer) {
                let (key, Some(content)) = (chunk.key, chunk.content()) else { continue };
                let is_queued = content.edits() == EditState::Queued;
                assert!(!is_queued || queued.contains(&handle), "{key:?} is never revised");
                if !chunk.is_current() || planner.is_applying_rules() {
                    continue;
                }
                assert!(chunk.is_grown_by(&recipe), "{key:?} is current, but has other rules");
                if let Some((removed, buffer)) = recipe.removed(key).zip(content.buffer.as_ref()) {
                    let shows_one =
                        buffer.instances.iter().any(|one| removed.has(one.cell_index()));
                    assert!(is_queued || !shows_one, "{key:?} still has a removed instance");
                }
            }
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

    /// Checks a settled world, damages its streamer at one chunk, and checks it again.
    fn check_after(damage: impl FnOnce(&mut Streamer, Handle)) {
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
    fn a_chunk_missing_from_the_revision_queue_is_found() {
        check_after(|stream, chunk| {
            stream.chunks.all.get_mut(chunk).unwrap().content_mut().unwrap().queue_revision();
        });
    }
}
