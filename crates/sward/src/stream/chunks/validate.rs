//! Checks the chunk table against itself.

use rustc_hash::FxHashSet;

use super::bounds::MeshRuler;
use super::state::{ChunkContent, ChunkState, JobState, RefKind};
use super::table::ChunkTable;
use crate::scatter::lattice::CHUNK_CELLS;
use crate::{Simd, Stats};

impl ChunkTable {
    /// Panics unless the lookup map, the backlog, the eviction list and the stats agree with the
    /// chunks' states and buffers.
    pub(crate) fn check_invariants(&self) {
        assert_eq!(self.by_key.count(), self.all.len(), "the map must have each chunk once");
        let backlog = FxHashSet::from_iter(&self.backlog);
        assert_eq!(backlog.len(), self.backlog.len(), "a chunk is in the backlog twice");
        let to_evict = FxHashSet::from_iter(&self.to_evict);
        let mut recount = Stats {
            instances: 0,
            hidden: 0,
            batches: 0,
            chunks: 0,
            pending_chunks: 0,
            resident_bytes: 0,
            ..self.stats
        };
        for (handle, chunk) in self.all.iter() {
            let key = chunk.key;
            assert_eq!(self.find(chunk.layer, key), Some(handle), "the map has lost {key:?}");
            let has_work = chunk.job() != JobState::Idle;
            assert!(has_work || !chunk.is_pending(), "{key:?} is pending, but idle");
            assert_eq!(backlog.contains(&handle), has_work, "the backlog is wrong about {key:?}");
            let is_outdated = matches!(chunk.state(), ChunkState::Outdated(..));
            if chunk.refs(RefKind::Kept) == 0 || (is_outdated && chunk.refs(RefKind::Wanted) == 0) {
                assert!(to_evict.contains(&handle), "{key:?} is not needed, but is never evicted");
            }
            recount.pending_chunks += usize::from(chunk.is_pending());
            chunk.content().inspect(|content| check_content(content, &mut recount));
        }
        assert_eq!(self.stats, recount, "the stats differ from a recount");
    }
}

/// Checks that a chunk's batches fill its buffer, and adds them to `recount`.
fn check_content(content: &ChunkContent, recount: &mut Stats) {
    recount.chunks += 1;
    let Some(buffer) = &content.buffer else { return };
    assert!(!buffer.spans.is_empty(), "a chunk with no batches must have no buffer");
    let (mut end, mut meshes, mut cells) = (0, FxHashSet::default(), [false; CHUNK_CELLS]);
    for span in &buffer.spans {
        assert_eq!(span.whole().start, end, "batches must lie end to end");
        assert!(span.mesh() < content.plan.meshes.len() && meshes.insert(span.mesh()));
        end += span.capacity();
        let ruler = MeshRuler { plan: &content.plan, mesh: span.mesh(), simd: Simd::best() };
        assert_eq!(span.bounds(), ruler.bounds(&buffer.instances[span.shown()]), "wrong bounds");
        recount.batches += 1;
        recount.instances += span.shown().len();
        recount.hidden += span.whole().len() - span.shown().len();
    }
    assert_eq!(end, buffer.instances.len(), "the batches must fill the buffer");
    assert!(buffer.masks.cover(&buffer.instances), "a search would miss an instance");
    for instance in &buffer.instances {
        assert!(!std::mem::replace(&mut cells[instance.cell_index()], true), "a cell grew twice");
    }
    recount.resident_bytes += buffer.bytes();
}
