//! Generates the C# binding. The generated code relies on the hand-written files in `csharp/Sward`.

mod functions;
mod spelling;
mod types;

pub(crate) use functions::{imports, methods};
pub(crate) use types::types;
