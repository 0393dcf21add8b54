//! Each class's page in the editor's help, from `help.txt` and from the help of its keys.

use std::fmt::Write;

use godot::sys;
use quick_xml::escape::escape;

use crate::keys::Class;

/// Godot's markup, from plain text with `code` in backticks.
fn markup(text: &str) -> String {
    let plain = text.trim().replace('[', "\0").replace(']', "[rb]").replace('\0', "[lb]");
    let parts = plain.split('`').enumerate().map(|(index, part)| match index % 2 {
        0 => part.to_owned(),
        _ => format!("[code]{}[/code]", part.replace("[lb]", "[").replace("[rb]", "]")),
    });
    escape(String::from_iter(parts)).into_owned()
}

fn page(class: &Class) -> Option<String> {
    let (all, start) = (include_str!("help.txt").replace('\r', ""), format!("# {}\n", class.id));
    let own = all.split_once(&start)?.1.split("\n# ").next()?;
    let mut sections = own
        .split("\n## ")
        .map(|section| section.replace("\n\n", "\0").replace('\n', " ").replace('\0', "\n"));
    let opening = sections.next()?;
    let (brief, description) = opening.split_once('\n')?;
    let mut xml =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?><class name=\"{}\">", class.id);
    write!(
        xml,
        "<brief_description>{}</brief_description><description>{}</description>",
        markup(brief),
        markup(description)
    )
    .ok()?;
    let sections = Vec::from_iter(sections);
    for kind in ["method", "signal"] {
        write!(xml, "<{kind}s>").ok()?;
        for (name, text) in
            sections.iter().filter_map(|section| section.strip_prefix(kind)?.trim().split_once(' '))
        {
            write!(
                xml,
                "<{kind} name=\"{name}\"><description>{}</description></{kind}>",
                markup(text)
            )
            .ok()?;
        }
        write!(xml, "</{kind}s>").ok()?;
    }
    let members = class.keys.iter().map(|key| {
        let names = format!("name=\"{}\" type=\"Variant\" setter=\"\" getter=\"\"", key.name);
        format!("<member {names}>{}</member>", markup(&key.help))
    });
    Some(format!("{xml}<members>{}</members></class>", String::from_iter(members)))
}

#[allow(unsafe_code)]
pub(crate) fn register(class: &Class) {
    let Some(xml) = page(class) else { return };
    // SAFETY: the `godot` crate has no safe form of this call. It runs on the editor's main thread, with
    // the length of a UTF-8 text that Godot copies.
    unsafe {
        sys::interface_fn!(editor_help_load_xml_from_utf8_chars_and_len)(
            xml.as_ptr().cast(),
            xml.len() as i64,
        )
    }
}
