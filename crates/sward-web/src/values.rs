//! Values and errors on their way to JavaScript, and back.

use js_sys::{Array, Object, Reflect};
use sward::{Layers, Problem, Severity, Solid};
use sward_io::Diagnostic;
use wasm_bindgen::prelude::*;

/// Makes a JavaScript object from its fields.
macro_rules! object {
    ($($key:ident: $value:expr),* $(,)?) => {
        $crate::values::object_of(&[$((stringify!($key), wasm_bindgen::JsValue::from($value))),*])
    };
}
pub(crate) use object;

pub(crate) fn object_of(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    fields.iter().for_each(|(key, value)| _ = Reflect::set(&object, &(*key).into(), value));
    object.into()
}

pub(crate) fn list(all: impl IntoIterator<Item = impl Into<JsValue>>) -> JsValue {
    Array::from_iter(all.into_iter().map(Into::into)).into()
}

/// It becomes an `Error` named `SwardError`, with its `problems`.
pub struct Fault {
    message: String,
    problems: JsValue,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Fault>;

pub(crate) fn diagnostics(all: &[Diagnostic]) -> JsValue {
    list(all.iter().map(|own| {
        object! {
            message: &own.message,
            isWarning: own.severity == Severity::Warning,
            file: &*own.file.to_string_lossy(),
            line: own.place.map(|(line, _)| line),
            column: own.place.map(|(_, column)| column),
        }
    }))
}

pub(crate) fn problems(all: &[Problem]) -> JsValue {
    list(all.iter().map(|own| {
        object! { message: &own.message, isWarning: own.severity == Severity::Warning, key: &own.path }
    }))
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self { problems: list([object! { message: &message, isWarning: false }]), message }
    }
}

impl From<&str> for Fault {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl From<sward::Error> for Fault {
    fn from(error: sward::Error) -> Self {
        match &error {
            sward::Error::Invalid(all) => {
                Self { message: error.to_string(), problems: problems(all) }
            }
            _ => error.to_string().into(),
        }
    }
}

impl From<sward_io::Error> for Fault {
    fn from(error: sward_io::Error) -> Self {
        Self { message: error.to_string(), problems: diagnostics(&error.diagnostics) }
    }
}

#[cfg(feature = "files")]
impl From<sward_edit::Error> for Fault {
    fn from(error: sward_edit::Error) -> Self {
        match error {
            sward_edit::Error::File(error) => error.into(),
            sward_edit::Error::Rules(error) => error.into(),
            error => error.to_string().into(),
        }
    }
}

impl From<Fault> for JsValue {
    fn from(fault: Fault) -> Self {
        let error = js_sys::Error::new(&fault.message);
        error.set_name("SwardError");
        _ = Reflect::set(&error, &"problems".into(), &fault.problems);
        error.into()
    }
}

/// Reads a point, a rectangle or a rotation.
pub(crate) fn numbers<const N: usize>(name: &str, value: &JsValue) -> Result<[f64; N]> {
    let all = value.is_object().then(|| Array::from(value)).filter(|all| all.length() == N as u32);
    let all = all.and_then(|all| all.iter().map(|one| one.as_f64()).collect::<Option<Vec<_>>>());
    all.and_then(|all| all.try_into().ok())
        .ok_or_else(|| format!("`{name}` must be an array of {N} numbers").into())
}

/// A count or an index. JavaScript would wrap a wrong one around.
pub(crate) fn whole<T: TryFrom<i64>>(name: &str, value: f64) -> Result<T> {
    let exact = (value.fract() == 0.0).then(|| T::try_from(value as i64).ok()).flatten();
    exact
        .ok_or_else(|| format!("`{name}` is {value}, which is no whole number in its range").into())
}

/// Reads `"all"`, `"colliding"` or a list of names.
pub(crate) fn layers(value: &JsValue) -> Result<Layers> {
    let names = value.dyn_ref::<Array>().map(|all| all.iter().map(|one| one.as_string()).collect());
    match (value.as_string().as_deref(), names) {
        (Some("all"), _) => Ok(Layers::All),
        (Some("colliding"), _) => Ok(Layers::Colliding),
        (_, Some(Some(names))) => Ok(Layers::Only(names)),
        _ => Err("`layers` must be 'all', 'colliding' or an array of names".into()),
    }
}

pub(crate) fn solid(solid: &Solid) -> JsValue {
    match *solid {
        Solid::Capsule { ends, radius } => {
            object! { kind: "capsule", ends: list(ends.map(list)), radius: radius }
        }
        Solid::Box { center, half_size, rotation } => object! {
            kind: "box",
            center: list(center),
            halfSize: list(half_size),
            rotation: list(rotation),
        },
        _ => JsValue::UNDEFINED,
    }
}
