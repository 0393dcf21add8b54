//! Result codes, and the failure that carries a code and its message back to the border.

use sward::Error;

/// How a call went. One that fails changes nothing and writes no result, and `sward_last_error`
/// says why. Later versions may add codes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub enum SwardResult {
    /// It succeeded.
    Ok = 0,
    /// A pointer is null.
    ErrorNull = 1,
    /// A struct's size or an array's length is wrong.
    ErrorSize = 2,
    /// A value is a NaN or out of its range, or bytes are damaged.
    ErrorInvalid = 3,
    /// An id or a key names nothing, or something that has been removed.
    ErrorStaleId = 4,
    /// No layer, group, mesh or mask has that name.
    ErrorUnknownName = 5,
    /// The call needs ground that is not loaded.
    ErrorMissingGround = 6,
    /// The answer depends on a chunk that is not resident. Request a region there, and settle it.
    ErrorNotResident = 7,
    /// A delta is not the next one. After a gap, load a new save.
    ErrorDeltaOutOfOrder = 8,
    /// A file cannot be read or written, or has errors.
    ErrorFile = 9,
    /// The world has no wind.
    ErrorNoWind = 10,
    /// The library is older than the header.
    ErrorVersion = 11,
    /// The system refused a thread.
    ErrorSystem = 12,
    /// A fault in Sward. If the call could change its world, that can now only be destroyed.
    ErrorInternal = 13,
}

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

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

pub(crate) fn invalid(cause: impl ToString) -> Failure {
    Failure(SwardResult::ErrorInvalid, cause.to_string())
}
