//! What Sward says when it refuses something.

use std::fmt;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// Values that Sward does not accept: all of them, not only the first.
    Invalid(Vec<Problem>),
    /// An id or a key that names nothing, or something that has been removed.
    StaleId,
    /// The call needs ground that is not loaded.
    MissingGround,
    /// No layer has this key.
    UnknownLayer(String),
    /// No mesh with a wind profile has this name.
    UnknownMesh(String),
    /// No mask has this name.
    UnknownMask(String),
    /// The answer depends on a chunk that is not resident. Request a region there, and settle it.
    NotResident,
    /// A delta is not the next: a lower number is a repeat, a higher one follows a gap, and the same
    /// one is of another run. After a gap, load a new save.
    DeltaOutOfOrder {
        /// The number of the next.
        expected: u64,
        /// This one's.
        found: u64,
    },
    /// The system would not start a worker thread, for this reason.
    Thread(String),
}

/// One thing that is wrong or suspect.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// Whether it stops Sward from going on.
    pub severity: Severity,
    /// The field at fault, such as `layers[2].spacing`.
    pub path: String,
    /// The cause, complete without the path.
    pub message: String,
}

/// How much a [`Problem`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// Refused.
    Error,
    /// Accepted, but probably not what was meant.
    Warning,
}

impl Error {
    /// Puts its problems inside something larger: `items[2]`, which messages call `item 2`.
    pub(crate) fn about(mut self, path: impl fmt::Display, subject: impl fmt::Display) -> Self {
        if let Self::Invalid(problems) = &mut self {
            for problem in problems {
                problem.path = format!("{path}.{}", problem.path);
                problem.message = format!("{subject}: {}", problem.message);
            }
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(problems) => {
                let lines: Vec<_> = problems.iter().map(Problem::to_string).collect();
                f.write_str(&lines.join("\n"))
            }
            Self::StaleId => {
                f.write_str("this id or key names nothing, or something that has been removed")
            }
            Self::MissingGround => f.write_str("the ground there is not loaded"),
            Self::UnknownLayer(key) => write!(f, "no layer has the key {key:?}"),
            Self::UnknownMesh(name) => write!(f, "no mesh with a wind profile is named {name:?}"),
            Self::UnknownMask(name) => write!(f, "no mask is named {name:?}"),
            Self::NotResident => f.write_str("the answer depends on a chunk that is not resident"),
            Self::DeltaOutOfOrder { expected, found } if found == expected => {
                write!(f, "delta {found} follows other deltas than this world has had")
            }
            Self::DeltaOutOfOrder { expected, found } => {
                write!(f, "this is delta {found}, but the next is {expected}")
            }
            Self::Thread(cause) => write!(f, "cannot start a worker thread: {cause}"),
        }
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
