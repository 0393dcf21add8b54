//! A host's copy of the batches, kept from events alone.

use std::collections::BTreeMap;

use sward::*;

type Copy = (Layer, Mesh, [i32; 2], Vec<Instance>);

#[derive(Default)]
pub(crate) struct Mirror(BTreeMap<BatchId, Copy>);

fn copy(batch: Batch<'_>) -> Copy {
    (batch.layer().clone(), batch.mesh().clone(), batch.chunk(), batch.instances().to_vec())
}

impl Mirror {
    /// Applies the events, and checks that the mirror then equals the world.
    pub(crate) fn follow(&mut self, world: &World) {
        for &event in world.events() {
            match event {
                Event::BatchAdded(id) => {
                    assert!(self.0.insert(id, copy(world.batch(id).unwrap())).is_none())
                }
                Event::BatchRestyled(id) => {
                    let (batch, copy) = (world.batch(id).unwrap(), self.0.get_mut(&id).unwrap());
                    (copy.0, copy.1) = (batch.layer().clone(), batch.mesh().clone());
                }
                Event::BatchRemoved(id, release) => {
                    assert_eq!(
                        self.0.remove(&id).map(|copy| copy.3.is_empty()),
                        Some(false),
                        "{release:?}"
                    );
                    assert!(world.batch(id).is_none());
                }
                other => panic!("unknown event {other:?}"),
            }
        }
        assert!(self.0 == world.batches().map(|(id, batch)| (id, copy(batch))).collect());
        let (stats, instances) = (world.stats(), self.0.values().map(|copy| copy.3.len()).sum());
        assert_eq!((stats.batches, stats.instances), (self.0.len(), instances));
    }
}
