//! Which names can be written to a CSV safely.

/// Refuses a layer's or a mesh's name that a spreadsheet would run as a formula. No quoting
/// prevents that without changing the name.
pub fn check_csv_name(name: &str) -> Result<(), String> {
    match name.trim_start().chars().next() {
        Some(first @ ('=' | '+' | '-' | '@')) => Err(format!(
            "the name {name:?} starts with `{first}`, so a spreadsheet would take it for a formula; \
             rename it to write a CSV"
        )),
        _ => Ok(()),
    }
}
