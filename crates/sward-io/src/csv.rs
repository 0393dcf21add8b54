//! Instances as CSV.

use sward::{Batch, Transform};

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
        names.push([&batch.layer().name, &batch.mesh().name].map(|name| field(name)));
    }
    rows.sort_by_key(|(placement, _)| placement.cell());
    for (placement, batch) in rows {
        append_row(&names[batch], &placement.into(), text);
    }
}

/// Appends a row for each instance of a placed group, in the order given. The `scale` column has
/// one number, so a scale that is not the same along every axis is refused.
pub fn append_placed_csv_rows(
    name: &str,
    mesh: &str,
    transforms: &[Transform],
    text: &mut Vec<u8>,
) -> Result<(), String> {
    if let Some(Transform { id, .. }) = transforms.iter().find(|t| t.scale != [t.scale[0]; 3]) {
        return Err(format!(
            "instance {id} of {name:?} has a scale for each axis, and a CSV has one"
        ));
    }
    let names = [name, mesh].map(field);
    transforms.iter().for_each(|transform| append_row(&names, transform, text));
    Ok(())
}

fn append_row([layer, mesh]: &[String; 2], transform: &Transform, text: &mut Vec<u8>) {
    let (mut integer, mut float) = (itoa::Buffer::new(), ryu::Buffer::new());
    text.extend_from_slice(layer.as_bytes());
    let mut cell = |cell: &str| {
        text.push(b',');
        text.extend_from_slice(cell.as_bytes());
    };
    cell(integer.format(transform.id));
    cell(mesh);
    let mut number = |digits: &str| cell(digits.strip_suffix(".0").unwrap_or(digits));
    // Adding zero turns -0 into 0.
    for meters in transform.position {
        number(float.format(meters + 0.0));
    }
    for value in transform.rotation.into_iter().chain([transform.scale[0]]) {
        number(float.format(value + 0.0));
    }
    text.push(b'\n');
}
