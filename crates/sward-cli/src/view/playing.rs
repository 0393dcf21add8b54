//! The tools that do what a player would, and taking that back.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec3Swizzles};
use sward::{Bender, Error, Mask, World};

use super::picking::Ray;

/// The bytes of ground that can be taken back.
pub(super) const UNDO_BYTES: usize = 512 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Explain,
    Raise,
    Dig,
    Flatten,
    Cut,
    Fell,
    Paint,
    Tread,
    Blast,
}

impl Tool {
    /// In the order of their number keys.
    pub(super) const ALL: [Self; 9] = {
        use Tool::*;
        [Explain, Raise, Dig, Flatten, Cut, Fell, Paint, Tread, Blast]
    };

    pub(super) fn hint(self) -> &'static str {
        match self {
            Self::Explain => "Click the ground: why does it grow, or not?",
            Self::Raise => "Hold the button to raise the ground.",
            Self::Dig => "Hold the button to lower the ground.",
            Self::Flatten => "Levels the ground to the stroke's start.",
            Self::Cut => "Cuts a hole. With Shift it mends one.",
            Self::Fell => "Click a tree.",
            Self::Paint => "Paints a mask toward a value.",
            Self::Tread => "Hold the button to push grass aside.",
            Self::Blast => "Click to set off a blast of air.",
        }
    }
}

/// What one press of the button has done.
#[derive(Default)]
struct Stroke {
    height: f64,
    brush_steps: usize,
    felled: Option<(String, u64)>,
    /// A mask, and the values that undoing or redoing it gives its texels.
    painted: Option<(String, BTreeMap<[i32; 2], f32>)>,
}

/// A key that waits for the stroke that is ending in its frame.
#[derive(Clone, Copy)]
pub(super) enum Owed {
    Undo,
    Redo,
}

/// The pointer while its button is down.
#[derive(Clone, Copy)]
pub(super) struct Press {
    pub(super) ray: Ray,
    pub(super) is_shifted: bool,
    /// Since the last frame.
    pub(super) seconds: f64,
}

#[derive(Default)]
pub(super) struct Tools {
    pub(super) tool: Tool,
    pub(super) radius: f64,
    pub(super) mask: String,
    pub(super) value: f64,
    /// Where the ground's color is out of date.
    pub(super) repainted: Vec<[f64; 4]>,
    pub(super) owed: Vec<Owed>,
    pub(super) undone: usize,
    pub(super) redone: usize,
    pub(super) strokes: usize,
    current: Option<Stroke>,
    done: Vec<Stroke>,
    taken_back: Vec<Stroke>,
    /// The keys of the benders that are there.
    benders: [bool; 2],
}

impl Tools {
    pub(super) fn new() -> Self {
        Self { radius: 6.0, ..Self::default() }
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.taken_back.is_empty()
    }

    pub(super) fn is_in_a_stroke(&self) -> bool {
        self.current.is_some()
    }

    pub(super) fn forget(&mut self) {
        self.strokes += usize::from(self.current.is_some());
        (self.current, self.done, self.taken_back, self.benders) = Default::default();
    }

    /// One frame, with the button down or up.
    pub(super) fn apply(
        &mut self,
        world: &mut World,
        press: Option<Press>,
        feet: Option<DVec3>,
    ) -> Result<(), Error> {
        let trodden = press.filter(|_| self.tool == Tool::Tread).and_then(|press| press.ray.ground);
        let now = world.seconds();
        let benders = [feet.map(|at| (at, 0.9)), trodden.map(|at| (at, self.radius / 3.0))];
        for (key, bender) in benders.into_iter().enumerate() {
            let was_set = std::mem::replace(&mut self.benders[key], bender.is_some());
            match (world.wind_mut(), bender, was_set) {
                (Some(wind), Some((at, radius)), _) => {
                    wind.set_bender(now, key as u64, Bender::new(at.into(), radius))?
                }
                (Some(wind), None, true) => wind.remove_bender(now, key as u64)?,
                _ => {}
            }
        }
        let Some(press) = press else {
            let stroke = self.current.take().filter(|stroke| {
                stroke.brush_steps > 0 || stroke.felled.is_some() || stroke.painted.is_some()
            });
            self.strokes += usize::from(stroke.is_some());
            self.taken_back.retain(|_| stroke.is_none());
            self.done.extend(stroke);
            return Ok(());
        };
        let is_new = self.current.is_none();
        let stroke = self.current.get_or_insert_with(|| Stroke {
            height: press.ray.ground.map_or(f64::NAN, |at| at.y),
            ..Stroke::default()
        });
        if self.tool == Tool::Fell && is_new {
            stroke.felled = press
                .ray
                .instance(world, 2.5)
                .map(|found| (found.layer.to_owned(), found.transform.id));
            return stroke.felled.iter().try_for_each(|(layer, id)| world.remove(layer, *id));
        }
        let Some(point) = press.ray.ground else { return Ok(()) };
        let (at, radius, meters) =
            (point.xz().into(), self.radius, 0.5 * self.radius * press.seconds);
        match self.tool {
            Tool::Raise => world.ground_mut().raise(at, radius, meters)?,
            Tool::Dig => world.ground_mut().raise(at, radius, -meters)?,
            Tool::Flatten => {
                let height = if stroke.height.is_nan() { point.y } else { stroke.height };
                world.ground_mut().flatten(at, radius, height)?
            }
            Tool::Cut if press.is_shifted => world.ground_mut().fill(at, radius)?,
            Tool::Cut => world.ground_mut().hole(at, radius)?,
            Tool::Paint => return self.paint(world, point.xz()),
            Tool::Blast if is_new => {
                return world
                    .wind_mut()
                    .map_or(Ok(()), |wind| wind.blast(now, point.into(), 6.0 * radius, 40.0));
            }
            _ => return Ok(()),
        }
        stroke.brush_steps += 1;
        Ok(())
    }

