//! Gives each layer a color that a person would guess: greens for plants, gray for rocks, and so on.

use std::collections::BTreeMap;

use sward_io::{Look, WorldFile};
use sward_plants::Species;

use crate::canvas::{Color, blend};

/// A kind of thing that grows or lies on the ground.
#[derive(PartialEq)]
struct Kind {
    /// The words that name it, in the singular.
    words: &'static str,
    /// For the first layer of this kind, the second, and so on.
    colors: &'static [Color],
}

const CONIFER: Kind = Kind {
    words: "conifer pine spruce fir cedar larch cypress redwood sequoia hemlock yew",
    colors: &[[16, 78, 52], [10, 44, 30], [40, 104, 88]],
};
const TREE: Kind = Kind {
    words: "oak birch beech maple ash elm aspen poplar willow palm",
    colors: &[[48, 128, 40], [56, 92, 10], [76, 160, 24], [104, 144, 88]],
};
const BUSH: Kind = Kind {
    words: "bush shrub hedge bramble thicket scrub",
    colors: &[[116, 122, 30], [84, 92, 52], [144, 152, 16]],
};
const FERN: Kind =
    Kind { words: "fern bracken moss ivy", colors: &[[52, 172, 104], [20, 136, 84]] };
const GRASS: Kind = Kind {
    words: "grass tuft weed clover wheat",
    colors: &[[138, 186, 76], [186, 174, 84], [124, 188, 136], [190, 224, 120]],
};
const REED: Kind = Kind {
    words: "reed sedge rush rushes cattail bulrush",
    colors: &[[176, 150, 52], [140, 128, 70]],
};
const LILY: Kind = Kind { words: "lily lilies lotus", colors: &[[244, 186, 214], [250, 240, 244]] };
const FLOWER: Kind = Kind {
    words: "flower blossom daisy daisies poppy poppies tulip rose heather",
    colors: &[[250, 214, 40], [236, 120, 170], [158, 84, 172]],
};
const ROCK: Kind = Kind {
    words: "rock stone boulder pebble gravel cliff rubble scree",
    colors: &[[140, 140, 146], [92, 92, 98], [176, 178, 186], [54, 54, 58]],
};
const WOOD: Kind = Kind {
    words: "log stump branch twig stick mushroom fence post crate barrel",
    colors: &[[124, 82, 50], [166, 116, 76], [80, 50, 32]],
};
const BUILDING: Kind = Kind {
    words: "hut house cabin cottage barn shed building tower",
    colors: &[[184, 78, 44], [140, 52, 60], [214, 120, 72]],
};
const KINDS: [&Kind; 11] =
    [&CONIFER, &TREE, &BUSH, &FERN, &GRASS, &REED, &LILY, &FLOWER, &ROCK, &WOOD, &BUILDING];

/// The kind that a name such as `SM_PineStump_02` speaks of. Its last known word decides.
fn kind_named(name: &str) -> Option<&'static Kind> {
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.push(letter.to_ascii_lowercase());
    }
    // A long word may end a compound, as in "wildflowers". A short one would be found in "alpine".
    let means = |word: &str, known: &str| {
        let mut singulars = ["", "s", "es"].into_iter().filter_map(|end| word.strip_suffix(end));
        singulars.any(|word| word == known || known.len() > 4 && word.ends_with(known))
    };
    spaced.rsplit(|letter: char| !letter.is_alphabetic()).find_map(|word| {
        KINDS.into_iter().find(|kind| kind.words.split(' ').any(|known| means(word, known)))
    })
}

/// Hands out colors, a different one for each layer.
#[derive(Default)]
pub(crate) struct Palette {
    kinds: Vec<&'static Kind>,
    /// The groups of a row have one name, and share a color.
    by_name: BTreeMap<String, Color>,
}

impl Palette {
    /// The color of a layer or a placed group that is about `height` meters tall. Its kind comes
    /// from its built-in plants or its meshes' names, or else its own name, or else its height.
    pub(crate) fn next(
        &mut self,
        file: &WorldFile,
        name: &str,
        meshes: &[&str],
        height: f64,
    ) -> Color {
        if let Some(&color) = self.by_name.get(name) {
            return color;
        }
        let of_mesh = |mesh: &&str| match file.looks.get(*mesh) {
            Some(Look::Plant(plant)) => {
                kind_named(Species::ALL.iter().find(|one| one.1 == *plant)?.0)
            }
            _ => kind_named(mesh),
        };
        let kind =
            meshes.iter().find_map(of_mesh).or_else(|| kind_named(name)).unwrap_or(match height {
                3.0.. => &TREE,
                1.0.. => &BUSH,
                _ => &GRASS,
            });
        let earlier = self.kinds.iter().filter(|used| **used == kind).count();
        self.kinds.push(kind);
        // Each time that a kind's colors run out, they are used again, paler.
        let round = (earlier / kind.colors.len()) as f32;
        let color =
            blend(kind.colors[earlier % kind.colors.len()], [255; 3], round / (round + 3.0));
        *self.by_name.entry(name.to_owned()).or_insert(color)
    }
}
