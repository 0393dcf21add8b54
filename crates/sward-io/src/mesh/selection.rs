//! Which of a scene's nodes are taken: those that `node` names, less those that are never drawn or
//! that only stand in for others.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use gltf::json::{Index, Node};

use super::names::{BILLBOARD, Detail, Words};
use super::scene::{Entry, Scene, Shown, listed};
use crate::files::pattern;

/// In a level, two nodes are levels of detail of one thing if their pivots are about this many
/// meters apart or fewer, seen from above.
const SAME_PLACE: f64 = 0.25;

/// What a file is read as.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// One thing, whose levels of detail may be laid out side by side.
    Mesh,
    /// Many things, of which the far ones may have only a coarse level.
    Level,
}

pub(super) struct Selection<'a> {
    pub(super) scene: &'a Scene<'a>,
    /// The uppermost nodes that were named, each with all that is under it, as ranges of entries.
    /// Without a name, each node with a mesh. Those that are left out are here too.
    pub(super) parts: Vec<Range<usize>>,
    /// For each entry, whether it has a mesh that is taken.
    pub(super) is_taken: Vec<bool>,
    /// Two nodes that are taken, though their names give them different levels of detail.
    pub(super) mixed_levels: Option<[Index<Node>; 2]>,
}

/// What the names of a node and of those above it say.
#[derive(Clone, Default)]
struct Role {
    is_helper: bool,
    /// The entry whose name gives its level of detail: itself, or the nearest above it.
    leveled_by: Option<usize>,
}

/// The roles of all entries.
pub(super) struct Roles<'a> {
    pub(super) scene: &'a Scene<'a>,
    all: Vec<Role>,
    details: Vec<Option<Detail>>,
}

/// Where levels of detail meet: two with the same stem and the same spot are of one thing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spot {
    Anywhere,
    /// Among the children of an entry, or among the scene's top nodes.
    Under(Option<usize>),
    /// In a square of the ground.
    Square([i64; 2]),
}

impl<'a> Roles<'a> {
    pub(super) fn of(scene: &'a Scene<'a>) -> Self {
        let (mut all, mut details) = (Vec::<Role>::new(), Vec::new());
        for (at, entry) in scene.entries.iter().enumerate() {
            let words = Words::of(scene.name(entry.index));
            let above = entry.parent.map(|at| all[at].clone()).unwrap_or_default();
            // What hangs on a collision mesh is drawn, but not what is in a folder of them.
            let is_in_folder = entry.parent.is_some_and(|at| scene.entries[at].node.mesh.is_none());
            details.push(words.detail());
            all.push(Role {
                is_helper: words.is_helper() || (above.is_helper && is_in_folder),
                leveled_by: details[at].as_ref().map(|_| at).or(above.leveled_by),
            });
        }
        Self { scene, all, details }
    }

    pub(super) fn is_helper(&self, at: usize) -> bool {
        self.all[at].is_helper
    }

    /// With the entry whose name gives it.
    pub(super) fn detail(&self, at: usize) -> Option<(usize, &Detail)> {
        let owner = self.all[at].leveled_by?;
        Some((owner, self.details[owner].as_ref()?))
    }

    /// The things that some entries with meshes are levels of, by the entries that name those. A
    /// node with no level in its name is the finest of itself, and of each node above it.
    pub(super) fn levels(&self, meshes: &[usize]) -> BTreeMap<usize, Detail> {
        let mut levels = BTreeMap::new();
        for &at in meshes {
            if let Some((owner, detail)) = self.detail(at) {
                levels.insert(owner, detail.clone());
                continue;
            }
            let mut next = Some(at);
            while let Some(at) = next.filter(|at| !levels.contains_key(at)) {
                let Entry { index, parent, .. } = self.scene.entries[at];
                let stem = Words::of(self.scene.name(index)).stem();
                levels.insert(at, Detail { stem, level: 0 });
                next = parent;
            }
        }
        levels
    }

