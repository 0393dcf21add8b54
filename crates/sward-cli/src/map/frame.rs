//! What stands around the map: coordinates, the legend and the scale bar.

use super::view::View;
use crate::canvas::{Canvas, Color, FAINT_INK, INK, LETTER_HEIGHT, LETTER_WIDTH, PAPER, shortened};
use crate::outcome::grouped;

const MARGIN: usize = 24;
const LINE: usize = LETTER_HEIGHT + 8;
const MOST_LEGEND_LINES: usize = 48;

const SCALE_BAR_ROOM: usize = 220;

/// Where the map's first pixel goes.
pub(super) const MAP_CORNER: [usize; 2] = [MARGIN, MARGIN + LINE];

pub(super) struct LegendEntry {
    pub(super) name: String,
    pub(super) color: Color,
    /// `None` for a kind of ground.
    pub(super) instances: Option<u64>,
}

fn letters(text: &str) -> usize {
    text.chars().count()
}

/// A canvas with everything but the map itself.
pub(super) fn frame(view: &View, legend: &[LegendEntry]) -> Canvas {
    let shown = &legend[..legend.len().min(MOST_LEGEND_LINES)];
    let line = |e: &LegendEntry| (shortened(&e.name), e.instances.map(grouped).unwrap_or_default());
    let lines: Vec<_> = shown.iter().map(line).collect();
    let widest = lines.iter().map(|(name, count)| letters(name) + 2 + letters(count)).max();
    let legend_width = (LINE + widest.unwrap_or(0) * LETTER_WIDTH).max(SCALE_BAR_ROOM + LINE);
    let [first, last] = view.corners.map(|corner| {
        let [x, z] = corner.map(|meters| (meters * 100.0).round() / 100.0 + 0.0);
        format!("x {x}, z {z}")
    });
    let map_width = view.size[0].max(letters(&first).max(letters(&last)) * LETTER_WIDTH);

    let (left, mut top) = (MAP_CORNER[0] + map_width + MARGIN, MAP_CORNER[1]);
    let height = (view.size[1] + LINE).max((lines.len() + 5) * LINE);
    let mut canvas = Canvas::new([left + legend_width + MARGIN, top + height + MARGIN], PAPER);
    canvas.text([MARGIN, MARGIN], &first, FAINT_INK);
    let last_left =
        (MARGIN + view.size[0]).saturating_sub(letters(&last) * LETTER_WIDTH).max(MARGIN);
    canvas.text([last_left, top + view.size[1] + 8], &last, FAINT_INK);

    let right_aligned = |text: &str| left + legend_width - letters(text) * LETTER_WIDTH;
    canvas.text([left, MARGIN], "Layer", FAINT_INK);
    canvas.text([right_aligned("Instances"), MARGIN], "Instances", FAINT_INK);
    for (entry, (name, count)) in shown.iter().zip(&lines) {
        canvas.fill([left, top + 2], [LETTER_HEIGHT - 4; 2], entry.color);
        canvas.text([left + LINE, top], name, INK);
        canvas.text([right_aligned(count), top], count, FAINT_INK);
        top += LINE;
    }
    if legend.len() > shown.len() {
        let rest = format!("and {} more", legend.len() - shown.len());
        canvas.text([left + LINE, top], &rest, FAINT_INK);
    }
    scale_bar(&mut canvas, [left, top + 2 * LINE], view.meters_per_pixel);
    canvas
}

/// The longest of 1, 2 or 5 times a power of ten that fits.
fn scale_bar(canvas: &mut Canvas, [left, top]: [usize; 2], meters_per_pixel: f64) {
    let lengths = (0..14).flat_map(|power| [1u64, 2, 5].map(|digit| digit * 10u64.pow(power)));
    let pixels = |micrometers: u64| micrometers as f64 / 1e6 / meters_per_pixel;
    let length =
        lengths.take_while(|&length| pixels(length) <= SCALE_BAR_ROOM as f64).last().unwrap_or(1);
    let label = match length {
        1_000_000_000.. => format!("{} km", length / 1_000_000_000),
        _ => format!("{} m", length as f64 / 1e6),
    };
    let width = pixels(length).round() as usize;
    canvas.text([left, top - 4], &label, INK);
    canvas.fill([left, top + LINE], [width, 3], INK);
    for end in [left, (left + width).saturating_sub(2)] {
        canvas.fill([end, top + LINE - 8], [2, 8], INK);
    }
}
