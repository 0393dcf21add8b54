//! The keep-outs that are lines or circles, as segments for the terrain's shader.

use glam::DVec2;
use sward::{Area, Rules};

use super::cover::is_road;

/// Cells along a node's side, as in `shaders/roads.wgsl`.
const CELLS: usize = 16;
/// A cell with more segments than this keeps the widest.
const MOST_IN_A_CELL: usize = 24;
/// A line is straightened by up to this share of a node's side.
const TOLERANCE: f64 = 1.0 / 1024.0;
/// A long line is cut into runs of this many segments, so that a node can skip most of them.
const RUN: usize = 64;

/// A piece of one keep-out.
#[derive(PartialEq)]
struct Run {
    points: Vec<DVec2>,
    half_width: f64,
    feather: f64,
    /// Around its points.
    bounds: [DVec2; 2],
}

/// The widest first.
#[derive(Default, PartialEq)]
pub(super) struct Roads(Vec<Run>);

fn distance_to([from, to]: [DVec2; 2], point: DVec2) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-18);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

/// Adds fewer segments that stay within a tolerance of a line (Douglas and Peucker, 1973).
fn straighten(points: &[DVec2], tolerance: f64, segments: &mut Vec<[DVec2; 2]>) {
    let ends = [points[0], points[points.len() - 1]];
    let distances = points.iter().map(|&point| distance_to(ends, point)).enumerate();
    match distances.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, meters)| *meters > tolerance) {
        Some((farthest, _)) => {
            straighten(&points[..=farthest], tolerance, segments);
            straighten(&points[farthest..], tolerance, segments);
        }
        None => segments.push(ends),
    }
}

impl Roads {
    pub(super) fn of(rules: &Rules) -> Self {
        let mut runs = Vec::new();
        for keep_out in rules.keep_outs.iter().filter(|keep_out| is_road(keep_out, rules)) {
            let (line, width) = match &keep_out.area {
                Area::Circle(center, radius) => (vec![*center], 2.0 * radius),
                Area::Path(points, width) => (points.clone(), *width),
                Area::Along(name, width) => (rules.paths[name].line(), *width),
                _ => continue,
            };
            for start in (0..line.len().max(2) - 1).step_by(RUN) {
                let points =
                    Vec::from_iter(line.iter().skip(start).take(RUN + 1).map(|&at| at.into()));
                let none = [DVec2::INFINITY, DVec2::NEG_INFINITY];
                let bounds =
                    points.iter().fold(none, |[low, high], &at| [low.min(at), high.max(at)]);
                runs.push(Run {
                    points,
                    half_width: width / 2.0,
                    feather: keep_out.feather,
                    bounds,
                });
            }
        }
        runs.sort_by(|a, b| b.half_width.total_cmp(&a.half_width));
        Self(runs)
    }

    /// The buffer that `shaders/roads.wgsl` reads for the node between two corners.
    pub(super) fn in_node(&self, [low, high]: [DVec2; 2]) -> Vec<u32> {
        let (cell, mut cells) = ((high - low) / CELLS as f64, vec![Vec::new(); CELLS * CELLS]);
        for run in &self.0 {
            // With room for the frayed edge, and for the width of a pixel.
            let reach = run.half_width + 1.5 * run.feather + 0.7 + 0.5 * cell.max_element();
            let mut segments = Vec::new();
            if (run.bounds[0] - reach).cmple(high).all() && (run.bounds[1] + reach).cmpge(low).all()
            {
                straighten(&run.points, TOLERANCE * (high - low).min_element(), &mut segments);
            }
            for ends @ [from, to] in segments {
                let [first, last] = [from.min(to) - reach, from.max(to) + reach].map(|corner| {
                    ((corner - low) / cell).as_uvec2().min([CELLS as u32 - 1; 2].into())
                });
                let numbers = [from - low, to - from, DVec2::new(run.half_width, run.feather)];
                for (x, z) in
                    (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| (x, z)))
                {
                    let middle = low + (DVec2::new(x.into(), z.into()) + 0.5) * cell;
                    let list = &mut cells[z as usize * CELLS + x as usize];
                    if list.len() < MOST_IN_A_CELL
                        && distance_to(ends, middle) < reach + 0.5 * cell.length()
                    {
                        list.push(numbers.map(|pair| pair.as_vec2().to_array().map(f32::to_bits)));
                    }
                }
            }
        }
        let mut words = vec![0; cells.len()];
        for (index, list) in cells.iter().enumerate() {
            words[index] = (words.len() << 8 | list.len()) as u32;
            words.extend(list.as_flattened().as_flattened());
        }
        words
    }
}
