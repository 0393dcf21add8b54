//! Divides a scene into squares, each with its own origin. An engine can then cull it, and 32-bit
//! positions stay precise.

/// The widest square, in meters. Measured from its middle, a 32-bit position is exact to 0.5 mm.
const WIDEST: f64 = 16_384.0;
/// A square is split into four while it has more triangles than this,
const MOST_TRIANGLES: u64 = 500_000;
/// and is wider than this.
const NARROWEST: f64 = 8.0;

/// The middle of the widest square that a point is in.
pub(super) fn origin_near([x, _, z]: [f64; 3]) -> [f64; 3] {
    [x, 0.0, z].map(|meters| (meters / WIDEST).round() * WIDEST + 0.0)
}

/// Sorts things into squares, and gives each square's middle with its things. `measure` gives a
/// thing's position and its triangles.
pub(super) fn into_squares<T>(
    all: impl IntoIterator<Item = T>,
    measure: impl Fn(&T) -> ([f64; 3], u64),
) -> Vec<([f64; 3], Vec<T>)> {
    let mut widest = std::collections::BTreeMap::<_, Vec<T>>::new();
    for one in all {
        widest
            .entry(origin_near(measure(&one).0).map(|meters| meters as i64))
            .or_default()
            .push(one);
    }
    let roots =
        widest.into_iter().rev().map(|(at, all)| (at.map(|meters| meters as f64), WIDEST, all));
    let (mut open, mut squares) = (Vec::from_iter(roots), Vec::new());
    while let Some((middle @ [x, _, z], width, all)) = open.pop() {
        let triangles: u64 = all.iter().map(|one| measure(one).1).sum();
        if triangles <= MOST_TRIANGLES || width <= NARROWEST || all.len() == 1 {
            squares.push((middle, all));
            continue;
        }
        let mut quarters: [Vec<T>; 4] = Default::default();
        for one in all {
            let [own_x, _, own_z] = measure(&one).0;
            quarters[usize::from(own_x >= x) + 2 * usize::from(own_z >= z)].push(one);
        }
        for (index, all) in
            quarters.into_iter().enumerate().rev().filter(|(_, all)| !all.is_empty())
        {
            let [right, down] =
                [index % 2, index / 2].map(|side| (side as f64 - 0.5) * width / 2.0);
            open.push(([x + right, 0.0, z + down], width / 2.0, all));
        }
    }
    squares
}