    /// Where an entry looks for other levels of itself. Its own spots come first, and then those
    /// around them.
    fn spots(&self, at: usize, stem: &str, purpose: Purpose) -> Vec<Spot> {
        let Entry { parent, origin: [x, _, z], .. } = self.scene.entries[at];
        match purpose {
            _ if stem.is_empty() => vec![Spot::Under(parent)],
            Purpose::Mesh => vec![Spot::Anywhere],
            Purpose::Level => {
                let [x, z] = [x, z].map(|meters| (meters / SAME_PLACE).round() as i64);
                let steps = [0, -1, 1].into_iter().flat_map(|a| [0, -1, 1].map(|b| [a, b]));
                steps.map(|[a, b]| Spot::Square([x.wrapping_add(a), z.wrapping_add(b)])).collect()
            }
        }
    }

    /// Leaves out each of some entries that is a coarser level of another of them.
    fn keep_finest(&self, meshes: &mut Vec<usize>, purpose: Purpose) {
        if meshes.iter().all(|&at| self.detail(at).is_none()) {
            return;
        }
        let levels = self.levels(meshes);
        let (mut finest, mut in_groups) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for (&at, Detail { stem, level }) in &levels {
            // A node with no name at all is a level of nothing.
            if !stem.is_empty() || self.details[at].is_some() {
                let spot = self.spots(at, stem, purpose)[0];
                let known = finest.entry((stem.as_str(), spot)).or_insert(*level);
                *known = (*level).min(*known);
            }
            // One that is only named `Billboard` comes after any numbered level beside it.
            if self.details[at].is_some() && *level != BILLBOARD {
                let spot = Spot::Under(self.scene.entries[at].parent);
                let known = finest.entry(("", spot)).or_insert(BILLBOARD);
                *known = (BILLBOARD - 1).min(*known);
            }
            if let Some(parent) = self.scene.entries[at].parent {
                in_groups.entry((stem.as_str(), parent)).or_default().push(*level);
            }
        }
        // A parent that has each level once is a group of levels, wherever their pivots are.
        in_groups.retain(|_, levels| {
            levels.sort_unstable();
            levels.is_sorted_by(|a, b| a < b)
        });
        meshes.retain(|&at| {
            let Some((owner, Detail { stem, level })) = self.detail(at) else { return true };
            let spots = self.spots(owner, stem, purpose);
            let nearby = spots.into_iter().filter_map(|spot| finest.get(&(stem.as_str(), spot)));
            let group = self.scene.entries[owner].parent.map(|parent| (stem.as_str(), parent));
            let in_group = group.and_then(|group| in_groups.get(&group)?.first());
            nearby.chain(in_group).all(|other| other >= level)
        });
    }

    fn mixed_levels(&self, meshes: &[usize]) -> Option<[Index<Node>; 2]> {
        let details = meshes.iter().filter_map(|&at| self.detail(at));
        let mut numbered = details.filter(|(_, detail)| detail.level != BILLBOARD);
        let (first, Detail { level, .. }) = numbered.next()?;
        let (second, _) = numbered.find(|(_, other)| other.level != *level)?;
        Some([first, second].map(|at| self.scene.entries[at].index))
    }
}

/// The uppermost nodes that a name stands for, each with all that is under it. It goes by the
/// nodes' names, or else by their meshes', or else by their numbers.
fn named_parts(scene: &Scene<'_>, name: &str) -> Result<Vec<Range<usize>>, String> {
    let ways: [&dyn Fn(Index<Node>) -> bool; 4] = [
        &|index| scene.name(index) == name,
        &|index| pattern::fits(name, scene.name(index)),
        &|index| scene.mesh_name(index).is_some_and(|own| pattern::fits(name, own)),
        &|index| name.parse() == Ok(index.value()),
    ];
    let parts_by = |among: &Range<usize>, is_it: &dyn Fn(Index<Node>) -> bool| {
        let (entries, mut parts, mut at) = (&scene.entries[..among.end], Vec::new(), among.start);
        while let Some(Entry { index, depth, .. }) = entries.get(at) {
            let (start, is_it) = (at, is_it(*index));
            let inside = entries[at + 1..].iter().take_while(|next| is_it && next.depth > *depth);
            at += 1 + inside.count();
            let has_mesh = entries[start..at].iter().any(|entry| entry.node.mesh.is_some());
            parts.extend((is_it && has_mesh).then_some(start..at));
        }
        Some(parts).filter(|parts| !parts.is_empty())
    };
    let places = [scene.own.clone(), scene.own.end..scene.entries.len()];
    let found = places.iter().find_map(|among| ways.iter().find_map(|way| parts_by(among, way)));
    found.ok_or_else(|| {
        let names = listed(scene.outline().iter().map(|entry| scene.label(entry.index)));
        format!("`node` is {name:?}, but its nodes with a mesh are {names}")
    })
}

