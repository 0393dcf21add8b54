//! Result codes, and the failure that carries a code and its message back to the border.

use sward::Error;

/// Whether a call succeeded. A call that fails changes nothing and writes no output, and
/// `sward_last_error` has its message. Later versions may add codes, so treat any code that you do
/// not know as a failure.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub enum SwardResult {
    /// The call succeeded.
    Ok = 0,
    /// A required pointer is null. The message names the parameter.
    ErrorNull = 1,
    /// A struct's size or an array's length is wrong. Check that you initialized the definition
    /// with its `_def_init` function, and that the array has the length that the call requires.
    ErrorSize = 2,
    /// A value is a NaN or out of range, or a save or a delta is damaged. The message says what to
    /// fix.
    ErrorInvalid = 3,
    /// An id or a key refers to nothing, or to something that has been removed. Stop using it.
    ErrorStaleId = 4,
    /// No layer, placed group, mesh or mask has that name. Check the spelling, or add it first.
    ErrorUnknownName = 5,
    /// The call needs ground that is not loaded. Load it with `sward_world_load_heights` and try
    /// again.
    ErrorMissingGround = 6,
    /// The answer depends on a chunk that is not in memory. List fewer layers, or call
    /// `sward_world_request_region` and `sward_world_settle_region` for that area and try again.
    ErrorNotResident = 7,
    /// A delta was skipped or repeated, or comes from another run of the server. Ignore a repeat.
    /// Otherwise, load a new save from the server.
    ErrorDeltaOutOfOrder = 8,
    /// A file cannot be read or written, or has errors. The message names the file and the problem.
    ErrorFile = 9,
    /// The world has no wind. Give its world file a `[wind]` section, and leave
    /// `SwardWorldDef.wind` on.
    ErrorNoWind = 10,
    /// The library is older than the header that the program was built with. Ship a newer library.
    ErrorVersion = 11,
    /// The operating system could not start a worker thread. Lower `SwardWorldDef.threads`.
    ErrorSystem = 12,
    /// Sward hit a bug of its own. Please report the message. If the call was one that can change a
    /// world, all later calls on that world fail too, and you can only destroy it.
    ErrorInternal = 13,
}

/// A failed call's code, and its message for `sward_last_error`.
pub(crate) struct Failure(pub(crate) SwardResult, pub(crate) String);

pub(crate) fn unknown_mesh(name: &str) -> Failure {
    Failure(SwardResult::ErrorUnknownName, format!("no mesh is named {name:?}"))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::StaleId => SwardResult::ErrorStaleId,
            Error::MissingGround => SwardResult::ErrorMissingGround,
            Error::UnknownLayer(_) | Error::UnknownMesh(_) | Error::UnknownMask(_) => {
                SwardResult::ErrorUnknownName
            }
            Error::NotResident => SwardResult::ErrorNotResident,
            Error::DeltaOutOfOrder { .. } => SwardResult::ErrorDeltaOutOfOrder,
            Error::Thread(_) => SwardResult::ErrorSystem,
            _ => SwardResult::ErrorInvalid,
        };
        Self(code, error.to_string())
    }
}

impl From<sward_io::Error> for Failure {
    fn from(error: sward_io::Error) -> Self {
        Self(SwardResult::ErrorFile, error.to_string())
    }
}

/// What the body of a call returns.
pub(crate) type Outcome<T = ()> = Result<T, Failure>;

pub(crate) fn invalid(cause: impl ToString) -> Failure {
    Failure(SwardResult::ErrorInvalid, cause.to_string())
}

/// The failure for a struct or an array that does not have the size that the call needs.
pub(crate) fn wrong_size(cause: String) -> Failure {
    Failure(SwardResult::ErrorSize, cause)
}
