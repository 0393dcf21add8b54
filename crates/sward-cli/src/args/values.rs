//! Reads the values of flags.

use std::path::PathBuf;
use std::time::Duration;

use sward::limits;
use sward_io::HeightmapFormat;

#[derive(Clone)]
pub(crate) struct Output {
    pub(crate) path: PathBuf,
    pub(crate) format: Format,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Csv,
    Png,
    Glb,
    Usda,
}

pub(super) const FORMATS: [(&str, Format); 4] =
    [("csv", Format::Csv), ("png", Format::Png), ("glb", Format::Glb), ("usda", Format::Usda)];

/// A path, and what its extension stands for.
pub(super) fn named<T: Copy>(text: &str, extensions: &[(&str, T)]) -> Result<(PathBuf, T), String> {
    let path = PathBuf::from(text);
    match extensions
        .iter()
        .find(|(known, _)| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known)))
    {
        Some(&(_, meaning)) => Ok((path, meaning)),
        None => {
            let all = Vec::from_iter(extensions.iter().map(|(known, _)| format!(".{known}")));
            Err(format!("the extension picks the output, and must be {}", all.join(" or ")))
        }
    }
}

pub(super) fn output(
    formats: &'static [(&str, Format)],
) -> impl Fn(&str) -> Result<Output, String> + Clone {
    |text| named(text, formats).map(|(path, format)| Output { path, format })
}

pub(super) fn heightmap(text: &str) -> Result<(PathBuf, HeightmapFormat), String> {
    HeightmapFormat::of(text)
        .map_or_else(|| named(text, HeightmapFormat::ALL), |format| Ok((text.into(), format)))
}

pub(super) fn budget(text: &str) -> Result<Duration, String> {
    sward_io::budget_from_millis(text.parse().unwrap_or(f64::NAN))
        .map_err(|cause| format!("it {cause}"))
}

pub(crate) fn within([low, high]: [f64; 2]) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| match text.trim().parse::<f64>() {
        Ok(number) if (low..=high).contains(&number) => Ok(number),
        _ => Err(format!("{text:?} is not a number from {low} to {high}")),
    }
}

pub(super) fn coordinates<const N: usize>(text: &str) -> Result<[f64; N], String> {
    list(text, within([-limits::COORDINATE, limits::COORDINATE]))
}

#[derive(Clone, Copy)]
pub(crate) enum Point {
    FromAbove([f64; 2]),
    InSpace([f64; 3]),
}

pub(super) fn point(text: &str) -> Result<Point, String> {
    match text.split(',').count() {
        2 => coordinates(text).map(Point::FromAbove),
        3 => coordinates(text).map(Point::InSpace),
        _ => Err("it takes 2 or 3 numbers, with commas between them".to_owned()),
    }
}

pub(super) fn list<T, const N: usize>(
    text: &str,
    each: impl Fn(&str) -> Result<T, String>,
) -> Result<[T; N], String> {
    let numbers = text.split(',').map(each).collect::<Result<Vec<_>, _>>()?;
    numbers.try_into().map_err(|_| format!("it takes {N} numbers, with commas between them"))
}

pub(super) fn region(text: &str) -> Result<[f64; 4], String> {
    match coordinates(text)? {
        rect @ [x0, z0, x1, z1] if x0 < x1 && z0 < z1 => Ok(rect),
        _ => Err("the lower corner comes first: it needs X0 < X1 and Z0 < Z1".to_owned()),
    }
}

/// In lower case, and without its dot.
pub(super) fn extension(text: &str) -> String {
    std::path::Path::new(text)
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}
