//! Names with wildcards: `*` for any text, and in a tile's name `{x}` and `{y}` for its numbers.

/// Whether a name fits a pattern in which `*` stands for any text.
pub(crate) fn fits(pattern: &str, name: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(head).and_then(|name| name.strip_suffix(tail));
    let after = |name: &'_ str, part: &str| name.find(part).map(|at| at + part.len());
    inner.is_some_and(|inner| {
        middle.split('*').try_fold(0, |at, part| Some(at + after(&inner[at..], part)?)).is_some()
    })
}

/// The numbers that stand for `{x}` and `{y}` in a name, over those found before. `None` if it does
/// not fit.
pub(crate) fn numbers(
    pattern: &str,
    name: &str,
    mut found: [Option<i32>; 2],
) -> Option<[Option<i32>; 2]> {
    let marks = ["{x}", "{y}"].into_iter().enumerate();
    let first = marks.filter_map(|(axis, mark)| Some((pattern.find(mark)?, axis))).min();
    let Some((at, axis)) = first else { return (pattern == name).then_some(found) };
    let name = name.strip_prefix(&pattern[..at])?;
    let rest =
        name.strip_prefix('-').unwrap_or(name).trim_start_matches(|c: char| c.is_ascii_digit());
    let number = name[..name.len() - rest.len()].parse().ok()?;
    let agrees = *found[axis].get_or_insert(number) == number;
    numbers(&pattern[at + 3..], rest, found).filter(|_| agrees)
}

#[test]
fn a_star_is_any_text_and_marks_are_whole_numbers() {
    let fitting = ["*", "Tree*", "*001", "T*e.*1", "Tree.001", "Tree.001*", "**e*"];
    let others = ["", "Tree", "tree*", "Tree.0*001", "*e*e*e*"];
    assert!(fitting.iter().all(|pattern| fits(pattern, "Tree.001")));
    assert!(!others.iter().any(|pattern| fits(pattern, "Tree.001")));
    let read = |name| numbers("h_y{y}-x{x}.png", name, [None; 2]);
    assert_eq!(read("h_y007-x-2.png"), Some([Some(-2), Some(7)]));
    assert_eq!(["h_y-x2.png", "h_y1-x2.png.bak", "h_y1-x99999999999.png"].map(read), [None; 3]);
}
