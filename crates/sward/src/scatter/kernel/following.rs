//! The follow stage, which only runs where the ground is edited: apply the follow rule to one
//! mesh's instances.

use super::{Columns, ROOM, StripPoses, tilt};
use crate::follow::rule::{evaluate, lean};
use crate::ground::{Footing, GroundReader};
use crate::math::{Lanes, Probes, STRIP, StepsToGrid, load_each, store_each, strip_vectors};
use crate::scatter::{CHUNK_CELLS, MeshPlan, Plan, Thinning, tilt_bits};
use crate::{FollowMode, Reason};

const CELL_MASK: i32 = CHUNK_CELLS as i32 - 1;

/// Working memory for this stage: the instances that it hides, and probes for reading the edited
/// ground.
pub(super) struct FollowBuffers {
    /// The hidden instances of the last mesh.
    pub(super) columns: Columns,
    /// For each cell of the chunk, the code of the reason why it is hidden, or 0.
    pub(super) reasons: [u8; CHUNK_CELLS],
    pub(super) probes: Probes,
    /// The level of the water at each instance of the last mesh.
    pub(super) levels: [f32; ROOM],
}

/// What this stage needs in a chunk with edits: the current ground, and where to put what it hides.
pub(super) struct EditedGround<'a> {
    pub(super) reader: GroundReader<'a>,
    pub(super) hidden: &'a mut Columns,
    pub(super) reasons: &'a mut [u8; CHUNK_CELLS],
    /// `None` if all the ground is dry.
    pub(super) levels: Option<&'a mut [f32; ROOM]>,
}

impl FollowBuffers {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self {
            columns: Columns::new(),
            reasons: [0; _],
            probes: Probes::new(),
            levels: [0.0; _],
        })
    }
}

/// Gives each instance its height and tilt on the current ground, and moves the hidden ones out of
/// `group`.
#[inline(always)]
pub(super) fn follow<'a, L: Lanes>(
    lanes: L,
    plan: &Plan,
    mesh: &MeshPlan,
    onto: &[StepsToGrid; 2],
    group: &mut Columns,
    authored: &mut GroundReader<'a>,
    EditedGround { reader: current, hidden, reasons, levels }: &mut EditedGround<'a>,
) {
    let mut poses = StripPoses::new();
    // The height and the two parts of the gradient, on the authored and on the current ground.
    let (mut before, mut now) = ([[0.0; STRIP]; 3], [[0.0; STRIP]; 3]);
    let (mut shifts, mut codes) = ([0.0; STRIP], [0; STRIP]);
    let depths = plan.depth.as_ref().and_then(Thinning::band);
    let water = depths.zip(levels.as_deref()).filter(|_| mesh.follow.mode != FollowMode::Stay);
    let mut pivot_heights = [0.0; STRIP];
    let (mut shown_count, mut hidden_count) = (0, 0);
    for (start, count) in group.strips() {
        let vectors = strip_vectors(lanes, count);
        poses.take(lanes, plan, onto, group, start);
        for (reader, footings) in [(&mut *authored, &mut before), (&mut *current, &mut now)] {
            poses.fetch_pivots(lanes, reader);
            for at in vectors.clone() {
                store_each(reader.footing(lanes, at).parts(), footings, at);
            }
        }
        for at in vectors.clone() {
            let (was, is) = (lanes.floats(&before[0], at), lanes.floats(&now[0], at));
            is.store(&mut pivot_heights, at);
            if mesh.ground_points.is_empty() {
                (is - was).abs().store(&mut shifts, at);
            } else {
                // The pivot needs ground too, but its height does not count.
                lanes.float(0.0).store(&mut shifts, at);
                is.is_number().pick(lanes.float(f32::INFINITY), is).store(&mut now[0], at);
            }
        }
        for &point in &mesh.ground_points {
            poses.fetch_point(lanes, point, authored);
            poses.fetch_point(lanes, point, current);
            for at in vectors.clone() {
                let (was, is) = (authored.get(lanes, at).height, current.footing(lanes, at).height);
                (is - was).abs().max(lanes.floats(&shifts, at)).store(&mut shifts, at);
                let lowest = is.min(lanes.floats(&now[0], at));
                is.is_number().pick(lowest, is).store(&mut now[0], at);
            }
        }

        for at in vectors {
            let before = Footing::new(load_each(lanes, &before, at));
            let now = Footing::new(load_each(lanes, &now, at));
            let mut result = evaluate(&mesh.follow, before, now, lanes.floats(&shifts, at));
            if let Some((depths, levels)) = water {
                let height = lanes.floats(&pivot_heights, at);
                let fits = depths.contains(lanes.floats(levels, start + at) - height);
                let is_spared = fits | height.equals(before.height) | !height.is_number();
                result.hidden = is_spared.pick_ints(result.hidden, lanes.int(Reason::Water as i32));
            }
            let height = result.moves.pick(now.height, lanes.floats(&group.height, start + at));
            let mut packed = group.get(lanes, start + at);
            if let Some(limit) = mesh.follow.tilt {
                let tilt = match plan.tilt_limit.filter(|_| mesh.follows_as_grown) {
                    Some(limit) => tilt::to_normal(now.gradient, limit),
                    None => {
                        let (was, is) = (lean(before.gradient, limit), lean(now.gradient, limit));
                        tilt::turned(packed, was, is, mesh.follow_tilt)
                    }
                };
                let tilted = (packed.cell_tilt & CELL_MASK) | tilt_bits(tilt);
                packed.cell_tilt = result.turns.pick_ints(tilted, packed.cell_tilt);
            }

            let in_use = group.in_use(lanes, start + at);
            let (shown, hides) =
                (in_use & result.hidden.equals(0), in_use & !result.hidden.equals(0));
            group.put(shown_count, packed, shown);
            group.put_heights(shown_count, height, shown);
            shown_count += shown.count();
            if hides.any() {
                hidden.put(hidden_count, packed, hides);
                hidden.put_heights(hidden_count, height, hides);
                result.hidden.store_kept(hides, &mut codes, 0);
                for &code in &codes[..hides.count()] {
                    let cell = hidden.cell_tilt[hidden_count] & CELL_MASK;
                    reasons[cell as usize] = code as u8;
                    hidden_count += 1;
                }
            }
        }
    }
    (group.len, hidden.len) = (shown_count, hidden_count);
}
