//! What a bake or a replay says of the instances when it is done.

use std::path::PathBuf;

use serde_json::json;
use sward_io::WorldFile;

use super::Source;
use super::pipeline::Tally;
use super::tile_files::Committed;
use crate::args::RunArgs;
use crate::extent::describe;
use crate::outcome::{Report, counted, grouped, to_json};

#[derive(Clone)]
pub(super) struct Line {
    pub(super) name: String,
    /// `None` for a placed group.
    pub(super) key: Option<String>,
    pub(super) tally: Tally,
}

pub(crate) struct Summary {
    lines: Vec<Line>,
    pub(crate) total: Tally,
    source: Source,
    /// How to read the heightmap that was written.
    pub(super) ground_keys: Option<String>,
    /// Where the save that was replaced is kept.
    pub(super) earlier_save: Option<PathBuf>,
    pub(super) tiles: Option<Committed>,
}

impl Summary {
    pub(super) fn of(mut lines: Vec<Line>, source: Source) -> Self {
        lines.sort_by(|a, b| a.name.cmp(&b.name));
        // A row has a group for each of its meshes.
        lines.dedup_by(|next, first| {
            (next.name == first.name).then(|| first.tally.add(&next.tally)).is_some()
        });
        let mut total = Tally::default();
        for Line { tally, .. } in &lines {
            total.add(tally);
            total.scatter_time += tally.scatter_time;
        }
        Self { lines, total, source, ground_keys: None, earlier_save: None, tiles: None }
    }

    /// Adds the summary of another tile, which has the same layers and groups.
    pub(super) fn add(&mut self, other: &Self) {
        let add = |own: &mut Tally, other: &Tally| {
            own.add(other);
            own.scatter_time += other.scatter_time;
        };
        add(&mut self.total, &other.total);
        if self.lines.is_empty() {
            return self.lines.clone_from(&other.lines);
        }
        self.lines.iter_mut().zip(&other.lines).for_each(|(a, b)| add(&mut a.tally, &b.tally));
    }

    /// Puts the table and the digest around what the command itself has to say.
    pub(crate) fn report(&self, world: &WorldFile, args: &RunArgs, own: Report) -> Report {
        let digest = self.total.digest.to_string();
        let mut text = format!("{}\n{} Digest: {digest}\n", self.table(), own.text);
        if self.total.instances + self.total.hidden == 0 {
            text += &format!("Nothing grows here. The ground is {}.\n", describe(&world.ground));
        }
        text.extend(self.tiles.as_ref().map(about_tiles));
        let whole = args.output.iter().filter(|_| self.tiles.is_none());
        let written = whole.map(|output| &output.path).chain(&args.save);
        text.extend(written.map(|path| format!("Wrote {}\n", path.display())));
        text += &super::file::remark_on(self.earlier_save.as_deref());

        if let Some(((path, _), keys)) = args.ground.as_ref().zip(self.ground_keys.as_ref()) {
            let keys = String::from_iter(keys.lines().map(|line| format!("    {line}\n")));
            text +=
                &format!("Wrote {}, which these keys of [ground] read:\n{keys}", path.display());
        }

        let layers = self.lines.iter().map(|Line { name, key, tally }| {
            let mut layer = json!({
                "name": name,
                "key": key.as_ref().unwrap_or(name),
                "placed": key.is_none(),
                "instances": tally.instances,
                "hidden": tally.hidden,
                "digest": tally.digest.to_string(),
            });
            if self.source == Source::GrownWithRejections {
                layer["rejections"] =
                    tally.rejections.iter().map(|(cause, count)| (cause.key(), *count)).collect();
            }
            if self.source != Source::Resident {
                layer["cells"] = tally.cells.into();
            }
            layer
        });
        let mut json = json!({ "ok": true, "instances": self.total.instances, "digest": digest });
        for (key, value) in own.json.as_object().into_iter().flatten() {
            json[key] = value.clone();
        }
        if args.save.is_some() {
            json["earlier"] = self.earlier_save.as_ref().map(|path| path.to_string_lossy()).into();
        }
        if let Some(Committed { index, tiles, removed, kept, strangers }) = &self.tiles {
            let names =
                |paths: &[PathBuf]| paths.iter().map(|path| path.to_string_lossy()).collect();
            (json["tiles"], json["index"]) = (tiles.clone().into(), index.to_string_lossy().into());
            json["removed_tiles"] = (*removed).into();
            (json["kept"], json["other_files"]) = (names(kept), names(strangers));
        }
        self.ground_keys.iter().for_each(|keys| json["ground_keys"] = keys.as_str().into());
        (json["layers"], json["problems"]) = (layers.collect(), to_json(&world.warnings));
        Report { text, json }
    }

    fn table(&self) -> String {
        let width = self.lines.iter().map(|line| line.name.chars().count()).fold(5, usize::max);
        let is_shown = [self.source != Source::Resident, true, self.total.hidden > 0];
        let line = |name: &str, cells: [String; 3]| {
            let cells = cells.iter().zip(is_shown).filter(|(_, is_shown)| *is_shown);
            let cells: String = cells.map(|(cell, _)| format!(" {cell:>15}")).collect();
            format!("{name:width$}{cells}\n")
        };
        let counts = |tally: &Tally| [tally.cells, tally.instances, tally.hidden].map(grouped);
        let mut text = line("Layer", ["Cells", "Instances", "Hidden"].map(String::from));
        for Line { name, key, tally } in &self.lines {
            let mut cells = counts(tally);
            if key.is_none() {
                cells[0] = "placed".to_owned();
            }
            text += &line(name, cells);
        }
        text += &line("Total", counts(&self.total));
        for Line { name, tally, .. } in
            self.lines.iter().filter(|line| !line.tally.rejections.is_empty())
        {
            text += &format!("\nOf the cells of {name}, each rule rejects:\n");
            let mut rules: Vec<_> = tally.rejections.iter().collect();
            rules.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            for (cause, &count) in rules {
                let percent = 100.0 * count as f64 / tally.cells as f64;
                text += &format!("  {:14}{:>15} {percent:5.1}%\n", cause.key(), grouped(count));
            }
        }
        text
    }
}

fn about_tiles(Committed { index, tiles, removed, kept, strangers }: &Committed) -> String {
    let count = counted(tiles.len() as u64, "tile", "tiles");
    let names =
        [tiles.first(), tiles.last()].map(|tile| tile.and_then(|tile| tile["file"].as_str()));
    let names = match names {
        [Some(first), Some(last)] if first != last => format!(", from {first} to {last}"),
        [only, _] => only.map_or(String::new(), |only| format!(", {only}")),
    };
    let mut text = format!("Wrote {count}{names}, and the index {}\n", index.display());
    if *removed > 0 {
        let count = counted(*removed, "tile", "tiles");
        text += &format!("Deleted {count} of the last bake, which this one does not have.\n");
    }
    for path in kept {
        text += &format!("A file that was not as a bake left it is now {}.\n", path.display());
    }
    for path in strangers {
        text += &format!("{} is named like a tile, but is not of this bake.\n", path.display());
    }
    text
}
