//! A row, compiled so that any one of its instances can be computed alone.

use std::ops::Range;

use super::spot::{Piece, Spot, facing};
use super::tracks::{RUN, Track, TrackPoint, Tracks, to_the_right, way_of};
use crate::base::Hash;
use crate::math::{Rect, RectLevels, unit_vector};
use crate::rules::{MeshesByName, length};
use crate::scatter::choices::draw_spans;
use crate::scatter::draws::SHARES;
use crate::scatter::stance::{NoFooting, Stance, sunk_height};
use crate::{Face, Ground, Mesh, Path, Row, Rules, Solid, Transform, limits};

/// On the inside of a corner, a place is left empty if it is nearer to the other side of the corner
/// than this share of its offset. It would stand on the road that its line runs beside.
const LEAST_CLEARANCE: f64 = 0.75;

/// What a random number is for.
#[derive(Clone, Copy)]
enum RowDraw {
    Density = 1,
    Mesh,
    Scale,
    Yaw,
    JitterWay,
    JitterDistance,
}

/// A valid row, with its path and its meshes.
pub(crate) struct RowPlan {
    pub(crate) row: Row,
    path: Path,
    /// Its meshes, without duplicates.
    pub(crate) meshes: Vec<(Mesh, Stance)>,
    /// Half-open ranges of draws in the order in which they are tried, each with an index into
    /// `meshes`.
    choices: Vec<([i32; 2], usize)>,
    seed: Hash,
    spacing: f64,
    /// A hash of everything but the tracks that decides where the instances stand.
    settings: u64,
    tracks: Tracks,
    /// Around all that each track touches.
    areas: RectLevels,
}

fn distance_to_segment(point: [f64; 2], ends @ [from, _]: [[f64; 2]; 2]) -> f64 {
    let way = way_of(ends);
    let along = (point[0] - from[0]) * way[0] + (point[1] - from[1]) * way[1];
    length([point, [0, 1].map(|axis| from[axis] + way[axis] * along.clamp(0.0, length(ends)))])
}

fn level_transform(id: u64, [x, z]: [f64; 2], way: [f64; 2], scale: [f64; 3]) -> Transform {
    let position = [x, 0.0, z].map(|meters| if meters.abs() < 1e-12 { 0.0 } else { meters });
    let scale = scale.map(|factor| factor.min(limits::SCALE[1]) as f32);
    Transform { rotation: facing(way), scale, ..Transform::new(id, position) }
}

impl RowPlan {
    /// The row must be one of the rules', and they must be valid.
    pub(crate) fn new(rules: &Rules, by_name: &MeshesByName<'_>, row: &Row) -> Self {
        let path = row.route.path(&|name| rules.paths.get(name)).expect("validation found it");
        let seed = Hash::new().word(rules.seed).text(&row.name);
        let mut settings = seed.word(row.face as u64).word(row.stretch.into());
        settings = settings.numbers(&[row.density]).numbers(&row.jitter).numbers(&row.scale);
        let (mut meshes, mut choices) = (Vec::<(Mesh, Stance)>::new(), Vec::new());
        for (choice, span) in row.meshes.iter().zip(draw_spans(&row.meshes)) {
            let mesh = by_name.get(&choice.mesh).expect("validation found every mesh");
            let index = meshes.iter().position(|(known, _)| known.name == mesh.name);
            let index = index.unwrap_or_else(|| {
                meshes.push((mesh.clone(), Stance::of(mesh)));
                meshes.len() - 1
            });
            choices.push((span, index));
            settings = settings.numbers(&span.map(f64::from)).text(&mesh.name);
            settings = settings.numbers(mesh.bounds.as_flattened()).numbers(&[mesh.sink]);
            settings = meshes[index].1.hash(settings);
        }
        let spacing = row.spacing_with(meshes.iter().map(|(mesh, _)| mesh));
        let (settings, tracks) = (settings.finish(), Tracks::new(row, path, spacing));
        let (row, path) = (row.clone(), path.clone());
        let areas = RectLevels::default();
        let plan = Self { row, path, meshes, choices, seed, spacing, settings, tracks, areas };
        let areas = plan.tracks.all.iter().map(|track| track.bounds.padded(plan.reach_from(track)));
        Self { areas: RectLevels::new(areas), ..plan }
    }

