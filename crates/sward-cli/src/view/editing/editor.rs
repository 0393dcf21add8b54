//! The editing tools' settings, and what is selected.

use eframe::egui::{Modifiers, Pos2, Vec2};
use sward::Ground;
use sward_edit::{Brush, Level, NewShape, Paint, Picked, ShapeId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::view) enum EditTool {
    Explain,
    Paint,
    Raise,
    Smooth,
    Flatten,
    Place,
    Move,
    Draw,
    Points,
}

impl EditTool {
    /// In the order of their number keys.
    pub(in crate::view) const ALL: [Self; 9] = {
        use EditTool::*;
        [Explain, Paint, Raise, Smooth, Flatten, Place, Move, Draw, Points]
    };

    pub(in crate::view) fn has_brush(self) -> bool {
        matches!(self, Self::Paint | Self::Raise | Self::Smooth | Self::Flatten)
    }

    pub(super) fn has_instances(self) -> bool {
        matches!(self, Self::Place | Self::Move)
    }

    pub(super) fn hint(self) -> &'static str {
        match self {
            Self::Explain => "Click the ground: why does it grow, or not?",
            Self::Paint => {
                "Drag to paint. Shift does the opposite, and Ctrl erases a layer's paint."
            }
            Self::Raise => "Hold the button to raise the ground. Shift lowers it.",
            Self::Smooth => "Hold the button to even out bumps.",
            Self::Flatten => "Levels the ground to the stroke's start.",
            Self::Place => "Click to place an instance, and drag to turn it.",
            Self::Move => {
                "Drag an instance to move it. Ctrl turns it, Shift resizes it, and Delete deletes it."
            }
            Self::Draw => "Click each point, and then press Enter. Escape starts over.",
            Self::Points => {
                "Drag a point. Click the selected line to insert one, or Ctrl+click to add one at its \
                 end. Delete removes the selected point or shape."
            }
        }
    }
}

/// What the Paint tool paints.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Coat {
    Layer(Paint),
    /// One of the level's masks, whoever reads it.
    Mask,
}

/// What the Draw tool draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Drawing {
    Path,
    Row,
    Road,
    Clearing,
    River,
    Lake,
    Sea,
}

impl Drawing {
    pub(super) const ALL: [Self; 7] = {
        use Drawing::*;
        [Path, Row, Road, Clearing, River, Lake, Sea]
    };
}

/// The left button while it is down.
pub(super) struct Drag {
    /// Those that were held when it went down.
    pub(super) modifiers: Modifiers,
    pub(super) start: Pos2,
    /// The ground as it was then, so that a brush does not climb the hill that it raises.
    pub(super) ground: Ground,
    /// Where the pointer was when the tool last acted, on the screen and on the ground.
    pub(super) last: Option<(Pos2, [f64; 2])>,
    /// The height of the ground where the stroke first met it.
    pub(super) height: Option<f64>,
    /// From the pointer to what it has taken hold of, if it holds anything.
    pub(super) grip: Option<Vec2>,
}

pub(in crate::view) struct Editor {
    pub(in crate::view) tool: EditTool,
    pub(in crate::view) brush: Brush,
    pub(super) coat: Coat,
    pub(super) mask: String,
    pub(super) value: f64,
    pub(super) shows_mask: bool,
    /// What Place places, and what a new row is made of.
    pub(super) mesh: String,
    pub(super) scale: f64,
    pub(super) drawing: Drawing,
    /// Of a new road or river, and between a new row's instances.
    pub(super) width: f64,
    pub(super) spacing: f64,
    /// The points that Draw has been given so far.
    pub(super) draft: Vec<[f64; 2]>,
    pub(super) picked: Option<Picked>,
    /// The selected shape, and perhaps one of its points.
    pub(super) selected: Option<(ShapeId, Option<usize>)>,
    pub(super) drag: Option<Drag>,
    pub(super) pointer: Pos2,
}

impl Editor {
    pub(in crate::view) fn new() -> Self {
        let (mask, mesh, draft, picked, selected, drag, pointer) = Default::default();
        Self {
            tool: EditTool::Explain,
            brush: Brush::new(10.0),
            coat: Coat::Layer(Paint::In),
            value: 1.0,
            shows_mask: true,
            scale: 1.0,
            drawing: Drawing::Path,
            width: 6.0,
            spacing: 8.0,
            mask,
            mesh,
            draft,
            picked,
            selected,
            drag,
            pointer,
        }
    }

    pub(in crate::view) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Lets go of whatever an undo or a reload may have taken away.
    pub(in crate::view) fn forget(&mut self) {
        (self.picked, self.selected, self.drag) = Default::default();
    }

    /// Replaces the names that the level does not have by its first ones.
    pub(in crate::view) fn fit_names(&mut self, level: &Level) {
        let rules = &level.settings().rules;
        if rules.mesh(&self.mesh).is_none() {
            self.mesh = rules.meshes.first().map(|mesh| mesh.name.clone()).unwrap_or_default();
        }
        if rules.mask(&self.mask).is_none() {
            self.mask = rules.masks.first().map(|mask| mask.name.clone()).unwrap_or_default();
        }
    }

    pub(super) fn new_shape(&self, drawing: Drawing) -> NewShape {
        match drawing {
            Drawing::Path => NewShape::Path,
            Drawing::Row => NewShape::Row(self.mesh.clone(), self.spacing),
            Drawing::Road => NewShape::Road(self.width),
            Drawing::Clearing => NewShape::Clearing,
            Drawing::River => NewShape::River(self.width),
            Drawing::Lake => NewShape::Lake,
            Drawing::Sea => NewShape::Sea,
        }
    }
}
