//! Counts the entries of a TOML text's lists in one pass over its tokens. Parsing takes forty times
//! the text's size in memory, so a list past its limit is refused before that.

use std::borrow::Cow;
use std::collections::HashSet;

use sward::Severity;
use toml_parser::lexer::{Token, TokenKind};

use super::Report;

/// Deeper than this, the parser refuses the text.
const MOST_DEPTH: usize = 128;

/// A key whose value has a limit on its entries, or holds one that has.
pub(crate) struct Counted {
    key: &'static str,
    most: usize,
    /// Whether the entries are tables under names of the user's own, and not a list.
    has_names: bool,
    inside: Vec<Counted>,
}

impl Counted {
    pub(crate) fn list(key: &'static str, most: usize, inside: Vec<Self>) -> Self {
        Self { key, most, has_names: false, inside }
    }

    pub(crate) fn names(key: &'static str, most: usize) -> Self {
        Self { key, most, has_names: true, inside: Vec::new() }
    }

    pub(crate) fn table(key: &'static str, inside: Vec<Self>) -> Self {
        Self::list(key, usize::MAX, inside)
    }
}

/// The counted key that a dotted key leads to, or `None` if nothing under it is counted.
type Counting = Option<&'static Counted>;

struct Tally {
    of: &'static Counted,
    offset: usize,
    count: usize,
}

/// A list or an inline table that has not ended yet.
enum Open {
    List { items: Counting, tally: Option<Tally> },
    Table(Counting),
}

struct Counter<'a> {
    source: toml_parser::Source<'a>,
    report: &'a Report,
    root: &'static Counted,
    /// The table that the last header began.
    section: Counting,
    open: Vec<Open>,
    /// The counts of `[[headers]]` and of names. Their entries may be spread over the whole text.
    spread: Vec<(Tally, HashSet<Cow<'a, str>>)>,
    /// The key that is being read, or whose value is.
    place: Counting,
    /// Whether a key comes next, or in a list a new entry.
    is_at_a_key: bool,
    /// How many brackets the header that is being read began with.
    header: usize,
    is_past_a_limit: bool,
}

impl<'a> Counter<'a> {
    fn close(&mut self, Tally { of, offset, count }: Tally) {
        if count > of.most {
            let Counted { key, most, .. } = of;
            let cause = format!("`{key}` has {count} entries, but the limit is {most}");
            self.report.add(offset, Severity::Error, cause);
            self.is_past_a_limit = true;
        }
    }

    fn spread(&mut self, of: &'static Counted, offset: usize) -> usize {
        self.spread.iter().position(|(tally, _)| std::ptr::eq(tally.of, of)).unwrap_or_else(|| {
            let tally = Tally { of, offset, count: 0 };
            self.spread.push((tally, HashSet::new()));
            self.spread.len() - 1
        })
    }

    fn step_into(&mut self, token: Token) {
        let (Some(outer), Some(raw)) = (self.place, self.source.get(token)) else { return };
        let mut key = Cow::Borrowed("");
        raw.decode_key(&mut key, &mut ());
        if outer.has_names {
            let at = self.spread(outer, token.span().start());
            let (tally, names) = &mut self.spread[at];
            tally.count += usize::from(names.insert(key.clone()));
        }
        self.place = outer.inside.iter().find(|inner| inner.key == key);
    }

    /// A `[[header]]` adds an entry, in which lists start anew.
    fn add_section(&mut self, of: &'static Counted, offset: usize) {
        let is_inside = |tally: &Tally| of.inside.iter().any(|it| std::ptr::eq(it, tally.of));
        while let Some(at) = self.spread.iter().position(|(tally, _)| is_inside(tally)) {
            let (tally, _) = self.spread.swap_remove(at);
            self.close(tally);
        }
        let at = self.spread(of, offset);
        self.spread[at].0.count += 1;
    }

    fn expect_key(&mut self, within: Counting) {
        (self.place, self.is_at_a_key) = (within, true);
    }

    /// Returns the key that a value starting here belongs to. In a list, it also counts the value.
    fn start_value(&mut self) -> Counting {
        let Some(Open::List { items, tally }) = self.open.last_mut() else { return self.place };
        if let Some(tally) = tally.as_mut().filter(|_| self.is_at_a_key) {
            tally.count += 1;
        }
        self.is_at_a_key = false;
        *items
    }

    fn take(&mut self, token: Token) {
        let (offset, is_in_a_list) =
            (token.span().start(), matches!(self.open.last(), Some(Open::List { .. })));
        match token.kind() {
            TokenKind::Whitespace | TokenKind::Comment | TokenKind::Dot | TokenKind::Eof => {}
            TokenKind::Newline if self.open.is_empty() => {
                self.header = 0;
                self.expect_key(self.section);
            }
            TokenKind::Newline => {}
            TokenKind::Equals => self.is_at_a_key = false,
            TokenKind::Comma => match self.open.last() {
                Some(&Open::Table(place)) => self.expect_key(place),
                _ => self.is_at_a_key = true,
            },
            TokenKind::LeftSquareBracket if self.open.is_empty() && self.is_at_a_key => {
                self.header += 1;
                self.place = Some(self.root);
            }
            TokenKind::RightSquareBracket if self.open.is_empty() => {
                self.section = self.place;
                if let Some(of) = self.place.filter(|_| self.header == 2) {
                    self.add_section(of, offset);
                }
                self.header = 0;
            }
            TokenKind::LeftSquareBracket => {
                let items = self.start_value().filter(|_| !is_in_a_list);
                let tally = items.map(|of| Tally { of, offset, count: 0 });
                self.open.push(Open::List { items, tally });
                self.is_at_a_key = true;
            }
            TokenKind::LeftCurlyBracket => {
                let place = self.start_value();
                self.open.push(Open::Table(place));
                self.expect_key(place);
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                if let Some(Open::List { tally: Some(tally), .. }) = self.open.pop() {
                    self.close(tally);
                }
                self.is_at_a_key = false;
            }
            _ if self.is_at_a_key && !is_in_a_list => self.step_into(token),
            _ => _ = self.start_value(),
        }
    }
}

/// Reports each list with too many entries. What is not TOML is left to the parser.
pub(crate) fn is_within_limits(text: &str, root: &'static Counted, report: &Report) -> bool {
    let source = toml_parser::Source::new(text);
    let mut counter = Counter {
        source,
        report,
        root,
        section: Some(root),
        open: Vec::new(),
        spread: Vec::new(),
        place: Some(root),
        is_at_a_key: true,
        header: 0,
        is_past_a_limit: false,
    };
    for token in source.lex() {
        counter.take(token);
        if counter.open.len() > MOST_DEPTH {
            break;
        }
    }
    for (tally, _) in std::mem::take(&mut counter.spread) {
        counter.close(tally);
    }
    !counter.is_past_a_limit
}
