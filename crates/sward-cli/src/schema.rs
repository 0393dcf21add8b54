//! `sward schema`.

use std::io::Write;
use std::path::Path;

use serde_json::json;

use crate::outcome::{Failure, Report};
use crate::output;

pub(crate) fn run(output: Option<&Path>) -> Result<Report, Failure> {
    let schema = sward_io::world_schema();
    let Some(path) = output else {
        let json = serde_json::from_str(&schema).expect("it is JSON");
        return Ok(Report { text: schema, json });
    };
    output::file::write(path, &[], |file| file.write_all(schema.as_bytes()))?;
    let json = json!({ "ok": true, "problems": [] });
    Ok(Report { text: format!("Wrote {}\n", path.display()), json })
}
