//! Checks the outlines that zones, keep-outs and waters share.

use crate::base::check::Check;
use crate::limits;
use crate::math::outline::Outline;

pub(super) fn check_points(
    key: &str,
    points: &[[f64; 2]],
    fewest: usize,
    check: &mut Check,
) -> bool {
    if points.len() < fewest {
        check.error(key, format!("`{key}` needs at least {fewest} points"));
        return false;
    }
    check.count(key, points.len(), limits::ZONE_POINTS)
        && check.coordinates(key, points.as_flattened())
}

pub(super) fn check_rect(rect @ [x0, z0, x1, z1]: &[f64; 4], check: &mut Check) {
    if check.coordinates("rect", rect) && (x0 >= x1 || z0 >= z1) {
        check.error("rect", "`rect` is [x0, z0, x1, z1], and needs x0 < x1 and z0 < z1");
    }
}

pub(super) fn check_polygon(points: &[[f64; 2]], check: &mut Check) {
    if check_points("polygon", points, 3, check)
        && let Some(fault) = Outline::polygon(points).fault()
    {
        check.error("polygon", format!("`polygon` {fault}"));
    }
}

pub(super) fn check_path(points: &[[f64; 2]], width: f64, check: &mut Check) {
    check_points("path", points, 2, check);
    check_width(width, check);
}

pub(super) fn check_width(width: f64, check: &mut Check) {
    check.numbers("width", &[width], [0.001, limits::COORDINATE]);
}
