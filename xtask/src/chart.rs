//! Draws a bar chart of the first table of the performance page, which compares Sward with its
//! peers. The figures are written down only in that table.

use crate::files::{at, text_at, write};

const PAGE: &str = "docs/reference/performance.md";
const CHART: &str = "docs/pictures/performance.svg";
/// The X at which the bars start, in pixels. It stands for the same speed as the peer.
const EQUAL_X: f64 = 400.0;
/// The scale is logarithmic: a bar gets this many pixels longer when its ratio doubles.
const DOUBLING: f64 = 46.0;
/// The scale ends at 2 to the power of this.
const DOUBLINGS: u32 = 10;
const ROW: usize = 28;

/// One row of the table.
struct Comparison<'a> {
    job: &'a str,
    peer: &'a str,
    /// How many times as fast as the peer Sward is.
    ratio: f64,
}

fn comparison(row: &str) -> Option<Comparison<'_>> {
    let ["", job, peer, ratio, ..] = Vec::from_iter(row.split('|').map(str::trim))[..] else {
        return None;
    };
    let ratio: f64 = ratio.strip_suffix('×')?.parse().ok()?;
    (0.0..=f64::from(DOUBLINGS)).contains(&ratio.log2()).then_some(Comparison { job, peer, ratio })
}

fn label(x: f64, y: usize, anchor: &str, text: &str) -> String {
    let text = text.replace('`', "").replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x='{x:.0}' y='{y}' text-anchor='{anchor}'>{text}</text>\n")
}

fn draw(page: &str) -> Result<String, String> {
    let is_row = |line: &&str| line.starts_with('|');
    let rows = page.lines().skip_while(|line| !is_row(line)).take_while(is_row).skip(2);
    let no_ratio = |row| format!("{PAGE}: no ratio from 1× to {}× in {row}", 1 << DOUBLINGS);
    let comparisons = rows
        .map(|row| comparison(row).ok_or_else(|| no_ratio(row)))
        .collect::<Result<Vec<_>, _>>()?;
    let bottom = ROW * (comparisons.len() + 1) + 12;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 920 {}' font-family='sans-serif' \
         font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n",
        bottom + 32
    );
    for doublings in 0..=DOUBLINGS {
        let x = EQUAL_X + DOUBLING * f64::from(doublings);
        svg += &format!("<path d='M{x} {ROW}V{bottom}' stroke='#ddd'/>\n");
        svg += &label(x, 20, "middle", &format!("{}×", 1 << doublings));
    }
    for (Comparison { job, peer, ratio }, y) in comparisons.iter().zip((2 * ROW..).step_by(ROW)) {
        let length = DOUBLING * ratio.log2();
        svg += &label(12.0, y, "start", job);
        svg += &label(EQUAL_X - 10.0, y, "end", peer);
        svg += &format!(
            "<path d='M{EQUAL_X} {}h{length:.0}' stroke='#3f7d3a' stroke-width='16'/>\n",
            y - 5
        );
        svg += &label(EQUAL_X + length + 6.0, y, "start", &format!("{ratio}×"));
    }
    let caption = "How many times as fast as the peer Sward is, on a logarithmic scale";
    svg += &label(EQUAL_X, bottom + 20, "start", caption);
    Ok(svg + "</svg>\n")
}

/// Fails if the stored chart does not match the table. With `redraws`, it writes the chart instead.
pub(crate) fn check(redraws: bool) -> Result<(), String> {
    let svg = draw(&text_at(PAGE)?)?;
    if redraws {
        return write(&at(CHART), svg);
    }
    match text_at(CHART)?.lines().eq(svg.lines()) {
        true => Ok(()),
        false => Err(format!("{CHART} is out of date: run cargo xtask chart")),
    }
}
