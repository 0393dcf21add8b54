//! A heightmap as a shaded, tinted picture, with its scale.

use sward_io::Survey;

use crate::canvas::{Canvas, Color, INK, LETTER_HEIGHT, LETTER_WIDTH, PAPER, blend};

const SIDE: f64 = 1024.0;
const MARGIN: usize = 16;
const TINTS: [Color; 5] =
    [[62, 116, 84], [140, 170, 96], [222, 206, 140], [172, 130, 100], [246, 244, 240]];
const HOLE: Color = [196, 40, 170];

fn tint(share: f64) -> Color {
    let place =
        if share.is_nan() { 0.0 } else { share.clamp(0.0, 0.9999) } * (TINTS.len() - 1) as f64;
    blend(TINTS[place as usize], TINTS[place as usize + 1], place.fract() as f32)
}

pub(super) fn draw(survey: &Survey, samples: [u32; 2], spacing: Option<[f64; 2]>) -> Canvas {
    let (Survey { means, size: [columns, rows], .. }, [low, high]) = (survey, survey.usual_range());
    let sides =
        [0, 1].map(|axis| f64::from(samples[axis]) * spacing.map_or(1.0, |spacing| spacing[axis]));
    let [width, height] =
        sides.map(|side| ((SIDE * (side / sides[0].max(sides[1]))) as usize).max(1));
    let at = |x: usize, y: usize| means[y.min(rows - 1) * columns + x.min(columns - 1)];
    let rises = |x: usize, y: usize| {
        let across = (at(x + 1, y) - at(x.saturating_sub(1), y)) * *columns as f64 / sides[0];
        [across, (at(x, y + 1) - at(x, y.saturating_sub(1))) * *rows as f64 / sides[1]]
            .map(|rise| if rise.is_nan() { 0.0 } else { rise })
    };
    // The values may be in any unit, so the light is fitted to the usual slope.
    let all_rises = (0..means.len()).map(|index| rises(index % columns, index / columns));
    let mut slopes: Vec<_> =
        all_rises.map(|[x, z]| x.hypot(z)).filter(|&slope| slope > 0.0).collect();
    slopes.sort_by(f64::total_cmp);
    let steep = slopes.get(slopes.len() * 9 / 10).copied().unwrap_or(1.0);

    let (whole_width, bar_top) = (width.max(720) + 2 * MARGIN, height + 2 * MARGIN);
    let mut canvas = Canvas::new([whole_width, bar_top + LETTER_HEIGHT + MARGIN], PAPER);
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let (column, row) = (x * columns / width, y * rows / height);
        let [across, down] = rises(column, row).map(|rise| 0.7 * rise / steep);
        let sun = (1.0 + (across + down) * std::f64::consts::FRAC_1_SQRT_2)
            / (1.0 + across * across + down * down).sqrt();
        let color = match at(column, row) {
            value if value.is_nan() => HOLE,
            value => tint((value - low) / (high - low))
                .map(|part| (f64::from(part) * (0.38 + 0.54 * sun.max(0.0))) as u8),
        };
        canvas.blend([MARGIN + x, MARGIN + y], color, 1.0);
    }

    let [from, to] = [low, high]
        .map(|value| format!("{value:.4e}").parse::<f32>().unwrap_or_default().to_string());
    let (bar_left, bar_width) = (MARGIN + (from.len() + 1) * LETTER_WIDTH, 300);
    canvas.text([MARGIN, bar_top], &from, INK);
    (0..bar_width).for_each(|x| {
        canvas.fill([bar_left + x, bar_top], [1, LETTER_HEIGHT], tint(x as f64 / bar_width as f64))
    });
    canvas.text([bar_left + bar_width + LETTER_WIDTH, bar_top], &to, INK);
    if survey.holes > 0 {
        let left = whole_width - MARGIN - 6 * LETTER_WIDTH;
        canvas.fill([left - LETTER_HEIGHT, bar_top], [LETTER_HEIGHT; 2], HOLE);
        canvas.text([left, bar_top], " holes", INK);
    }
    canvas
}
