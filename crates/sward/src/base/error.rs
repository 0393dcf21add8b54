//! The errors and warnings that Sward reports.

use std::fmt;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// Some values are invalid. The list has every one of them, not only the first.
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
    /// A delta arrived out of order. A lower number than expected is a repeat, and a higher one means
    /// that some were missed: load a new save then. The expected number means that the delta follows
    /// a different history.
    DeltaOutOfOrder {
        /// The number that the next delta must have.
        expected: u64,
        /// The number of the delta that was given.
        found: u64,
    },
    /// The system would not start a worker thread, for this reason.
    Thread(String),
}

/// One invalid value, or one warning.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// Whether this is an error or only a warning.
    pub severity: Severity,
    /// What kind of problem it is. Code should decide by this, since messages may be reworded.
    pub kind: ProblemKind,
    /// The path of the field that has the problem, such as `layers[2].spacing`.
    pub path: String,
    /// What is wrong, in words for people. It can be shown without the path.
    pub message: String,
}

/// The kind of a [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProblemKind {
    /// The rules have no mesh, mask or layer with the name that a field gives.
    UnknownName(NameKind),
    /// A path that was given to [`Keyed`](crate::keys::Keyed) names no key.
    UnknownKey,
    /// A value that was given to [`Keyed::set`](crate::keys::Keyed::set) is not of its key's type.
    WrongType,
    /// A save's edits of the ground were made on different ground.
    GroundDiffers,
    /// A save's placed groups do not match this world's.
    PlacedDiffers,
    /// A save's wind or wind profiles do not match this world's.
    WindDiffers,
    /// Any other problem. A later release may give some of these a kind of their own.
    Other,
}

/// What a name in the rules refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NameKind {
    /// One of the rules' meshes.
    Mesh,
    /// One of the rules' masks.
    Mask,
    /// One of the rules' layers, by its name or its key.
    Layer,
    /// One of the rules' shared paths.
    Path,
    /// One of the rules' surfaces.
    Surface,
}

/// How serious a [`Problem`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// Sward refuses the input.
    Error,
    /// Sward accepts the input, but it is probably a mistake.
    Warning,
}

impl Error {
    /// Prefixes each problem with its owner: a path such as `items[2]`, and a subject such as `item 2`.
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
