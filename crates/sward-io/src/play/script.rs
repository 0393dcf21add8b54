//! Edit scripts: what a player does, as TOML.

use std::path::{Path, PathBuf};

use sward::{Area, Ground, GroundDef, GroundEditor, Layers, Severity, World, limits};

use crate::document::{self, Report, TOP, Table};
use crate::files::diagnostic::Source;
use crate::files::storage::Storage;
use crate::{Diagnostic, Error};

const ACTIONS: [&str; 10] =
    ["viewer", "raise", "flatten", "smooth", "hole", "fill", "undo", "remove", "ticks", "settle"];
/// What messages call the table of each brush.
const BRUSHES: [&str; 5] = ["a `raise`", "a `flatten`", "a `smooth`", "a `hole`", "a `fill`"];
const MOST_TICKS: u32 = 10_000_000;

/// One step of a [`Script`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Step {
    /// Moves the viewer to an `[x, z]`.
    Viewer([f64; 2]),
    /// Applies a brush at an `[x, z]`, with a radius.
    Brush(Brush, [f64; 2], f64),
    /// Undoes this many brush steps.
    Undo(u32),
    /// Removes the instances whose pivots are within a radius of an `[x, z]`. The list has the
    /// names or keys of the layers and placed groups to remove from. An empty list means all of
    /// them.
    Remove([f64; 2], f64, Vec<String>),
    /// Lets this many frames pass.
    Ticks(u32),
    /// Lets as many frames pass as the work needs.
    Settle,
}

/// One of a [`GroundEditor`]'s brushes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Brush {
    /// Raises the ground by this many meters.
    Raise(f64),
    /// Flattens the ground to this height.
    Flatten(f64),
    /// See [`GroundEditor::smooth`].
    Smooth,
    /// See [`GroundEditor::hole`].
    Hole,
    /// See [`GroundEditor::fill`].
    Fill,
}

impl Brush {
    fn apply(
        self,
        mut ground: GroundEditor<'_>,
        at: [f64; 2],
        radius: f64,
    ) -> Result<(), sward::Error> {
        match self {
            Self::Raise(by) => ground.raise(at, radius, by),
            Self::Flatten(to) => ground.flatten(at, radius, to),
            Self::Smooth => ground.smooth(at, radius),
            Self::Hole => ground.hole(at, radius),
            Self::Fill => ground.fill(at, radius),
        }
    }
}

/// An edit script: a list of steps that a player might take, read from TOML.
///
/// ```
/// let text = "[[steps]]\nraise = { at = [0, 0], radius = 4, by = 2 }";
/// let mut ground = sward::Ground::flat(Default::default(), 0.0).unwrap();
/// sward_io::Script::parse(text, "dig.toml")?.apply_all(&mut ground)?;
/// assert_eq!(ground.sample([1.0, 0.0]).unwrap().height, 2.0);
/// # Ok::<(), sward_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Script {
    /// Each step, with its byte offset in the text.
    steps: Vec<(Step, usize)>,
    warnings: Vec<Diagnostic>,
    undoes: bool,
    path: PathBuf,
    text: String,
}

impl Script {
    /// Loads a script. An error lists every problem, not only the first.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse(&Storage::Disk.read_text(path.as_ref(), document::MOST_MEBIBYTES)?, path)
    }

    /// Reads a script from its text. Messages name `path`.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self, Error> {
        let (path, report) = (path.as_ref(), Report::default());
        let steps =
            document::parse(text, &report).map(|root| steps(&Table::root(&root, TOP, &report)));
        let (steps, warnings) =
            document::conclude(steps, &Source::new(path, text), report, Vec::new())?;
        let undoes = steps.iter().any(|(step, _)| matches!(step, Step::Undo(_)));
        Ok(Self { steps, warnings, undoes, path: path.to_owned(), text: text.to_owned() })
    }

    /// Returns the steps in order.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &Step> + ExactSizeIterator {
        self.steps.iter().map(|(step, _)| step)
    }

    /// Warnings about things that are allowed, but are probably mistakes.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Returns the position of the last `viewer` step, if there is one.
    pub fn last_viewer(&self) -> Option<[f64; 2]> {
        let viewer = |step: &Step| if let Step::Viewer(at) = step { Some(*at) } else { None };
        self.steps().rev().find_map(viewer)
    }

    /// Applies one step to a world's ground or plants. Steps that move the viewer or let time pass
    /// do nothing here: they are the caller's job. If the script has an `undo` step, this also
    /// lifts the ground's limit on undo memory.
    pub fn play(&self, index: usize, world: &mut World) -> Result<(), Error> {
        let Some((Step::Remove(at, radius, names), _)) = self.steps.get(index) else {
            return self.edit(index, world.ground_mut());
        };
        let key =
            |name: &String| world.layer(name).map_or(name.clone(), |layer| layer.key().to_owned());
        let layers =
            if names.is_empty() { Layers::All } else { Layers::only(names.iter().map(key)) };
        world.remove_in(&Area::Circle(*at, *radius), &layers).map_err(|error| match error {
            sward::Error::UnknownLayer(name) => {
                self.refused(index, format!("no layer or placed group is named {name:?}"))
            }
            error => self.refused(index, error),
        })
    }

    /// Applies every step to a ground that belongs to no world. A `remove` step is an error.
    pub fn apply_all(&self, ground: &mut Ground) -> Result<(), Error> {
        (0..self.steps.len()).try_for_each(|index| self.edit(index, ground.edit()))
    }

    fn edit(&self, index: usize, mut ground: GroundEditor<'_>) -> Result<(), Error> {
        if self.undoes {
            ground.set_undo_cap(usize::MAX);
        }
        match self.steps.get(index).map(|(step, _)| step) {
            Some(&Step::Brush(brush, at, radius)) => {
                brush.apply(ground, at, radius).map_err(|error| self.refused(index, error))
            }
            Some(&Step::Undo(count)) if !(0..count).all(|_| ground.undo()) => {
                Err(self.refused(index, "the ground has fewer steps to undo"))
            }
            Some(Step::Remove(..)) => {
                Err(self.refused(index, "`remove` needs a world to be played in"))
            }
            _ => Ok(()),
        }
    }

    fn refused(&self, index: usize, cause: impl std::fmt::Display) -> Error {
        let (source, cause) =
            (Source::new(&self.path, &self.text), format!("step {}: {cause}", index + 1));
        Error { diagnostics: vec![source.diagnostic(Severity::Error, self.steps[index].1, cause)] }
    }
}

