//! Finds which source files of a crate import from which.

use std::collections::{BTreeMap, BTreeSet};

use syn::visit::{self, Visit};

/// A module's path inside its crate, such as `["scatter", "kernel"]`. The root's path is empty.
pub(super) type Module = Vec<String>;

/// One file's use of an item that another file defines.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Import {
    pub(super) from: Module,
    pub(super) to: Module,
    pub(super) item: String,
}

/// The paths that one file mentions, outside its tests.
#[derive(Default)]
struct Mentions {
    paths: Vec<Vec<String>>,
    /// The path behind each name that a `use` brings in.
    aliases: BTreeMap<String, Vec<String>>,
    /// How many inline modules enclose the code being visited.
    depth: usize,
}

fn is_test(attributes: &[syn::Attribute]) -> bool {
    attributes.iter().any(|attribute| match &attribute.meta {
        syn::Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "test",
        other => other.path().is_ident("test"),
    })
}

impl Mentions {
    fn add(&mut self, path: &[String]) {
        let inside_the_file = path.iter().take(self.depth).take_while(|part| *part == "super");
        self.paths.push(path[inside_the_file.count()..].to_vec());
    }

    fn add_tree(&mut self, prefix: &[String], tree: &syn::UseTree) {
        let longer = |name: &syn::Ident| match name == "self" && !prefix.is_empty() {
            true => prefix.to_vec(),
            false => [prefix, &[name.to_string()]].concat(),
        };
        let (path, alias) = match tree {
            syn::UseTree::Path(step) => return self.add_tree(&longer(&step.ident), &step.tree),
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_tree(prefix, tree));
            }
            syn::UseTree::Glob(_) => return self.add(&[prefix, &["*".to_owned()]].concat()),
            syn::UseTree::Name(name) => (longer(&name.ident), None),
            syn::UseTree::Rename(name) => (longer(&name.ident), Some(name.rename.to_string())),
        };
        self.add(&path);
        if self.depth == 0 {
            self.aliases.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path);
        }
    }
}

impl Visit<'_> for Mentions {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Fn(item) if is_test(&item.attrs) => {}
            syn::Item::Mod(item) if is_test(&item.attrs) => {}
            syn::Item::Use(item) if is_test(&item.attrs) => {}
            syn::Item::Use(item) => self.add_tree(&[], &item.tree),
            syn::Item::Mod(item) => {
                self.depth += 1;
                visit::visit_item_mod(self, item);
                self.depth -= 1;
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.add(&Vec::from_iter(path.segments.iter().map(|part| part.ident.to_string())));
        }
        visit::visit_path(self, path);
    }
}

/// Follows a path through modules and re-exports, to the file that defines the item, and its name.
/// A path that ends at a module gives `None`.
fn resolve(
    files: &BTreeMap<Module, Mentions>,
    mut module: Module,
    path: &[String],
) -> Option<(Module, String)> {
    let (name, rest) = path.split_first()?;
    let child = [&module[..], std::slice::from_ref(name)].concat();
    match (name.as_str(), files.get(&module)?.aliases.get(name)) {
        ("crate", _) => module.clear(),
        ("super", _) => _ = module.pop(),
        ("self", _) => {}
        // A function can have its module's name, so a path that ends here prefers the alias.
        (_, alias) if files.contains_key(&child) && (alias.is_none() || !rest.is_empty()) => {
            module = child;
        }
        (_, Some(alias)) if alias[0] != *name || files.contains_key(&child) => {
            return resolve(files, module, &[alias, rest].concat());
        }
        _ => return Some((module, name.clone())),
    }
    resolve(files, module, rest)
}

/// Every import between the given source files. An item counts for the file that defines it, however
/// it is re-exported.
pub(super) fn imports(sources: &BTreeMap<Module, String>) -> Result<BTreeSet<Import>, String> {
    let mut files = BTreeMap::new();
    for (module, text) in sources {
        let syntax = syn::parse_file(text).map_err(|error| format!("{module:?}: {error}"))?;
        files.entry(module.clone()).or_insert_with(Mentions::default).visit_file(&syntax);
    }
    let mentions =
        files.iter().flat_map(|(from, file)| file.paths.iter().map(move |to| (from, to)));
    let resolved = mentions.filter_map(|(from, path)| {
        let (to, item) = resolve(&files, from.clone(), path)?;
        (to != *from).then(|| Import { from: from.clone(), to, item })
    });
    Ok(resolved.collect())
}
