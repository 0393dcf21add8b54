//! Instances as CSV.

use sward::Batch;

/// The first line of an instances CSV.
pub const CSV_HEADER: &str = "layer,id,mesh,x,y,z,qx,qy,qz,qw,scale\n";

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

fn field(name: &str) -> String {
    let plain = !name.contains([',', ';', '"']) && name.trim() == name;
    if plain { name.to_owned() } else { format!("\"{}\"", name.replace('"', "\"\"")) }
}

/// Appends a row for each instance of one chunk's batches, in the order of their cells: by the
/// first coordinate, then the second.
///
/// Each number is the shortest that reads back exactly: the position as 64-bit floats, the others
/// as 32-bit ones.
pub fn append_csv_rows<'a>(chunk: impl IntoIterator<Item = Batch<'a>>, text: &mut Vec<u8>) {
    let mut names = Vec::new();
    let mut rows = Vec::new();
    for batch in chunk {
        rows.extend(batch.placements().map(|placement| (placement, names.len())));
        names.push((field(&batch.layer().name) + ",", format!(",{}", field(&batch.mesh().name))));
    }
    rows.sort_by_key(|(placement, _)| placement.cell());

    let (mut integer, mut float) = (itoa::Buffer::new(), ryu::Buffer::new());
    for (placement, batch) in rows {
        let (layer, mesh) = &names[batch];
        for part in [layer, integer.format(placement.id), mesh] {
            text.extend_from_slice(part.as_bytes());
        }
        let mut number = |digits: &str| {
            text.push(b',');
            text.extend_from_slice(digits.strip_suffix(".0").unwrap_or(digits).as_bytes());
        };
        for meters in placement.position {
            number(float.format(meters));
        }
        for value in placement.rotation.into_iter().chain([placement.scale]) {
            number(float.format(value));
        }
        text.push(b'\n');
    }
}
