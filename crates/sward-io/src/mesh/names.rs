//! What a node's name says of it, by the conventions of Unity, Unreal, Godot and SpeedTree.

/// Unreal's collision shapes start with one of these.
const HELPER_PREFIXES: [&str; 5] = ["ucx", "ubx", "usp", "ucp", "mcdcx"];
/// Godot draws no node that ends in one of these. It does draw `-col`, `-convcol` and `-occ`.
const HELPER_SUFFIXES: [&str; 5] = ["colonly", "convcolonly", "occonly", "navmesh", "noimp"];
const COLLISION_SUFFIXES: [&str; 2] = ["colonly", "convcolonly"];
/// Unity and SpeedTree have no rule, but their users put one of these first or last.
const COLLISION_WORDS: [&str; 4] = ["collider", "colliders", "collision", "collisions"];
/// These may follow one of those, as in `Tree_CollisionMesh`.
const SHAPE_WORDS: [&str; 7] = ["mesh", "object", "shape", "box", "sphere", "capsule", "hull"];
const BILLBOARD_WORDS: [&str; 3] = ["billboard", "impostor", "imposter"];

/// The level of a billboard, which comes after every numbered one.
pub(super) const BILLBOARD: u32 = u32::MAX;

/// A level of detail.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Detail {
    /// What it is a level of: the words before its mark, or none.
    pub(super) stem: String,
    /// From 0 for the finest.
    pub(super) level: u32,
}

/// A name's words and numbers in lower case: `OakTree_LOD1.002` has `oak`, `tree`, `lod` and `1`.
pub(super) struct Words(Vec<String>);

fn is_number(word: &str) -> bool {
    word.bytes().all(|letter| letter.is_ascii_digit())
}

fn means_collision(word: &str) -> bool {
    let mut rests = COLLISION_WORDS.iter().filter_map(|known| word.strip_prefix(known));
    rests.any(|rest| rest.is_empty() || SHAPE_WORDS.contains(&rest))
}

/// Without what Blender and Unity add to the name of a copy: `.001` and ` (1)`.
fn original(name: &str) -> &str {
    let split = name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    let split = split.or_else(|| name.rsplit_once('.').filter(|(_, number)| number.len() >= 3));
    split.filter(|(_, number)| is_number(number)).map_or(name, |(original, _)| original)
}

impl Words {
    pub(super) fn of(name: &str) -> Self {
        let mut words = Vec::<String>::new();
        for run in original(name).split(|letter: char| !letter.is_alphanumeric()) {
            // These marks are one word in any mix of cases, as in `-ColOnly` and `_LoD1`.
            let mark = run.trim_end_matches(|letter: char| letter.is_ascii_digit());
            let mut marks = HELPER_SUFFIXES.iter().chain(&HELPER_PREFIXES).chain(&BILLBOARD_WORDS);
            let is_mark = marks.any(|known| known.eq_ignore_ascii_case(mark))
                || mark.eq_ignore_ascii_case("lod");
            let mut last = None::<char>;
            for letter in run.chars() {
                let goes_on = last.replace(letter).is_some_and(|last| {
                    last.is_ascii_digit() == letter.is_ascii_digit()
                        && (is_mark || !(last.is_lowercase() && letter.is_uppercase()))
                });
                match words.last_mut().filter(|_| goes_on) {
                    Some(word) => word.extend(letter.to_lowercase()),
                    None => words.push(letter.to_lowercase().collect()),
                }
            }
        }
        Self(words)
    }

    pub(super) fn has_any(&self, wanted: &[&str]) -> bool {
        self.0.iter().any(|word| wanted.contains(&word.as_str()))
    }

    /// As a [`Detail`] of it has it.
    pub(super) fn stem(&self) -> String {
        self.0.concat()
    }

    /// Whether it names what an engine uses but never draws, such as a collision mesh.
    pub(super) fn is_helper(&self) -> bool {
        let last = self.0.iter().rfind(|word| !is_number(word));
        self.is_collision() || last.is_some_and(|last| HELPER_SUFFIXES.contains(&&**last))
    }

    pub(super) fn is_collision(&self) -> bool {
        let words = Vec::from_iter(self.0.iter().map(String::as_str).filter(|own| !is_number(own)));
        let is_no_shape = |word: &&str| !SHAPE_WORDS.contains(word) && *word != "lod";
        // `Bush_NoCollision` is drawn.
        let is_denied = self.has_any(&["no", "non", "without", "with"]);
        words.first().is_some_and(|first| HELPER_PREFIXES.contains(first) || means_collision(first))
            || words.last().is_some_and(|last| COLLISION_SUFFIXES.contains(last))
            || (!is_denied && words.into_iter().rfind(is_no_shape).is_some_and(means_collision))
    }

    /// Whether a collision mesh is named after another node, perhaps with a number of its own.
    pub(super) fn collides_for(&self, other: &Self) -> bool {
        let is_mark = |word: &&String| {
            let marks = HELPER_PREFIXES.iter().chain(&COLLISION_SUFFIXES).chain(&SHAPE_WORDS);
            means_collision(word) || marks.into_iter().any(|mark| mark == word)
        };
        let plain = |words: &Self| {
            let named = words.0.iter().take_while(|word| *word != "lod");
            Vec::from_iter(named.filter(|word| !is_mark(word)).cloned())
        };
        let (own, wanted) = (plain(self), plain(other));
        let rest = own.strip_prefix(&wanted[..]).filter(|_| !wanted.is_empty());
        rest.is_some_and(|rest| rest.len() <= 1 && rest.iter().all(|word| is_number(word)))
    }

    /// The level that it names, as in `Tree_LOD1`, `LOD_1` or `Tree_Billboard`.
    pub(super) fn detail(&self) -> Option<Detail> {
        let words = &self.0;
        let mut pairs = words.windows(2).enumerate();
        let numbered =
            pairs.find_map(|(at, pair)| (pair[0] == "lod").then_some((at, pair[1].parse().ok()?)));
        let last = || {
            let at = words.iter().rposition(|word| !is_number(word))?;
            BILLBOARD_WORDS.contains(&words[at].as_str()).then_some((at, BILLBOARD))
        };
        numbered.or_else(last).map(|(at, level)| Detail { stem: words[..at].concat(), level })
    }
}
