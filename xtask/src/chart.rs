//! Draws the first table of the performance page, so that its figures are written down only once.

use std::path::Path;

use crate::ROOT;

const PAGE: &str = "docs/reference/performance.md";
const CHART: &str = "docs/pictures/performance.svg";
/// In pixels: where a figure that just meets its target ends, and how far each doubling takes it.
const TARGET_X: f64 = 640.0;
const DOUBLING: f64 = 70.0;
const ROW: usize = 24;

struct Figure<'a> {
    name: &'a str,
    measured: &'a str,
    /// How many times better than its target it is.
    lead: f64,
}

fn figure(row: &str) -> Option<Figure<'_>> {
    let ["", name, measured, target, ..] = Vec::from_iter(row.split('|').map(str::trim))[..] else {
        return None;
    };
    let number = |cell: &str| cell.split([' ', '×']).next()?.parse::<f64>().ok();
    let ratio = number(measured)? / number(target)?;
    let lead = if target.ends_with("or more") { ratio } else { 1.0 / ratio };
    Some(Figure { name, measured, lead })
}

fn label(x: f64, y: usize, anchor: &str, text: &str) -> String {
    let text = text.replace('`', "").replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x='{x:.0}' y='{y}' text-anchor='{anchor}'>{text}</text>\n")
}

fn draw(page: &str) -> Result<String, String> {
    let is_row = |line: &&str| line.starts_with('|');
    let rows = page.lines().skip_while(|line| !is_row(line)).take_while(is_row).skip(2);
    let figures = rows
        .map(|row| figure(row).ok_or(format!("{PAGE}: no figure and target in {row}")))
        .collect::<Result<Vec<_>, _>>()?;
    let bottom = ROW * (figures.len() + 1) + 8;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 920 {}' font-family='sans-serif' \
         font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n",
        bottom + 8
    );
    let marks = ["8× worse", "4×", "2×", "Target", "2×", "4×", "8× better"];
    for (doublings, mark) in (-3..).zip(marks) {
        let x = TARGET_X + DOUBLING * f64::from(doublings);
        let color = if doublings == 0 { "#000" } else { "#ddd" };
        svg += &format!("<path d='M{x} {ROW}V{bottom}' stroke='{color}'/>\n");
        svg += &label(x, 18, "middle", mark);
    }
    for (Figure { name, measured, lead }, y) in figures.iter().zip((2 * ROW..).step_by(ROW)) {
        let length = DOUBLING * lead.log2().clamp(-3.0, 3.0);
        let (color, gap, anchor) =
            if *lead >= 1.0 { ("#2b7bba", 6.0, "start") } else { ("#d95f02", -6.0, "end") };
        svg += &label(8.0, y, "start", name);
        svg += &format!(
            "<path d='M{TARGET_X} {}h{length:.0}' stroke='{color}' stroke-width='14'/>\n",
            y - 5
        );
        svg += &label(TARGET_X + length + gap, y, anchor, measured);
    }
    Ok(svg + "</svg>\n")
}

/// Fails if the chart is not the table's, unless it `redraws` it.
pub(crate) fn check(redraws: bool) -> Result<(), String> {
    let path = |name| Path::new(ROOT).join(name);
    let read =
        |name| std::fs::read_to_string(path(name)).map_err(|error| format!("{name}: {error}"));
    let svg = draw(&read(PAGE)?)?;
    if redraws {
        return std::fs::write(path(CHART), svg).map_err(|error| format!("{CHART}: {error}"));
    }
    match read(CHART)?.lines().eq(svg.lines()) {
        true => Ok(()),
        false => Err(format!("{CHART} is out of date: run cargo xtask chart")),
    }
}
