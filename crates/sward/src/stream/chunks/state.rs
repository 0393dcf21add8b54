//! One chunk: its reference counts, its states, and every legal transition between them.
//!
//! The state fields are private, so the methods in this file are the only way to change them.
//!
//! [`ChunkState`] says what a chunk shows:
//!
//! | From | What happens | To |
//! |---|---|---|
//! | any | A job's result matches the rules | `Current` |
//! | `Missing`, `Outdated` | A second result in a row is too old for the rules | `Outdated(Rules)` |
//! | `Current` | The rules change in a way that affects the chunk | `Outdated(Rules)` |
//! | `Outdated(Rules)` | The rules change back | `Current` |
//! | `Current`, `Outdated(Rules)` | An edit cannot be applied in place | `Outdated(Edit)` |
//! | `Current`, `Outdated` | Ground is loaded or unloaded under it | `Outdated(Load)` |
//! | `Outdated` | No watcher wants it | `Missing` |
//! | any | No watcher keeps it | It is deleted |
//!
//! A chunk is *pending* while a watcher wants it and it is not `Current`. [`JobState`] says how far
//! the work of growing it has come:
//!
//! | From | What happens | To |
//! |---|---|---|
//! | `Idle` | The chunk becomes pending | `Waiting` |
//! | `Waiting` | A job is made for it | `Growing` |
//! | `Growing` | The job comes back, or is recalled before a worker starts it | `Waiting` |
//! | `Waiting` | The planner finds that it is not pending | `Idle` |
//!
//! Edits of the ground and removals need no job. They are applied in place, which is called a
//! *revision*. [`EditState`] says how much edits have affected a chunk's content.

use std::sync::Arc;

use crate::BatchId;
use crate::base::Handle;
use crate::scatter::{ChunkKey, FieldHolds, Plan, Recipe, Span};
use crate::stream::{Buffer, EditState, JobOutput};

/// What a chunk shows, and whether that is up to date.
#[derive(Default)]
pub(crate) enum ChunkState {
    /// It has not been grown yet, or its outdated content was dropped.
    #[default]
    Missing,
    /// Its content is what the rules give.
    Current(ChunkContent),
    /// Its content stays visible until a replacement is ready, so that nothing flickers.
    Outdated(ChunkContent, OutdatedBy),
}

/// Why a chunk must be grown again. A later variant overrides an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum OutdatedBy {
    /// The rules, zones, keep-outs or paint changed. Changing them back makes it current again.
    Rules,
    /// It missed an edit or a removal, so only a job can make it current.
    Edit,
    /// The ground under it was loaded or unloaded. Only a job can make it current, and until then
    /// queries treat it as not resident.
    Load,
}

/// How far the work of growing a chunk has come.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum JobState {
    /// The chunk is not in the backlog.
    Idle,
    /// The chunk is in the backlog, and gets a job in its turn if it is still pending then.
    Waiting(Attempt),
    /// The chunk is in the backlog, and exactly one job exists for it.
    Growing(Attempt),
}

/// Rules that change every frame would make every result too old. So the first such result is
/// dropped, and the second is shown anyway.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Attempt {
    First,
    /// The previous result was dropped because it was too old.
    Second,
}

/// How a job's result compares with what its chunk needs when the result arrives.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum JobFit {
    /// The chunk is no longer pending, or its layer is gone.
    Unneeded,
    Current,
    /// The rules, or something else that decides which instances exist, changed while the job ran.
    TooOld,
}

/// The two kinds of reference that a watcher has to a chunk.
#[derive(Clone, Copy)]
pub(crate) enum RefKind {
    /// The chunk is within the watcher's radius, and must be grown. A wanted chunk is also kept.
    Wanted,
    /// The chunk is within the radius plus a margin, and stays resident if it has been grown.
    Kept,
}