    fn paint(&mut self, world: &mut World, at: DVec2) -> Result<(), Error> {
        let mask = world.rules().masks.into_iter().find(|mask| mask.name == self.mask);
        let (Some(stroke), Some(mask)) = (&mut self.current, mask) else { return Ok(()) };
        let (origin, spacing) = (DVec2::from(mask.origin), DVec2::from(mask.spacing));
        // A fine mask under a wide brush would be too much to remember.
        let radius = self.radius.min(200.0 * spacing.min_element());
        let [first, last] =
            [-radius, radius].map(|by| ((at + by - origin) / spacing).round().as_ivec2());
        let (_, before) =
            stroke.painted.get_or_insert_with(|| (mask.name.clone(), BTreeMap::new()));
        for texel in
            (first.y..=last.y).flat_map(|row| (first.x..=last.x).map(move |column| [column, row]))
        {
            if let std::collections::btree_map::Entry::Vacant(entry) = before.entry(texel) {
                entry.insert(value_of(world, &mask, texel)?);
            }
        }
        self.repainted.push([at.x - radius, at.y - radius, at.x + radius, at.y + radius]);
        world.paint(&mask.name, at.into(), radius, self.value)
    }

    /// Takes back the last stroke.
    pub(super) fn undo(&mut self, world: &mut World) -> Result<(), Error> {
        let Some(mut stroke) = self.done.pop_if(|_| self.current.is_none()) else { return Ok(()) };
        self.undone += 1;
        (0..stroke.brush_steps).for_each(|_| _ = world.ground_mut().undo());
        stroke.felled.iter().try_for_each(|(layer, id)| world.bring_back(layer, *id))?;
        self.swap_paint(&mut stroke, world)?;
        self.taken_back.push(stroke);
        Ok(())
    }

    /// Does again the stroke that was last taken back, unless there has been another since.
    pub(super) fn redo(&mut self, world: &mut World) -> Result<(), Error> {
        let Some(mut stroke) = self.taken_back.pop_if(|_| self.current.is_none()) else {
            return Ok(());
        };
        self.redone += 1;
        (0..stroke.brush_steps).for_each(|_| _ = world.ground_mut().redo());
        stroke.felled.iter().try_for_each(|(layer, id)| world.remove(layer, *id))?;
        self.swap_paint(&mut stroke, world)?;
        self.done.push(stroke);
        Ok(())
    }

    /// Gives the texels that a stroke painted its values, and it theirs.
    fn swap_paint(&mut self, stroke: &mut Stroke, world: &mut World) -> Result<(), Error> {
        let everywhere = [f64::MIN, f64::MIN, f64::MAX, f64::MAX];
        self.repainted.extend((stroke.brush_steps == 0).then_some(everywhere));
        let Some((name, texels)) = &mut stroke.painted else { return Ok(()) };
        let rules = world.rules();
        let mask = rules.mask(name).ok_or_else(|| Error::UnknownMask(name.clone()))?;
        let now = texels.keys().map(|&texel| value_of(world, mask, texel));
        let now = now.collect::<Result<Vec<_>, _>>()?;
        texels.iter_mut().zip(now).try_for_each(|((&texel, value), now)| {
            world.write_mask(name, texel, 1, &[std::mem::replace(value, now)])
        })
    }
}

fn value_of(world: &World, mask: &Mask, texel: [i32; 2]) -> Result<f32, Error> {
    let point = [0, 1].map(|axis| mask.origin[axis] + f64::from(texel[axis]) * mask.spacing[axis]);
    world.mask_at(&mask.name, point)
}

#[test]
fn each_stroke_changes_the_world_and_is_undone_and_redone_whole() {
    let text = "format = 1\nground.flat = 0\nmasks.wet.value = 0.6\nmeshes.oak.plant = 'oak'\n[[layers]]\nname = 'wood'\nmask = 'wet'\nspacing = 4\ncollision = true\nmeshes = [{ mesh = 'oak' }]";
    let mut world =
        sward_io::WorldFile::parse(text, "").unwrap().start(Default::default()).unwrap();
    world.add_viewer(sward::Viewer::at([0.0; 3])).unwrap();
    world.ground_mut().set_undo_cap(UNDO_BYTES);
    let (mut tools, mut saves) = (Tools { mask: "wet".to_owned(), ..Tools::new() }, Vec::new());
    for tool in [Tool::Fell, Tool::Raise, Tool::Dig, Tool::Flatten, Tool::Paint, Tool::Cut] {
        world.settle();
        saves.push(world.save());
        tools.tool = tool;
        for x in [0.0, 3.0, 5.0] {
            let (camera, ground) =
                (DVec3::new(0.0, 5.0, 20.0), DVec3::new(x + saves.len() as f64, 0.0, 0.0));
            let (way, ground) = ((ground - camera).normalize(), Some(ground));
            let press = Press { ray: Ray { camera, way, ground }, is_shifted: false, seconds: 0.1 };
            tools.apply(&mut world, Some(press), None).unwrap();
        }
        tools.apply(&mut world, None, None).unwrap();
        assert!(!saves.contains(&world.save()), "{tool:?}");
    }
    saves.push(world.save());
    for _ in 0..2 {
        for save in saves.iter().rev().skip(1) {
            tools.undo(&mut world).unwrap();
            assert!(world.save() == *save);
        }
        assert!(!tools.can_undo());
        for save in &saves[1..] {
            tools.redo(&mut world).unwrap();
            assert!(world.save() == *save);
        }
    }
    assert!(!tools.can_redo() && (tools.strokes, tools.undone, tools.redone) == (6, 12, 12));
}