    /// Whether [`new`](Self::new) would give this plan again.
    pub(crate) fn is_for(&self, rules: &Rules, by_name: &MeshesByName<'_>, row: &Row) -> bool {
        self.row == *row
            && self.seed.finish() == Hash::new().word(rules.seed).text(&row.name).finish()
            && row.route.path(&|name| rules.paths.get(name)) == Some(&self.path)
            && self.meshes.iter().all(|(mesh, _)| by_name.get(&mesh.name) == Some(mesh))
    }

    /// A hash of everything but the ground that decides where its instances stand.
    pub(crate) fn hash(&self) -> Hash {
        Hash::new().word(self.settings).unordered(self.tracks.all.iter().map(|track| track.hash))
    }

    /// How many places it has, with those that it leaves empty.
    pub(crate) fn size(&self) -> u64 {
        self.tracks.places
    }

    /// Lists its tracks that another plan lacks, or has with other instances.
    pub(crate) fn tracks_unlike(&self, other: Option<&Self>) -> impl Iterator<Item = &Track> {
        let other = other.filter(|other| other.settings == self.settings);
        self.tracks.all.iter().filter(move |track| {
            let theirs = other.and_then(|other| other.tracks.with_id(track.first_id));
            theirs.is_none_or(|theirs| theirs.hash != track.hash)
        })
    }

    /// Lists the first id of each run of a track.
    pub(crate) fn runs_of(track: &Track) -> impl Iterator<Item = u64> + use<> {
        (track.first_id..track.first_id + track.count).step_by(RUN as usize)
    }

    pub(crate) fn has_run(&self, run: u64) -> bool {
        self.tracks.with_id(run).is_some_and(|track| run - track.first_id < track.count)
    }

    /// The ids that belong to a run. The last run of a track may not use all of them.
    pub(crate) fn ids_of(run: u64) -> Range<u64> {
        run..run.saturating_add(RUN)
    }

    /// How far from a track's corners its instances may reach.
    fn reach_from(&self, track: &Track) -> f64 {
        let jitter = self.row.jitter[1] * self.spacing;
        let reaches = self.meshes.iter().map(|(mesh, stance)| match self.row.stretch {
            // The pivot is as far from a joint as that end of the mesh is from the pivot.
            true => {
                let stretched = (track.step + 2.0 * jitter) / mesh.length();
                stance.reach(stretched.max(self.row.scale[1])) + stretched * mesh.bounds[0][2].abs()
            }
            false => stance.reach(self.row.scale[1]),
        });
        track.offset.abs() + jitter + reaches.fold(0.0, f64::max)
    }

    /// A rectangle around all that some consecutive runs of a track touch. They count from 0.
    fn area_of(&self, track: &Track, runs: Range<u64>, reach: f64) -> Rect {
        let ends = [runs.start, runs.end].map(|run| track.distance_to(run * RUN));
        self.tracks.bounds_between(track, ends).padded(reach)
    }

    /// Lists the first id of each run of a track, with a rectangle around all that it touches.
    pub(crate) fn run_areas(&self, track: &Track) -> impl Iterator<Item = (u64, Rect)> {
        let (runs, reach) = (Self::runs_of(track).zip(0..), self.reach_from(track));
        runs.map(move |(run, index)| (run, self.area_of(track, index..index + 1, reach)))
    }

    /// Visits the track and the first id of each run that may touch a rectangle.
    pub(crate) fn visit_runs(&self, rect: &Rect, mut visit: impl FnMut(&Track, u64)) {
        let mut parts = Vec::new();
        self.areas.visit(rect, &mut |index| {
            let track = &self.tracks.all[index];
            let reach = self.reach_from(track);
            parts.push(0..track.count.div_ceil(RUN));
            while let Some(Range { start, end }) = parts.pop() {
                match end - start {
                    0 => {}
                    _ if !self.area_of(track, start..end, reach).touches(rect) => {}
                    1 => visit(track, track.first_id + start * RUN),
                    count => parts.extend([start + count / 2..end, start..start + count / 2]),
                }
            }
        });
    }

    /// A hash of everything but the ground that decides the instances of a run.
    pub(crate) fn run_hash(&self, track: &Track, run: u64) -> u64 {
        Hash::new().word(self.settings).word(track.hash).word(run).finish()
    }