/// A grown chunk's instances, and what they were grown from.
pub(crate) struct ChunkContent {
    pub(crate) plan: Arc<Plan>,
    /// The [fingerprint](Recipe::fingerprint) of the rules that grew it.
    pub(crate) fingerprint: u64,
    /// `None` if nothing grew.
    pub(crate) buffer: Option<Box<Buffer>>,
    /// The part of its batches' ids that tells them from earlier batches of the same chunk.
    pub(super) serial: u32,
    /// The edition of the event list in which it was added.
    pub(super) edition: u32,
    /// The last edition that tells the host to read its settings.
    pub(super) style_edition: u32,
    edits: EditState,
    /// Keeps the fields around the chunk in memory, for its neighbors and for revising it.
    _fields: FieldHolds,
}

/// A chunk that at least one watcher keeps, or did until the planner's current round.
pub(crate) struct Chunk {
    pub(crate) layer: Handle,
    pub(crate) key: ChunkKey,
    /// The reference counts, indexed by [`RefKind`].
    refs: [u32; 2],
    state: ChunkState,
    job: JobState,
}

impl ChunkContent {
    /// Takes what a job has grown, to be added in the given edition of the event list.
    pub(crate) fn new(plan: Arc<Plan>, output: JobOutput, serial: u32, edition: u32) -> Self {
        let JobOutput { fingerprint, edits, buffer, fields } = output;
        Self {
            plan,
            fingerprint,
            buffer,
            serial,
            edition,
            style_edition: edition,
            edits,
            _fields: fields,
        }
    }

    /// The id of one mesh's batch, given the chunk's index in the chunk table.
    pub(crate) fn id(&self, index: u32, mesh: usize) -> BatchId {
        BatchId { slot: index, serial: self.serial | mesh as u32 }
    }

    pub(crate) fn ids(&self, index: u32) -> impl Iterator<Item = BatchId> {
        let spans = self.buffer.iter().flat_map(|buffer| &buffer.spans);
        spans.map(move |span| self.id(index, span.mesh()))
    }

    pub(crate) fn edits(&self) -> EditState {
        self.edits
    }

    /// Records how edits have affected the cells of a revision. The state never goes back, because
    /// the chunk's other cells keep theirs.
    pub(crate) fn raise_edits(&mut self, edits: EditState) {
        self.edits = self.edits.max(edits);
    }

    /// Adds an empty batch for a mesh, and returns true, unless there is one already.
    pub(super) fn add_batch(&mut self, mesh: usize) -> bool {
        let buffer = self.buffer.get_or_insert_with(|| Buffer::with_room(0));
        let is_new = Span::of_mesh(&buffer.spans, mesh).is_none();
        if is_new {
            buffer.spans.push(Span::empty(mesh).moved_to(buffer.instances.len()));
        }
        is_new
    }
}

/// # Reading the state
impl Chunk {
    pub(crate) fn new(layer: Handle, key: ChunkKey) -> Self {
        Self { layer, key, refs: [0; 2], state: ChunkState::Missing, job: JobState::Idle }
    }

    pub(crate) fn state(&self) -> &ChunkState {
        &self.state
    }

    pub(crate) fn content(&self) -> Option<&ChunkContent> {
        match &self.state {
            ChunkState::Missing => None,
            ChunkState::Current(content) | ChunkState::Outdated(content, _) => Some(content),
        }
    }

    pub(crate) fn content_mut(&mut self) -> Option<&mut ChunkContent> {
        match &mut self.state {
            ChunkState::Missing => None,
            ChunkState::Current(content) | ChunkState::Outdated(content, _) => Some(content),
        }
    }

    pub(crate) fn job(&self) -> JobState {
        self.job
    }

    pub(crate) fn refs(&self, kind: RefKind) -> u32 {
        self.refs[kind as usize]
    }

    pub(crate) fn is_current(&self) -> bool {
        matches!(self.state, ChunkState::Current(_))
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.refs(RefKind::Wanted) > 0 && !self.is_current()
    }

