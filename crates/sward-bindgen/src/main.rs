//! Generates the C header, the C++ wrapper and the C# binding from the source of `sward-c`.
//!
//! With `--check` it writes nothing, and fails if one of those files is out of date.

mod api;
mod cpp;
mod csharp;
mod header;
mod sections;

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = &Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let source = &root.join("crates/sward-c/src");
    let bindings = header::parse(source)?;
    let api = api::Api::of(&bindings);
    for (name, text) in [
        ("crates/sward-c/include/sward.h", header::text(&bindings, source)?),
        ("crates/sward-c/include/sward.hpp", cpp::text(&api)),
        ("csharp/Sward/Generated/Native.cs", csharp::imports(&api)),
        ("csharp/Sward/Generated/Types.cs", csharp::types(&api)),
        ("csharp/Sward/Generated/Methods.cs", csharp::methods(&api)),
    ] {
        // Git may have converted the templates' line ends.
        let (path, text) = (root.join(name), text.replace('\r', ""));
        if std::env::args().all(|arg| arg != "--check") {
            std::fs::write(path, text)?;
        } else if std::fs::read_to_string(path)?.replace('\r', "") != text {
            return Err(format!("{name} is out of date; run `cargo xtask bindings`").into());
        }
    }
    Ok(())
}

/// Joins lines with a prefix before each one, such as the `//` of a comment.
fn prefixed(prefix: &str, lines: &[String]) -> String {
    lines.iter().map(|line| format!("{prefix}{line}\n")).collect()
}