fn steps(root: &Table<'_>) -> Vec<(Step, usize)> {
    root.get::<u32>("format");
    if !root.has("steps") {
        root.report(Severity::Warning, "", "this script has no [[steps]]");
    }
    let mut undoable = 0;
    let steps = root.list("steps", "a step", |_, table| step(table?, &mut undoable));
    steps.into_iter().flatten().flatten().collect()
}

fn step(table: &Table<'_>, undoable: &mut u32) -> Option<(Step, usize)> {
    // A misspelled action is reported as that, and not as a missing one too.
    if !table.is_empty() && !ACTIONS.iter().any(|action| table.has(action)) {
        return None;
    }
    let action = table.one_of(&ACTIONS)?;
    let refuse = |cause: String| {
        table.error(action, format!("`{action}` {cause}"));
        None
    };
    let step = match action {
        "viewer" => match table.get::<[f64; 2]>(action)? {
            at if at.iter().all(|meters| meters.abs() <= limits::COORDINATE) => Step::Viewer(at),
            _ => refuse(format!("must be within {} m of zero", limits::COORDINATE))?,
        },
        "undo" => match table.get(action)? {
            count if count <= *undoable => {
                *undoable -= count;
                Step::Undo(count)
            }
            count => {
                refuse(format!("is {count}, but the brush steps left to undo are {undoable}"))?
            }
        },
        "ticks" => match table.get(action)? {
            count if count <= MOST_TICKS => Step::Ticks(count),
            count => refuse(format!("is {count}, but the limit is {MOST_TICKS}"))?,
        },
        "remove" => removal(&table.table(action, "a `remove`")?)?,
        "settle" if table.get(action)? => Step::Settle,
        "settle" => refuse("can only be true; to do nothing, leave the step out".to_owned())?,
        _ => {
            *undoable += 1;
            let what = BRUSHES.iter().find(|name| name.contains(action))?;
            brush(action, &table.table(action, what)?)?
        }
    };
    Some((step, table.offset_of(action)))
}

fn removal(table: &Table<'_>) -> Option<Step> {
    let (at, radius) = (table.require::<[f64; 2]>("at"), table.require("radius"));
    let layers = table.get::<Vec<String>>("layers");
    let most = limits::COORDINATE;
    if at.is_some_and(|at| !at.iter().all(|meters| meters.abs() <= most)) {
        table.error("at", format!("`at` must be within {most} m of zero"));
    }
    if radius.is_some_and(|radius| !(0.0..=most).contains(&radius)) {
        table.error("radius", format!("`radius` must be from 0 to {most}"));
    }
    if layers.as_ref().is_some_and(Vec::is_empty) {
        table.error("layers", "`layers` is empty; leave it out to remove from all");
    }
    Some(Step::Remove(at?, radius?, layers.unwrap_or_default()))
}

fn brush(action: &str, table: &Table<'_>) -> Option<Step> {
    let (at, radius) = (table.require("at"), table.require("radius"));
    let brush = match action {
        "raise" => Brush::Raise(table.require("by")?),
        "flatten" => Brush::Flatten(table.require("to")?),
        "smooth" => Brush::Smooth,
        "hole" => Brush::Hole,
        _ => Brush::Fill,
    };
    // On a ground with nothing loaded, a brush checks its numbers and can do no more.
    let mut nothing = Ground::empty(GroundDef::default(), [2; 2]).ok()?;
    if let Err(sward::Error::Invalid(problems)) = brush.apply(nothing.edit(), at?, radius?) {
        for problem in problems {
            table.error(problem.path.trim_start_matches("brush."), problem.message);
        }
    }
    Some(Step::Brush(brush, at?, radius?))
}
