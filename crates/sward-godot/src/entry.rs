//! What Godot calls when it loads the library.
#![allow(unsafe_code)]

use godot::prelude::*;

use crate::keys::Class;
use crate::scene::*;
use crate::{help, node};

struct Sward;

fn classes() -> [Class; 16] {
    [
        Class::of::<node::SwardWorld>(),
        Class::of::<SwardLayer>(),
        Class::of::<SwardMesh>(),
        Class::of::<SwardMask>(),
        Class::of::<SwardWindProfile>(),
        Class::of::<SwardPlacedGroup>(),
        Class::of::<SwardKeepOut>(),
        Class::of::<SwardZone>(),
        Class::of::<SwardWater>(),
        Class::of::<SwardRow>(),
        Class::of::<SwardPath>(),
        Class::of::<SwardSurface>(),
        Class::of::<SwardViewer>(),
        Class::of::<SwardFollower>(),
        Class::of::<SwardBender>(),
        Class::of::<SwardWindSource>(),
    ]
}

// SAFETY: the library has one entry point, and its threads have all ended when its objects are freed.
#[gdextension]
unsafe impl ExtensionLibrary for Sward {
    fn on_stage_init(stage: InitStage) {
        match stage {
            InitStage::Scene => classes().iter().for_each(Class::register),
            InitStage::Editor => classes().iter().for_each(help::register),
            _ => {}
        }
    }
}
