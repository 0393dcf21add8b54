//! Where a file's pixels lie on a map: by a transform, a world file or a MapInfo table.

/// From columns and rows to map coordinates, whose Y runs north.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct GeoTransform {
    /// The corner of the first pixel, or its center.
    pub(super) origin: [f64; 2],
    pub(super) is_centered: bool,
    /// The step of one column, and of one row.
    pub(super) along: [f64; 2],
    pub(super) down: [f64; 2],
}

#[derive(Clone, Copy, Default)]
pub(in crate::heightmap) struct Placement {
    /// The north-west sample.
    pub(in crate::heightmap) first: [f64; 2],
    pub(in crate::heightmap) cell: [f64; 2],
    pub(in crate::heightmap) is_bottom_up: bool,
    pub(in crate::heightmap) is_right_to_left: bool,
    /// Whether its rows run neither east nor west.
    pub(in crate::heightmap) is_turned: bool,
}

/// Tools write decimal commas where they are the custom.
pub(super) fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().replacen(',', ".", 1).parse();
    number.map_err(|_| format!("{:?} is not a number", String::from_iter(text.chars().take(40))))
}

impl GeoTransform {
    pub(super) fn placement(self, size: [u32; 2]) -> Result<Placement, String> {
        let Self { origin, along, down, .. } = self;
        let cell = [along, down].map(|[x, y]| (x * x + y * y).sqrt());
        if !cell.iter().all(|side| side.is_normal()) || !origin.iter().all(|at| at.is_finite()) {
            return Err(format!("has cells of {} by {}, at {origin:?}", cell[0], cell[1]));
        }
        let is_turned = along[1].abs() > 1e-9 * cell[0] || down[0].abs() > 1e-9 * cell[1];
        let is_right_to_left = !is_turned && along[0] < 0.0;
        // A turned map stays turned, but must not come out as its own mirror image.
        let is_bottom_up =
            if is_turned { along[0] * down[1] > along[1] * down[0] } else { down[1] > 0.0 };
        let half = if self.is_centered { 0.0 } else { 0.5 };
        let left = if is_right_to_left { f64::from(size[0] - 1) } else { 0.0 };
        let top = if is_bottom_up { f64::from(size[1] - 1) } else { 0.0 };
        let first = [0, 1]
            .map(|axis| origin[axis] + (half + left) * along[axis] + (half + top) * down[axis]);
        Ok(Placement { first, cell, is_bottom_up, is_right_to_left, is_turned })
    }

    /// ESRI's six numbers, as in a `.tfw`.
    pub(super) fn of_world_file(text: &str) -> Result<Self, String> {
        // The last is the end-of-file mark of DOS.
        let words = text.split(|letter: char| letter.is_whitespace() || letter == '\u{1a}');
        let numbers = words.filter(|word| !word.is_empty()).take(6).map(number);
        match numbers.collect::<Result<Vec<_>, _>>()?[..] {
            [a, d, b, e, x, y] => {
                Ok(Self { origin: [x, y], is_centered: true, along: [a, d], down: [b, e] })
            }
            _ => Err("has fewer than six numbers".to_owned()),
        }
    }

    /// By the control points of a MapInfo `.tab`, which are lines such as `(x,y) (column,row)`.
    pub(super) fn of_table(text: &str) -> Result<Self, String> {
        let point = |line: &str| {
            let parts = line.split(['(', ')', ',']).filter(|part| !part.trim().is_empty());
            let numbers = parts.take(4).map(number).collect::<Result<Vec<_>, _>>()?;
            <[f64; 4]>::try_from(numbers).map_err(|_| "has a point without four numbers".to_owned())
        };
        let lines = text.lines().filter(|line| line.trim_start().starts_with('('));
        let points = lines.take(256).map(point).collect::<Result<Vec<_>, _>>()?;
        let first = *points.first().ok_or("has no control points")?;
        let ways =
            Vec::from_iter(points.iter().map(|to| [0, 1, 2, 3].map(|at| to[at] - first[at])));
        let area = |[a, b]: &[[f64; 4]; 2]| a[2] * b[3] - a[3] * b[2];
        let pairs = ways.iter().flat_map(|&a| ways.iter().map(move |&b| [a, b]));
        let widest = pairs.max_by(|one, other| area(one).total_cmp(&area(other)));
        let pair @ [a, b] =
            widest.filter(|pair| area(pair) > 0.0).ok_or("has its control points on one line")?;
        let along = [0, 1].map(|axis| (a[axis] * b[3] - b[axis] * a[3]) / area(&pair));
        let down = [0, 1].map(|axis| (b[axis] * a[2] - a[axis] * b[2]) / area(&pair));
        let step = |way: &[f64; 4], axis: usize| way[2] * along[axis] + way[3] * down[axis];
        let fits = |way: &[f64; 4], axis: usize| {
            (step(way, axis) - way[axis]).abs() <= 0.25 * (along[axis].abs() + down[axis].abs())
        };
        if !ways.iter().all(|way| fits(way, 0) && fits(way, 1)) {
            return Err("has control points that fit no even grid".to_owned());
        }
        let origin = [0, 1].map(|axis| first[axis] - step(&first, axis));
        Ok(Self { origin, is_centered: false, along, down })
    }
}
