//! Text to a TOML document, with one error for each line that is not TOML.

use sward::Severity;
use toml::de::DeTable;

use super::table::Report;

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
        if cause.contains("escape") || cause.contains("unicode") {
            cause += "; in a path, write / for \\, or use single quotes";
        }
        report.add(offset, Severity::Error, format!("this is not valid TOML: {cause}"));
    }
    errors.is_empty().then(|| document.into_inner())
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
