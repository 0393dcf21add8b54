//! A trace as three charts: the strength, the tip, and the tip's spectrum.

use super::spectrum::Spectrum;
use super::{Row, range};
use crate::canvas::{Canvas, Color, FAINT_INK, INK, LETTER_HEIGHT, LETTER_WIDTH, PAPER, shortened};

const GRID: Color = [224, 223, 218];
const GREEN: Color = [46, 125, 82];
const BLUE: Color = [38, 99, 176];
const ORANGE: Color = [214, 110, 28];
const SIZE: [usize; 2] = [1600, 1140];
const LEFT: usize = 110;
const WIDTH: usize = SIZE[0] - LEFT - 90;
const HIGHEST_HERTZ: f64 = 5.0;

/// A range of values along some pixels.
struct Axis {
    range: [f64; 2],
    pixels: usize,
}

impl Axis {
    fn pixel(&self, value: f64) -> f64 {
        (value - self.range[0]) / (self.range[1] - self.range[0]) * self.pixels as f64
    }

    /// Round values at least `room` pixels apart, each with its pixel and its text.
    fn ticks(&self, room: usize) -> impl Iterator<Item = (usize, String)> {
        let least = (self.range[1] - self.range[0]) * room as f64 / self.pixels as f64;
        let power = 10f64.powf(least.log10().floor());
        let gap = [1.0, 2.0, 5.0].into_iter().find(|digit| digit * power >= least).unwrap_or(10.0)
            * power;
        let decimals = (-0.01 - gap.log10()).ceil().max(0.0) as usize;
        let [first, last] =
            [(self.range[0] / gap - 1e-6).ceil(), (self.range[1] / gap + 1e-6).floor()];
        (first as i64..=last as i64).map(move |index| {
            let value = index as f64 * gap;
            (self.pixel(value).round() as usize, format!("{value:.decimals$}"))
        })
    }
}

struct Chart<'a> {
    canvas: &'a mut Canvas,
    top: usize,
    x: Axis,
    y: Axis,
}

impl<'a> Chart<'a> {
    fn new(
        canvas: &'a mut Canvas,
        [top, height]: [usize; 2],
        x: [f64; 2],
        unit: &str,
        y: [f64; 2],
    ) -> Self {
        let (x, y) = (Axis { range: x, pixels: WIDTH }, Axis { range: y, pixels: height });
        let longest = x.ticks(80).map(|(_, text)| text.len()).max().unwrap_or(0);
        for (pixel, text) in x.ticks((longest + unit.len() + 3) * LETTER_WIDTH) {
            let text = format!("{text} {unit}");
            canvas.fill([LEFT + pixel, top], [1, height], GRID);
            let left = LEFT + pixel - text.len() * LETTER_WIDTH / 2;
            canvas.text([left, top + height + 10], &text, FAINT_INK);
        }
        for (pixel, text) in y.ticks(LETTER_HEIGHT + 10) {
            let row = top + height - pixel;
            canvas.fill([LEFT, row], [WIDTH, 1], GRID);
            let left = LEFT.saturating_sub((text.len() + 1) * LETTER_WIDTH);
            canvas.text([left, row - LETTER_HEIGHT / 2], &text, FAINT_INK);
        }
        Self { canvas, top, x, y }
    }

    fn title(&mut self, words: &[(&str, Color)]) -> &mut Self {
        let mut left = LEFT;
        for (text, color) in words {
            self.canvas.text([left, self.top - LETTER_HEIGHT - 12], text, *color);
            left += (text.chars().count() + 2) * LETTER_WIDTH;
        }
        self
    }

    /// Fills each column of pixels between the lowest and the highest that the line gets in it.
    fn line(&mut self, points: impl Iterator<Item = [f64; 2]>, color: Color) -> &mut Self {
        let mut columns = vec![[f64::INFINITY, f64::NEG_INFINITY]; WIDTH + 1];
        let mut last = None;
        for [x, y] in points.map(|[x, y]| [self.x.pixel(x), self.y.pixels as f64 - self.y.pixel(y)])
        {
            let [x0, y0] = last.replace([x, y]).unwrap_or([x, y]);
            let on_line =
                |at: f64| y0 + (y - y0) * ((at - x0) / (x - x0).max(1e-12)).clamp(0.0, 1.0);
            for (at, column) in
                columns.iter_mut().enumerate().take(x as usize + 2).skip(x0 as usize)
            {
                let [a, b] = [on_line(at as f64 - 0.8), on_line(at as f64 + 0.8)];
                *column = [column[0].min(a).min(b), column[1].max(a).max(b)];
            }
        }
        for (at, [low, high]) in
            columns.into_iter().enumerate().filter(|(_, [low, high])| low <= high)
        {
            let [low, high] = [low - 0.4, high + 1.4].map(|y| y + self.top as f64);
            for row in low as usize..=high as usize {
                let covered = high.min(row as f64 + 1.0) - low.max(row as f64);
                self.canvas.blend([LEFT + at, row], color, 0.85 * covered as f32);
            }
        }
        self
    }
}

/// Holds zero and all the values, with a little room.
fn around(values: impl Iterator<Item = f64>) -> [f64; 2] {
    range(values.chain([0.0, 0.001])).map(|end| 1.05 * end)
}

pub(super) fn draw(profile: &str, rows: &[Row], spectrum: &Spectrum) -> Canvas {
    let mut canvas = Canvas::new(SIZE, PAPER);
    let [start, end] = range(rows.iter().map(|row| row.time));
    let times = [start, if end - start < 1e-3 { start + 1e-3 } else { end }];
    let over_time =
        |value: fn(&Row) -> f32| rows.iter().map(move |row| [row.time, value(row).into()]);

    Chart::new(&mut canvas, [60, 220], times, "s", [0.0, 1.0])
        .title(&[(&format!("{}:", shortened(profile)), INK), ("strength, gusts included", GREEN)])
        .line(over_time(|row| row.strength), GREEN);
    let meters = around(rows.iter().flat_map(|row| row.tip.map(f64::from)));
    Chart::new(&mut canvas, [390, 360], times, "s", meters)
        .title(&[
            ("The top of a 10 m stem, in meters:", INK),
            ("along X", BLUE),
            ("along Z", ORANGE),
        ])
        .line(over_time(|row| row.tip[1]), ORANGE)
        .line(over_time(|row| row.tip[0]), BLUE);

    let highest = spectrum.peak().map_or(HIGHEST_HERTZ, |peak| 3.0 * peak);
    let shown = || spectrum.points.iter().copied().filter(|point| point[0] <= highest);
    let peak = spectrum
        .peak()
        .map_or("it shows no sway".to_owned(), |hertz| format!("it sways at {hertz:.2} Hz"));
    let amplitudes = around(shown().map(|point| point[1]));
    Chart::new(&mut canvas, [860, 220], [0.0, highest], "Hz", amplitudes)
        .title(&[("Its spectrum, in meters:", INK), (&peak, BLUE)])
        .line(shown(), BLUE);
    canvas
}
