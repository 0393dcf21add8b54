//! Wraps every exported function, so that a failure or a panic becomes a code and a message.

use std::cell::RefCell;
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::float_mode;
use super::result::{Failure, Outcome, SwardResult};
use super::text::c_text;

thread_local! {
    pub(crate) static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function in the default floating-point mode. It turns a failure or
/// a panic into a code, and stores the message.
pub(crate) fn call(work: impl FnOnce() -> Outcome) -> SwardResult {
    let outcome = float_mode::usual(|| catch_unwind(AssertUnwindSafe(work)));
    let outcome = outcome.unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Failure(SwardResult::ErrorInternal, format!("a fault in Sward: {cause}")))
    });
    let Err(Failure(code, message)) = outcome else { return SwardResult::Ok };
    // On a thread that is exiting, the thread-local may already be destroyed.
    _ = LAST_ERROR.try_with(|last| last.replace(c_text(&message)));
    code
}

/// Frees a handle's contents, without letting a panic unwind into C.
pub(crate) fn dispose<T>(owned: T) {
    call(|| {
        drop(owned);
        Ok(())
    });
}
