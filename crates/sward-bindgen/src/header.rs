//! Generates `sward.h` with `cbindgen`, and tidies its output.

use std::error::Error;
use std::path::Path;

use cbindgen::{Bindings, Builder, Config, DocumentationStyle, Language, RenameRule, SortKey};

use crate::sections;

pub(crate) const TEXT: &str = "const char *";

pub(crate) fn parse(source: &Path) -> Result<Bindings, cbindgen::Error> {
    let mut config = Config::default();
    (config.language, config.cpp_compat, config.usize_is_size_t) = (Language::C, true, true);
    config.header = Some(include_str!("../templates/opening.h").trim_end().to_owned());
    config.after_includes = Some(format!("\n{}", include_str!("../templates/macros.h").trim_end()));
    (config.include_guard, config.no_includes) = (Some("SWARD_H".to_owned()), true);
    config.sys_includes = ["stdbool.h", "stddef.h", "stdint.h"].map(str::to_owned).into();
    (config.documentation_style, config.sort_by) = (DocumentationStyle::C99, SortKey::None);
    (config.line_length, config.tab_width) = (100, 4);
    config.export.exclude.push("Text".to_owned());
    config.export.rename.insert("Text".to_owned(), TEXT.to_owned());
    config.enumeration.rename_variants = RenameRule::QualifiedScreamingSnakeCase;
    Builder::new().with_config(config).with_src(source.join("lib.rs")).generate()
}

pub(crate) fn text(bindings: &Bindings, source: &Path) -> Result<String, Box<dyn Error>> {
    let mut bytes = Vec::new();
    bindings.write(&mut bytes);
    let mut text = String::from_utf8(bytes)?
        .replace("const char * *", "const char **")
        .replace("const char * ", TEXT);
    text = with_short_values(&text)
        .replace("(struct Sward", "(Sward")
        .replace("  struct Sward", "  Sward")
        .replace(", struct Sward", ", Sward")
        .replace("const struct Sward", "const Sward");

    Ok(sections::arranged(&with_plain_enums(&text), &sections::of(&source.join("lib.rs"))?))
}

/// Shortens the enum values that `cbindgen` names, such as `SWARD_RESULT_OK` to `SWARD_OK`.
pub(crate) fn with_short_values(text: &str) -> String {
    text.replace("SWARD_RESULT_", "SWARD_")
        .replace("_KIND_", "_")
        .replace("SWARD_FOLLOW_MODE_", "SWARD_MODE_")
}

/// Replaces the preprocessor conditions that `cbindgen` puts around each enum with `SWARD_ENUM`.
fn with_plain_enums(text: &str) -> String {
    let (mut lines, mut plain) = (text.lines(), String::new());
    while let Some(line) = lines.next() {
        if let Some(name) = line.strip_prefix("enum ") {
            lines.find(|line| line.trim() == "{");
            plain += &format!("SWARD_ENUM({name}) {{\n");
        } else if line == "#ifndef __cplusplus" {
            lines.find(|&line| line == "#endif // __cplusplus");
        } else {
            plain += &format!("{line}\n");
        }
    }
    plain
}
