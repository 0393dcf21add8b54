//! Values and paths as a world file spells them.

use std::path::{Component, Path, PathBuf};

use crate::files::windows::with_forward_slashes;

pub(crate) fn quoted(text: &str) -> String {
    // JSON's escapes are TOML's, which also forbids a bare DEL.
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f")
}

/// Spells a name as a key, in quotes only if it needs them.
pub(crate) fn key(name: &str) -> String {
    let is_bare = !name.is_empty()
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_bare { name.to_owned() } else { quoted(name) }
}

/// Spells a number with the fewest digits that read back exactly.
pub(crate) fn number(value: f64) -> String {
    let digits = format!("{:?}", value + 0.0).to_ascii_lowercase();
    digits.strip_suffix(".0").unwrap_or(&digits).to_owned()
}

pub(crate) fn numbers<const N: usize>(values: [f64; N]) -> String {
    format!("[{}]", values.map(number).join(", "))
}

/// A text that is compiled in, with the same line ends whether or not Git has converted them.
pub(crate) fn embedded(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// Makes a path absolute, and follows its symbolic links as far as it exists.
fn real(path: &Path) -> PathBuf {
    let whole = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
    let known = whole
        .ancestors()
        .find_map(|start| Some(start.canonicalize().ok()?.join(whole.strip_prefix(start).ok()?)));
    crate::files::storage::plain(&known.unwrap_or(whole))
}

/// Spells a path as a world file names it: relative to the world file's folder, with forward
/// slashes.
pub(crate) fn path_from(world: &Path, file: &Path) -> Result<String, String> {
    let folder_of = |path: &Path| real(path.parent().unwrap_or(Path::new("")));
    let (from, to) = (folder_of(world), folder_of(file).join(file.file_name().unwrap_or_default()));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    // With only a root or a drive in common, the two are unlikely to be moved together.
    let is_near = from.components().take(shared).any(|part| matches!(part, Component::Normal(_)));
    let path: PathBuf = if is_near { up.chain(to.components().skip(shared)).collect() } else { to };
    let text = path.to_str().filter(|text| cfg!(windows) || !text.contains('\\'));
    let text = text.ok_or("has a path that a world file cannot name; rename it")?;
    Ok(quoted(&with_forward_slashes(text)))
}
