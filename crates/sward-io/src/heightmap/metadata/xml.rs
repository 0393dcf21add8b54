//! Walks the elements of an XML text.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};

pub(super) struct Element<'a> {
    tag: BytesStart<'a>,
    /// The offset of what is inside it.
    start: usize,
}

impl Element<'_> {
    pub(super) fn is(&self, name: &str) -> bool {
        self.tag.local_name().as_ref().eq_ignore_ascii_case(name.as_bytes())
    }

    pub(super) fn attribute(&self, name: &str) -> Option<String> {
        let attribute = self.tag.try_get_attribute(name).ok()??;
        Some(String::from_utf8_lossy(&attribute.value).trim().to_owned())
    }
}

/// Calls `visit` for each element that has no elements in it, with the path to it and its text.
pub(super) fn for_each_leaf(
    text: &str,
    mut visit: impl FnMut(&[Element<'_>], &str) -> Result<(), String>,
) -> Result<(), String> {
    let (mut reader, mut path, mut is_leaf) =
        (quick_xml::Reader::from_str(text), Vec::new(), false);
    reader.config_mut().expand_empty_elements = true;
    loop {
        let end = reader.buffer_position() as usize;
        match reader.read_event().map_err(|error| format!("is not XML: {error}"))? {
            Event::Start(tag) => {
                path.push(Element { tag, start: reader.buffer_position() as usize });
                is_leaf = true;
            }
            Event::End(_) => {
                if let Some(leaf) = path.last().filter(|_| is_leaf) {
                    let inside = text.get(leaf.start..end).unwrap_or_default().trim();
                    let plain = quick_xml::escape::unescape(inside);
                    visit(&path, &plain.unwrap_or(Cow::Borrowed(inside)))?;
                }
                (_, is_leaf) = (path.pop(), false);
            }
            Event::Eof if path.is_empty() => return Ok(()),
            Event::Eof => return Err("is not XML: it ends inside an element".to_owned()),
            _ => {}
        }
    }
}