/// A `node` for each thing that a name stands for, without those that are levels or helpers of others.
pub(super) fn separate_things(scene: &Scene<'_>, name: &str) -> Result<Vec<String>, String> {
    let selection = Selection::of(scene, Some(name), Purpose::Mesh)?;
    let mut counts = BTreeMap::<_, usize>::new();
    scene.entries.iter().for_each(|entry| *counts.entry(scene.name(entry.index)).or_default() += 1);
    let node = |top: &Entry<'_>| match scene.name(top.index) {
        own if !own.is_empty() && counts[own] == 1 => own.to_owned(),
        _ => top.index.to_string(),
    };
    selection.shown().map(|_| selection.tops().map(node).collect())
}

impl<'a> Selection<'a> {
    /// Of what a `node` names, or of the whole scene. A helper or a hidden node is taken only where
    /// that leaves nothing else, so that `node` can still name one.
    pub(super) fn of(
        scene: &'a Scene<'a>,
        name: Option<&str>,
        purpose: Purpose,
    ) -> Result<Self, String> {
        let has_mesh = |at: &usize| scene.entries[*at].node.mesh.is_some();
        let parts = match name {
            Some(name) => named_parts(scene, name)?,
            None => scene.own.clone().filter(has_mesh).map(|at| at..at + 1).collect(),
        };
        let mut meshes = Vec::from_iter(parts.iter().cloned().flatten().filter(has_mesh));

        // A level may hide all of a group, and a pattern must not bring those back.
        let is_visible = |at: &usize| !scene.entries[*at].is_hidden;
        let is_named = name.is_some_and(|name| purpose == Purpose::Mesh || !name.contains('*'));
        if !is_named || meshes.iter().any(is_visible) {
            meshes.retain(is_visible);
        }
        let roles = Roles::of(scene);
        let is_drawn = |at: &usize| !roles.all[*at].is_helper;
        if meshes.iter().any(is_drawn) {
            meshes.retain(is_drawn);
        }
        roles.keep_finest(&mut meshes, purpose);

        let mut is_taken = vec![false; scene.entries.len()];
        meshes.iter().for_each(|&at| is_taken[at] = true);
        Ok(Self { scene, parts, is_taken, mixed_levels: roles.mixed_levels(&meshes) })
    }

    /// The entries whose meshes are taken.
    pub(super) fn taken(&self) -> impl Iterator<Item = usize> {
        (0..self.is_taken.len()).filter(|&at| self.is_taken[at])
    }

    /// What is taken of a part.
    pub(super) fn shown_in(&self, part: Range<usize>) -> impl Iterator<Item = Shown> {
        part.filter(|&at| self.is_taken[at]).filter_map(|at| self.scene.entries[at].shown())
    }

    /// All that is taken. It is refused if that is nothing, because the file hides it all.
    pub(super) fn shown(&self) -> Result<Vec<Shown>, String> {
        let shown = Vec::from_iter(self.shown_in(0..self.is_taken.len()));
        match shown.is_empty() && !self.parts.is_empty() {
            true => {
                Err("hides every node that has a mesh; set `node` to the name of one".to_owned())
            }
            false => Ok(shown),
        }
    }

    /// The top node of each part of which something is taken.
    pub(super) fn tops(&self) -> impl Iterator<Item = &Entry<'a>> {
        let taken = self.parts.iter().filter(|&part| self.is_taken[part.clone()].contains(&true));
        taken.map(|part| &self.scene.entries[part.start])
    }

    /// The numbers of the nodes with a mesh that were named, or in the scene, but are not taken.
    pub(super) fn left_out(&self) -> BTreeSet<usize> {
        let others = self.parts.iter().cloned().flatten().filter(|&at| !self.is_taken[at]);
        others.filter_map(|at| Some(self.scene.entries[at].shown()?.node.value())).collect()
    }
}
