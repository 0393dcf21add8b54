//! Finds the pages, and splits each into prose and fenced blocks of code.

use std::path::{Path, PathBuf};

/// The repository's root.
pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// One Markdown file.
pub struct Page {
    /// From the repository's root.
    pub path: PathBuf,
    /// Each line outside the blocks of code and the HTML comments, with its number.
    pub prose: Vec<(usize, String)>,
    /// Its blocks of code, in order.
    pub blocks: Vec<Block>,
}

/// A fenced block of code.
pub struct Block {
    /// Its page, from the repository's root.
    pub page: PathBuf,
    /// The number of its first line of code.
    pub line: usize,
    /// The word after its opening fence.
    pub language: String,
    /// What the reader sees.
    pub code: String,
    /// The code that a `given` comment puts before it.
    pub given: String,
    /// How it is checked.
    pub handling: Handling,
}

/// How a block is checked, according to the comments above it.
#[derive(Default, PartialEq)]
pub enum Handling {
    /// It is compiled and run.
    #[default]
    Run,
    /// It is only compiled.
    NotRun,
    /// It is an excerpt of this file.
    From(PathBuf),
    /// It is a part of this file of the tutorial's project.
    File(String),
}

impl Block {
    /// Where it is, as in `docs/guides/wind.md:12`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.page.display(), self.line)
    }

    /// Whether it is code in a language that is compiled on its own, and not as part of a file.
    pub fn is_snippet_in(&self, language: &str) -> bool {
        self.language == language && matches!(self.handling, Handling::Run | Handling::NotRun)
    }
}

impl Page {
    /// Reads a page, given its path from the repository's root.
    pub fn read(path: &Path) -> Self {
        let text = std::fs::read_to_string(Path::new(ROOT).join(path));
        Self::parse(path, &text.unwrap_or_else(|error| panic!("{}: {error}", path.display())))
    }

    /// Splits a page's text.
    pub fn parse(path: &Path, text: &str) -> Self {
        let mut page = Self { path: path.to_owned(), prose: Vec::new(), blocks: Vec::new() };
        let (mut given, mut handling) = (String::new(), Handling::Run);
        let mut lines = (1..).zip(text.lines());
        while let Some((number, line)) = lines.next() {
            let trimmed = line.trim_start();
            if let Some(language) = trimmed.strip_prefix("```") {
                let indent = &line[..line.len() - trimmed.len()];
                let inside = lines.by_ref().take_while(|(_, line)| line.trim() != "```");
                let code =
                    inside.flat_map(|(_, line)| [line.strip_prefix(indent).unwrap_or(line), "\n"]);
                page.blocks.push(Block {
                    page: path.to_owned(),
                    line: number + 1,
                    language: language.to_owned(),
                    code: code.collect(),
                    given: std::mem::take(&mut given),
                    handling: std::mem::take(&mut handling),
                });
            } else if let Some(opening) = trimmed.strip_prefix("<!--") {
                let mut comment = opening.to_owned();
                while !comment.contains("-->") {
                    let unclosed = || panic!("{}:{number}: the comment has no end", path.display());
                    comment = comment + "\n" + lines.next().unwrap_or_else(unclosed).1;
                }
                let comment = comment.trim().trim_end_matches("-->").trim();
                match comment.split_once(':').map(|(word, rest)| (word, rest.trim())) {
                    Some(("given", code)) => given = format!("{code}\n"),
                    Some(("from", file)) => handling = Handling::From(file.into()),
                    Some(("file", file)) => handling = Handling::File(file.into()),
                    _ if comment == "not run" => handling = Handling::NotRun,
                    _ => {}
                }
            } else {
                page.prose.push((number, line.to_owned()));
            }
        }
        page
    }
}

/// All the pages, sorted by path.
pub fn pages() -> Vec<Page> {
    let mut paths = Vec::from(["README.md", "CHANGELOG.md", "web/README.md"].map(PathBuf::from));
    let mut folders = vec![PathBuf::from("docs")];
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(Path::new(ROOT).join(&folder)).expect("docs/ is readable") {
            let entry = entry.expect("docs/ is readable");
            let path = folder.join(entry.file_name());
            if entry.path().is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "md") {
                paths.push(path);
            }
        }
    }
    paths.sort();
    paths.iter().map(|path| Page::read(path)).collect()
}
