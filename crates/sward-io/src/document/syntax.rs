//! Text to a TOML document, with one error for each line that is not TOML.

use toml::de::DeTable;

use super::Report;
use crate::DiagnosticKind;

pub(super) fn parse<'a>(text: &'a str, report: &Report) -> Option<DeTable<'a>> {
    let (document, errors) = DeTable::parse_recoverable(text);
    let mut errors: Vec<_> =
        errors.iter().map(|e| (e.span().map_or(0, |span| span.start), e.message())).collect();
    errors.sort_by_key(|&(offset, _)| offset);
    // One slip can confuse the parser for the rest of its line.
    errors
        .dedup_by(|later, first| text.get(first.0..later.0).is_some_and(|gap| !gap.contains('\n')));
    for &(offset, cause) in &errors {
        let rest_of_line = text.get(offset..).and_then(|rest| rest.lines().next());
        let mut cause = rest_of_line.and_then(look_alike).unwrap_or_else(|| cause.to_owned());
        if is_in_an_escape(text, offset) {
            cause += "; in a path, write / for \\, or use single quotes";
        }
        report.error(offset, DiagnosticKind::Syntax, format!("this is not valid TOML: {cause}"));
    }
    errors.is_empty().then(|| document.into_inner())
}

/// Whether an offset is just after a backslash in double quotes, as in a Windows path.
fn is_in_an_escape(text: &str, offset: usize) -> bool {
    let before = &text[..text.ceil_char_boundary(offset + 1)];
    let line = before.trim_end_matches(['\r', '\n']).rsplit('\n').next().unwrap_or_default();
    // The longest escape is a `U` and eight digits.
    line.rsplit_once('\\')
        .is_some_and(|(start, rest)| start.contains('"') && rest.chars().count() <= 9)
}

/// Names a character that text copied from a page or a word processor has, and that the eye takes
/// for another.
fn look_alike(text: &str) -> Option<String> {
    let outside_text = text.chars().take_while(|letter| !matches!(letter, '"' | '\'' | '#'));
    outside_text.filter(|letter| !letter.is_ascii()).find_map(|letter| {
        let plain = match letter {
            '\u{2018}'..='\u{201f}' => "a straight quote",
            '\u{2010}'..='\u{2015}' | '\u{2212}' => "a plain hyphen",
            '\u{200b}' | '\u{feff}' => "nothing",
            _ if letter.is_whitespace() => "a plain space",
            _ => return None,
        };
        Some(format!("replace the character U+{:04X} with {plain}", u32::from(letter)))
    })
}
