//! `sward shaders`.

use std::io::Write;

use serde_json::json;
use sward::shader::{self, Language};

use crate::args::{LanguageChoice, ShadersArgs};
use crate::outcome::{Failure, Report};
use crate::output::file;

pub(crate) fn run(ShadersArgs { lang, output }: &ShadersArgs) -> Result<Report, Failure> {
    let source = shader::source(match lang {
        LanguageChoice::Wgsl => Language::Wgsl,
        LanguageChoice::Hlsl => Language::Hlsl,
        LanguageChoice::Glsl => Language::Glsl,
        LanguageChoice::Msl => Language::Msl,
    });
    let Some(path) = output else {
        let json = json!({ "ok": true, "problems": [], "source": source });
        return Ok(Report { text: source, json });
    };
    file::write(path, &[], |file| file.write_all(source.as_bytes()))?;
    let json = json!({ "ok": true, "problems": [] });
    Ok(Report { text: format!("Wrote {}\n", path.display()), json })
}
