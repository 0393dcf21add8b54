//! Puts the tutorial's project together from its page, as a reader would.

use std::collections::BTreeMap;

use crate::pages::{Handling, Page};

/// The line of the program above which a reader adds each step's code.
const MARK: &str = "    // The next step goes here.\n";

/// The text of each file, by its path in the project.
pub type Project = BTreeMap<String, String>;

/// The project as it is at the end of each step. A step is a section whose heading starts with its
/// number. A block goes above its file's line `// The next step goes here.`, or else at its end.
pub fn tutorial_steps(pages: &[Page]) -> Vec<Project> {
    let page = pages
        .iter()
        .find(|page| page.path.ends_with("docs/tutorial.md"))
        .expect("the manual has a tutorial");
    let headings =
        page.prose.iter().filter_map(|(line, text)| Some((*line, text.strip_prefix("## ")?)));
    let headings = Vec::from_iter(headings.chain([(usize::MAX, "")]));
    let steps =
        headings.windows(2).filter(|pair| pair[0].1.starts_with(|c: char| c.is_ascii_digit()));
    steps.map(|pair| project_before(page, pair[1].0)).collect()
}

fn project_before(page: &Page, line: usize) -> Project {
    let mut project = Project::new();
    for block in page.blocks.iter().filter(|block| block.line < line) {
        if let Handling::File(path) = &block.handling {
            let text = project.entry(path.clone()).or_default();
            text.insert_str(text.find(MARK).unwrap_or(text.len()), &format!("{}\n", block.code));
        }
    }
    project
}
