//! The border with C: result codes, argument checks, outputs and panics. It knows no handle.

#[macro_use]
mod arguments;
mod border;
mod float_mode;
mod outputs;
mod result;
mod sized;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use self::{arguments::*, border::*, outputs::*, result::*, sized::*, text::*};
