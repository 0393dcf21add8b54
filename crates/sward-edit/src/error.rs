//! Why an edit or a save was refused.

use std::fmt;
use std::path::{Path, PathBuf};

/// Why a call was refused. A refused call changes neither the level nor its files.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The level's files do not load, or would not load after the edit.
    File(sward_io::Error),
    /// The core refuses a value, or knows no layer or mask of that name.
    Rules(sward::Error),
    /// The ground is an endless plain, which has no heightmap to sculpt. Call
    /// [`Level::bound_ground`](crate::Level::bound_ground) first.
    EndlessGround,
    /// The edit makes no sense for this level, for the reason given.
    Refused(String),
    /// A file cannot be written.
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
}

impl Error {
    pub(crate) fn refused(reason: impl fmt::Display) -> Self {
        Self::Refused(reason.to_string())
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(std::io::Error) -> Self {
        |cause| Self::Write { path: path.to_owned(), cause }
    }
}

/// Refuses a number that is not within an inclusive range.
pub(crate) fn check_within(name: &str, value: f64, [low, high]: [f64; 2]) -> Result<(), Error> {
    match (low..=high).contains(&value) {
        true => Ok(()),
        false => {
            Err(Error::Refused(format!("{name} is {value}, but must be from {low} to {high}")))
        }
    }
}

/// Refuses a point that is not in the world.
pub(crate) fn check_point(point: [f64; 2]) -> Result<(), Error> {
    let most = sward::limits::COORDINATE;
    point.into_iter().try_for_each(|meters| check_within("a coordinate", meters, [-most, most]))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(error) => error.fmt(f),
            Self::Rules(error) => error.fmt(f),
            Self::EndlessGround => {
                f.write_str("the ground is an endless plain; make it a heightmap to sculpt it")
            }
            Self::Refused(reason) => f.write_str(reason),
            Self::Write { path, cause } => write!(f, "cannot write {}: {cause}", path.display()),
        }
    }
}

impl std::error::Error for Error {}

impl From<sward_io::Error> for Error {
    fn from(error: sward_io::Error) -> Self {
        Self::File(error)
    }
}

impl From<sward::Error> for Error {
    fn from(error: sward::Error) -> Self {
        Self::Rules(error)
    }
}
