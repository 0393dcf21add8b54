//! Follows every relative link and picture, and every `#anchor`.

use std::collections::BTreeSet;
use std::path::Path;

use sward_manual::{Page, ROOT, pages};

/// The anchors that GitHub gives a page's headings. A repeated one gets `-1`, `-2` and so on.
fn anchors(page: &Page) -> BTreeSet<String> {
    let mut anchors = BTreeSet::new();
    for (_, line) in page.prose.iter().filter(|(_, line)| line.starts_with('#')) {
        let words = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        let plain = words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "");
        let mut candidates =
            [plain.clone()].into_iter().chain((1..).map(|n| format!("{plain}-{n}")));
        anchors.extend(candidates.find(|anchor| !anchors.contains(anchor)));
    }
    anchors
}

/// The targets of a line's links and pictures, in Markdown or HTML, outside its inline code.
fn targets(line: &str) -> Vec<String> {
    let text: String = line.split('`').step_by(2).collect();
    let between = |(opening, closing)| {
        text.split(opening).skip(1).filter_map(move |rest| Some(rest.split_once(closing)?.0))
    };
    [("](", ")"), ("src=\"", "\""), ("href=\"", "\"")]
        .into_iter()
        .flat_map(between)
        .map(str::to_owned)
        .collect()
}

fn resolves(page: &Page, target: &str) -> bool {
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
    Path::new(ROOT).join(&path).exists()
        && (anchor.is_empty() || anchors(&Page::read(&path)).contains(anchor))
}

fn broken_links(page: &Page) -> Vec<String> {
    let links = page
        .prose
        .iter()
        .flat_map(|(number, line)| targets(line).into_iter().map(move |target| (number, target)));
    let broken = links.filter(|(_, target)| !target.contains("://") && !resolves(page, target));
    broken.map(|(number, target)| format!("{}:{number}: {target}", page.path.display())).collect()
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let broken = Vec::from_iter(pages().iter().flat_map(broken_links));
    assert!(broken.is_empty(), "\n{}", broken.join("\n"));
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    let text =
        "[a](../README.md#license) [b](../README.md#licence) `[c](code)`\n<img src=\"no.png\">";
    assert_eq!(
        broken_links(&Page::parse(Path::new("docs/new.md"), text)),
        ["docs/new.md:1: ../README.md#licence", "docs/new.md:2: no.png"]
    );
}