    /// Lists the instances that may touch a rectangle.
    pub(crate) fn spots_near(&self, rect: Rect) -> impl Iterator<Item = Spot> {
        let mut runs = Vec::new();
        self.visit_runs(&rect, |_, run| runs.push(run));
        runs.into_iter().flat_map(|run| self.spots_of(run))
    }

    pub(crate) fn spots_of(&self, run: u64) -> impl Iterator<Item = Spot> {
        let track = self.tracks.with_id(run);
        Self::ids_of(run).filter_map(move |id| self.spot_on(track?, id))
    }

    /// Finds an instance by its id. It returns `None` if the row has no such place, or leaves it empty.
    pub(crate) fn spot(&self, id: u64) -> Option<Spot> {
        self.spot_on(self.tracks.with_id(id)?, id)
    }

    pub(crate) fn stand(&self, spot: &Spot, ground: &Ground) -> Result<Transform, NoFooting> {
        spot.stand(&self.meshes[spot.mesh].1, ground)
    }

    /// Returns an instance's solid as it would stand on level ground.
    pub(crate) fn solid_of(&self, spot: &Spot) -> Solid {
        self.meshes[spot.mesh].0.solid().placed(&spot.transform)
    }

    fn draw(&self, id: u64, purpose: RowDraw) -> f64 {
        self.seed.word(id).word(purpose as u64).share()
    }

    fn draw_between(&self, id: u64, purpose: RowDraw, [low, high]: [f64; 2]) -> f64 {
        low + (high - low) * self.draw(id, purpose)
    }

    fn jittered(&self, id: u64, point: [f64; 2]) -> [f64; 2] {
        if self.row.jitter[1] == 0.0 {
            return point;
        }
        let meters = self.spacing * self.draw_between(id, RowDraw::JitterDistance, self.row.jitter);
        to_the_right(point, unit_vector(self.draw(id, RowDraw::JitterWay)), meters)
    }

    fn spot_on(&self, track: &Track, id: u64) -> Option<Spot> {
        let number = id - track.first_id;
        let is_on_it = number < track.count && track.distance_to(number) >= 0.0;
        if !is_on_it || self.draw(id, RowDraw::Density) >= self.row.density {
            return None;
        }
        let draw = (self.draw(id, RowDraw::Mesh) * f64::from(SHARES)) as i32;
        let &(_, mesh) =
            self.choices.iter().find(|([from, to], _)| (*from..*to).contains(&draw))?;
        let scale = self.draw_between(id, RowDraw::Scale, self.row.scale);
        if self.row.stretch {
            return self.piece_on(track, id, mesh, scale);
        }

        let TrackPoint { point, way, adjoining } =
            self.tracks.point_on(track, track.distance_to(number));
        let point = to_the_right(point, way, track.offset);
        let clearance = LEAST_CLEARANCE * track.offset.abs();
        if adjoining.iter().any(|&segment| distance_to_segment(point, segment) < clearance) {
            return None;
        }
        let way = match self.row.face {
            Face::Along => way,
            Face::Random => unit_vector(self.draw(id, RowDraw::Yaw)),
        };
        let transform = level_transform(id, self.jittered(id, point), way, [scale; 3]);
        Some(Spot { mesh, transform, piece: None })
    }

    /// Makes a piece whose box runs from its own joint to the next one.
    fn piece_on(&self, track: &Track, id: u64, index: usize, scale: f64) -> Option<Spot> {
        let joints = [0, 1].map(|more| {
            let number = id - track.first_id + more;
            let point = self.tracks.point_on(track, track.distance_to(number)).point;
            if (1..track.count).contains(&number) { self.jittered(id + more, point) } else { point }
        });
        let (mesh, way) = (&self.meshes[index].0, way_of(joints));
        let pivot = -mesh.bounds[0][2] / mesh.length();
        let point =
            [0, 1].map(|axis| joints[0][axis] + pivot * (joints[1][axis] - joints[0][axis]));
        let factors = [scale, scale, length(joints) / mesh.length()];
        let piece = Some(Piece { joints, pivot, lift: -scale * sunk_height(mesh) });
        let transform = level_transform(id, point, way, factors);
        (way != [0.0; 2]).then_some(Spot { mesh: index, transform, piece })
    }
}

impl std::fmt::Debug for RowPlan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RowPlan").field("name", &self.row.name).finish_non_exhaustive()
    }
}
