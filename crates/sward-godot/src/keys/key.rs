//! The description of one property.

use godot::register::info::PropertyHint;
use toml::Value;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Bool,
    Integer,
    Number,
    Text,
    Pair,
    Triple,
    Numbers,
    Texts,
    Colors,
    /// Pairs of numbers, such as the points of a wind curve.
    Pairs,
    /// A `Dictionary` from layers to meters, for a list of `{ layer, distance }`.
    Distances,
    List,
    Table,
    Any,
    /// A resource of one of some classes, with commas between them.
    Resource(&'static str),
    Resources(&'static str),
    Node(&'static str),
}

#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub(crate) name: String,
    /// Where it is in its table of a world file. It is empty if only the plugin has it.
    pub(crate) path: Vec<String>,
    pub(crate) kind: Kind,
    pub(crate) help: String,
    pub(crate) default: Option<Value>,
    pub(crate) hint: (PropertyHint, String),
    /// The value that it gets when it is ticked, if zero is not allowed.
    pub(crate) start: Option<Value>,
    /// Whether its table is left out without it.
    pub(crate) is_required: bool,
    /// Whether its numbers are whole.
    pub(crate) is_whole: bool,
    pub(crate) is_hidden: bool,
    pub(crate) group: &'static str,
    /// The start of its name that is shown as a subgroup.
    pub(crate) subgroup: String,
}

impl Key {
    pub(crate) fn new(name: &str, kind: Kind, help: &str) -> Self {
        Self {
            name: name.to_owned(),
            path: Vec::new(),
            kind,
            help: help.to_owned(),
            default: None,
            hint: (PropertyHint::NONE, String::new()),
            start: None,
            is_required: false,
            is_whole: false,
            is_hidden: false,
            group: "",
            subgroup: String::new(),
        }
    }

    pub(crate) fn flag(name: &str, default: bool, help: &str) -> Self {
        Self::new(name, Kind::Bool, help).or(default)
    }

    /// `range` is Godot's text for a slider.
    pub(crate) fn number(name: &str, default: f64, range: &str, help: &str) -> Self {
        Self::new(name, Kind::Number, help).or(default).hinted(PropertyHint::RANGE, range)
    }

    /// The first word is the default.
    pub(crate) fn word(name: &str, words: &[&str], help: &str) -> Self {
        Self::new(name, Kind::Text, help).or(words[0]).hinted(PropertyHint::ENUM, &words.join(","))
    }

    pub(crate) fn or(self, default: impl Into<Value>) -> Self {
        Self { default: Some(default.into()), ..self }
    }

    pub(crate) fn hinted(self, hint: PropertyHint, text: &str) -> Self {
        Self { hint: (hint, text.to_owned()), ..self }
    }

    pub(crate) fn hidden(self) -> Self {
        Self { is_hidden: true, ..self }
    }

    /// Whether it has a check box, and is null while that is not ticked.
    pub(crate) fn is_optional(&self) -> bool {
        let is_word = self.kind == Kind::Text && self.hint.0 == PropertyHint::ENUM;
        let is_plain = [Kind::Bool, Kind::Integer, Kind::Number, Kind::Pair, Kind::Triple];
        self.default.is_none() && (is_word || is_plain.contains(&self.kind))
    }
}

/// Puts keys into the inspector's groups. Each group lists names, or the starts of names up to a `_`.
/// The keys that none lists come last, so a new key of the world file shows by itself.
pub(crate) fn grouped(mut keys: Vec<Key>, groups: &[(&'static str, &str)]) -> Vec<Key> {
    let mut sorted = Vec::new();
    let is_listed = |name: &str| groups.iter().any(|(_, all)| all.split(' ').any(|it| it == name));
    for (group, name) in
        groups.iter().flat_map(|(it, all)| all.split(' ').map(move |name| (it, name)))
    {
        let start = format!("{name}_");
        let fits = |key: &mut Key| {
            key.name == name || (key.name.starts_with(&start) && !is_listed(&key.name))
        };
        sorted.extend(keys.extract_if(.., fits).map(|key| Key { group, ..key }));
    }
    sorted.extend(keys.into_iter().map(|key| Key { group: "More", ..key }));
    sorted
}
