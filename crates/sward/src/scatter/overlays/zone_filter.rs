//! Tests a group of points against a layer's zone filter.
//!
//! Zones are only combined by minimum and maximum, so their order makes no difference.

use super::zones::{NearZones, ZoneIndex, nearest_room_area, needs_corridors, needs_nearest_room};
use crate::math::{
    GROUP, Lanes, Points, Rect, Scalar, approach_segment, greater, lesser, vectorized,
};
use crate::rules::{ZoneFilter, ZoneKind};
use crate::scatter::areas::tree_query::TreeQuery;

// `from_center` and `from_edge` run from 0 to 1. These values outside that range mark the other
// cases, and any real value wins over them. A misfit zone is one without a matching tag.
const IN_MISFIT_ROOM: f64 = 2.0;
const IN_NO_ROOM: f64 = 3.0;
const IN_MISFIT_CORRIDOR: f64 = -1.0;
const IN_NO_CORRIDOR: f64 = -2.0;

impl ZoneIndex {
    /// Describes the zone that a rejected point is in, in terms of what the filter asks for.
    pub(in crate::scatter) fn describe(&self, filter: &ZoneFilter, point: [f64; 2]) -> String {
        // Without a kind, the filter also searches for corridors.
        let all = ZoneFilter { kind: None, from_edge: None, ..filter.clone() };
        let tags = ZoneFilter { from_center: None, ..all.clone() };
        let (points, rect) = (point.map(|at| [at; GROUP]), Rect::point(point));
        let near = self.near(&tags, &rect);
        let share = near.room_shares(Scalar, &all, &points, &rect)[0];
        match (share, near.corridor_depths(Scalar, &tags, &points, &rect)[0]) {
            (IN_MISFIT_ROOM, _) => "a room with no such tag".to_owned(),
            (IN_NO_ROOM, IN_NO_CORRIDOR) if needs_nearest_room(filter) => {
                "a wall whose nearest room has no such tag".to_owned()
            }
            (IN_NO_ROOM, IN_NO_CORRIDOR) => "a wall".to_owned(),
            (IN_NO_ROOM, IN_MISFIT_CORRIDOR) => "a corridor with no such tag".to_owned(),
            (IN_NO_ROOM, depth) => format!("a corridor, at from_edge {depth:.2}"),
            _ if filter.from_center.is_some() => format!("a room, at from_center {share:.2}"),
            _ => "a room".to_owned(),
        }
    }
}

impl NearZones<'_> {
    /// Returns 1 for each point that passes the filter, and otherwise 0. `rect` must contain all
    /// the points.
    #[inline(always)]
    pub(in crate::scatter) fn admit<L: Lanes>(
        &self,
        lanes: L,
        filter: &ZoneFilter,
        points: &Points,
        rect: &Rect,
    ) -> [i32; GROUP] {
        let rooms = self.room_shares(lanes, filter, points, rect);
        let corridors = self.corridor_depths(lanes, filter, points, rect);
        let band = |kind, band: Option<[f64; 2]>| {
            if filter.admits(kind) { band.unwrap_or([0.0, 1.0]) } else { [1.0, 0.0] }
        };
        let room_band = band(ZoneKind::Room, filter.from_center);
        let corridor_band = band(ZoneKind::Corridor, filter.from_edge);
        let walls = if needs_nearest_room(filter) {
            self.nearest_room_fits(lanes, filter, points, rect)
        } else {
            [filter.admits(ZoneKind::Wall); GROUP]
        };

        let mut admitted = [0; GROUP];
        for at in 0..GROUP {
            let (share, depth) = (rooms[at], corridors[at]);
            let as_room = (room_band[0] <= share) & (share <= room_band[1]);
            let as_corridor = (corridor_band[0] <= depth) & (depth <= corridor_band[1]);
            let as_wall = walls[at] & (depth == IN_NO_CORRIDOR);
            admitted[at] = i32::from(as_room | ((share == IN_NO_ROOM) & (as_corridor | as_wall)));
        }
        admitted
    }

    /// For each point, the least `from_center` among the rooms that contain it.
    #[inline(always)]
    fn room_shares<L: Lanes>(
        &self,
        lanes: L,
        filter: &ZoneFilter,
        points: &Points,
        rect: &Rect,
    ) -> [f64; GROUP] {
        let mut least = [IN_NO_ROOM; GROUP];
        self.rooms.within(&TreeQuery::Touching(*rect), |room| {
            vectorized!(lanes, {
                let shares = match filter.fits(&room.tags) {
                    true if filter.from_center.is_some() => room.outline.shares_from_center(points),
                    true => [0.0; GROUP],
                    false => [IN_MISFIT_ROOM; GROUP],
                };
                let inside = room.outline.contains(points);
                for at in 0..GROUP {
                    let share = if inside[at] != 0 { shares[at] } else { IN_NO_ROOM };
                    least[at] = lesser(share, least[at]);
                }
            });
        });
        least
    }

    /// For each point, the greatest `from_edge` among the corridors that contain it.
    #[inline(always)]
    fn corridor_depths<L: Lanes>(
        &self,
        lanes: L,
        filter: &ZoneFilter,
        points: &Points,
        rect: &Rect,
    ) -> [f64; GROUP] {
        let mut deepest = [IN_NO_CORRIDOR; GROUP];
        if !needs_corridors(filter) {
            return deepest;
        }
        self.segments.within(&TreeQuery::Touching(*rect), |segment| {
            vectorized!(lanes, {
                let fits = filter.fits(&segment.tags);
                let mut gaps = [f64::INFINITY; GROUP];
                approach_segment(segment.ends, points, &mut gaps);
                for at in 0..GROUP {
                    let depth = (segment.half_width - gaps[at].sqrt()) / segment.half_width;
                    let inside = if fits { depth } else { IN_MISFIT_CORRIDOR };
                    deepest[at] =
                        greater(if depth >= 0.0 { inside } else { IN_NO_CORRIDOR }, deepest[at]);
                }
            });
        });
        deepest
    }

    /// For each point outside all rooms, whether the nearest room has a matching tag. If two rooms
    /// are equally near, it is enough that one matches.
    #[inline(always)]
    fn nearest_room_fits<L: Lanes>(
        &self,
        lanes: L,
        filter: &ZoneFilter,
        points: &Points,
        rect: &Rect,
    ) -> [bool; GROUP] {
        let (mut to_fitting, mut to_other) = ([f64::INFINITY; GROUP], [f64::INFINITY; GROUP]);
        let area = nearest_room_area(&self.rooms, rect);
        // If all the candidate rooms match, or none does, it does not matter which is nearest.
        let mut seen = [false; 2];
        self.rooms.within(&area, |room| seen[usize::from(filter.fits(&room.tags))] = true);
        if seen != [true; 2] {
            return [seen[1]; GROUP];
        }
        self.rooms.within(&area, |room| {
            let nearest = if filter.fits(&room.tags) { &mut to_fitting } else { &mut to_other };
            vectorized!(lanes, room.outline.approach(points, nearest));
        });
        std::array::from_fn(|at| to_fitting[at] <= to_other[at])
    }
}
