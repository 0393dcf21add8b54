//! What every call goes through: failures and panics become a code and a message.

use std::cell::RefCell;
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};

use sward::Error;

use crate::arguments::{c_text, present};
use crate::float_mode;
use crate::library::SwardResult;
use crate::lifetime::SwardWorld;

thread_local! {
    pub(crate) static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub(crate) struct Failure(pub(crate) SwardResult, pub(crate) String);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

pub(crate) fn invalid(cause: impl ToString) -> Failure {
    Failure(SwardResult::ErrorInvalid, cause.to_string())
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

pub(crate) fn call(work: impl FnOnce() -> Outcome) -> SwardResult {
    let outcome = float_mode::usual(|| catch_unwind(AssertUnwindSafe(work)));
    let outcome = outcome.unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Failure(SwardResult::ErrorInternal, format!("a fault in Sward: {cause}")))
    });
    let Err(Failure(code, message)) = outcome else { return SwardResult::Ok };
    // A thread that is ending may have lost its locals already.
    _ = LAST_ERROR.try_with(|last| last.replace(c_text(&message)));
    code
}

fn check_whole(world: &SwardWorld) -> Outcome {
    match world.is_broken {
        true => Err(Failure(
            SwardResult::ErrorInternal,
            "this world met a fault in an earlier call, and can only be destroyed".to_owned(),
        )),
        false => Ok(()),
    }
}

pub(crate) fn read(
    world: Option<&SwardWorld>,
    work: impl FnOnce(&SwardWorld) -> Outcome,
) -> SwardResult {
    call(|| {
        let world = present(world, "world")?;
        check_whole(world).and_then(|()| work(world))
    })
}

pub(crate) fn change(
    world: Option<&mut SwardWorld>,
    work: impl FnOnce(&mut SwardWorld) -> Outcome,
) -> SwardResult {
    call(|| {
        let world = present(world, "world")?;
        check_whole(world)?;
        // A panic leaves this set.
        world.is_broken = true;
        let outcome = work(world);
        world.is_broken = false;
        outcome
    })
}

pub(crate) fn dispose<T>(owned: T) {
    call(|| {
        drop(owned);
        Ok(())
    });
}