    /// Whether a recipe would grow the content that it has, apart from queued revisions.
    pub(crate) fn is_grown_by(&self, recipe: &Recipe) -> bool {
        match &self.state {
            ChunkState::Current(content) | ChunkState::Outdated(content, OutdatedBy::Rules) => {
                content.fingerprint == recipe.fingerprint(self.key)
            }
            _ => false,
        }
    }
}

/// # Transitions
impl Chunk {
    pub(crate) fn add_ref(&mut self, kind: RefKind) {
        self.refs[kind as usize] += 1;
    }

    pub(crate) fn drop_ref(&mut self, kind: RefKind) {
        self.refs[kind as usize] -= 1;
    }

    /// Moves a chunk without content to `Current`, or to `Outdated(Rules)` if the result is too old.
    pub(super) fn show(&mut self, content: ChunkContent, fit: JobFit) {
        debug_assert!(self.content().is_none(), "the old batches must be removed first");
        self.state = match fit {
            JobFit::Current => ChunkState::Current(content),
            _ => ChunkState::Outdated(content, OutdatedBy::Rules),
        };
    }

    /// Moves between `Current` and `Outdated(Rules)`, as the layer's newest recipe decides.
    pub(super) fn compare_with(&mut self, recipe: &Recipe) {
        if !self.is_grown_by(recipe) {
            self.outdate(OutdatedBy::Rules);
        } else if !self.is_current() {
            self.state = self.take_content().map_or(ChunkState::Missing, ChunkState::Current);
        }
    }

    /// Moves a chunk that has content to `Outdated`.
    pub(crate) fn outdate(&mut self, cause: OutdatedBy) {
        self.state = match std::mem::take(&mut self.state) {
            ChunkState::Missing => ChunkState::Missing,
            ChunkState::Current(content) => ChunkState::Outdated(content, cause),
            ChunkState::Outdated(content, old) => ChunkState::Outdated(content, old.max(cause)),
        };
    }

    /// Moves to `Missing`.
    pub(super) fn take_content(&mut self) -> Option<ChunkContent> {
        match std::mem::take(&mut self.state) {
            ChunkState::Missing => None,
            ChunkState::Current(content) | ChunkState::Outdated(content, _) => Some(content),
        }
    }

    /// Moves a pending chunk from `Idle` to `Waiting`. If so, the caller adds it to the backlog.
    pub(super) fn enter_backlog(&mut self) -> bool {
        let enters = self.job == JobState::Idle && self.is_pending();
        if enters {
            self.job = JobState::Waiting(Attempt::First);
        }
        enters
    }

    /// Moves a chunk that is not pending from `Waiting` to `Idle`. If so, the caller takes it out
    /// of the backlog.
    pub(super) fn leave_backlog(&mut self) -> bool {
        let leaves = matches!(self.job, JobState::Waiting(_)) && !self.is_pending();
        if leaves {
            self.job = JobState::Idle;
        }
        leaves
    }

    /// Moves a pending chunk from `Waiting` to `Growing`. If so, the caller makes a job for it.
    pub(crate) fn start_job(&mut self) -> bool {
        let JobState::Waiting(attempt) = self.job else { return false };
        if self.is_pending() {
            self.job = JobState::Growing(attempt);
        }
        self.is_pending()
    }

    /// Moves from `Growing` to `Waiting`, and says whether to show the job's result. A job that
    /// was recalled counts as `Unneeded`.
    pub(crate) fn end_job(&mut self, fit: JobFit) -> bool {
        let JobState::Growing(attempt) = self.job else { unreachable!("the chunk has no job") };
        let (shows, next) = match (fit, attempt) {
            (JobFit::Unneeded, _) => (false, attempt),
            (JobFit::TooOld, Attempt::First) => (false, Attempt::Second),
            (JobFit::TooOld, Attempt::Second) | (JobFit::Current, _) => (true, Attempt::First),
        };
        self.job = JobState::Waiting(next);
        shows
    }
}
