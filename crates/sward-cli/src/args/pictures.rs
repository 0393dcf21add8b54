//! The flags of `render` and `view`.

use std::path::PathBuf;

use clap::{Args, value_parser};

use super::inputs::Inputs;
use super::values::{coordinates, extension, within};
use super::wind::TIMES;

const MOST_SIDE: u32 = 8192;
const MOST_FRAMES: f64 = 10_000.0;

/// What `render` and `view` share.
#[derive(Args)]
pub(crate) struct SceneArgs {
    /// The world file [default: the built-in world]
    pub(crate) world: Option<PathBuf>,
    /// Where the camera is [default: the world's `[view]`, or else a good place]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = coordinates::<3>, requires = "look_at")]
    pub(crate) camera: Option<[f64; 3]>,
    /// What it looks at
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = coordinates::<3>, requires = "camera")]
    pub(crate) look_at: Option<[f64; 3]>,
    /// The sun's direction from +Z toward +X, and its height, in degrees
    #[arg(long, value_name = "AROUND,ABOVE", allow_hyphen_values = true, value_parser = coordinates::<2>)]
    pub(crate) sun: Option<[f64; 2]>,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub(crate) size: [u32; 2],
    /// Do the steps of an edit script: first, or spread over an animation
    #[arg(long, value_name = "SCRIPT")]
    pub(crate) edits: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) inputs: Inputs,
}

#[derive(Args)]
pub(crate) struct RenderArgs {
    #[command(flatten)]
    pub(crate) scene: SceneArgs,
    /// The wind's time, in seconds [default: the save's, or 0]
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = within(TIMES))]
    pub(crate) time: Option<f64>,
    /// Make an animation of this many seconds from that time on
    #[arg(long, value_name = "SECONDS", allow_hyphen_values = true, value_parser = within([0.001, 86_400.0]))]
    pub(crate) duration: Option<f64>,
    /// An animation's frames a second
    #[arg(long, value_name = "N", default_value_t = 20, requires = "duration", value_parser = value_parser!(u16).range(1..=100))]
    pub(crate) fps: u16,
    /// The picture (.png or .jpg), or the animation (.png or .gif)
    #[arg(short, long, value_name = "FILE", value_parser = picture)]
    pub(crate) output: (PathBuf, PictureFormat),
}

#[derive(Args)]
pub(crate) struct ViewArgs {
    #[command(flatten)]
    pub(crate) scene: SceneArgs,
    /// Start by playing, and not by editing the level. --save, --load and --edits do that too
    #[arg(long)]
    pub(crate) play: bool,
    /// Keep what is done while playing in this save: a new one, or the one that is loaded
    #[arg(long, value_name = "SAVE")]
    pub(crate) save: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PictureFormat {
    Png,
    Jpeg,
    Gif,
}

impl RenderArgs {
    pub(crate) fn frames(&self) -> u32 {
        self.duration.map_or(1.0, |seconds| (seconds * f64::from(self.fps) - 1e-6).ceil().max(1.0))
            as u32
    }

    pub(super) fn conflict(&self) -> Option<&'static str> {
        if self.duration.is_some() && self.output.1 == PictureFormat::Jpeg {
            return Some("an animation needs -o FILE.png or FILE.gif");
        }
        (f64::from(self.frames()) > MOST_FRAMES)
            .then_some("the animation would have over 10,000 frames")
    }
}

fn picture(text: &str) -> Result<(PathBuf, PictureFormat), String> {
    let format = match &*extension(text) {
        "png" => PictureFormat::Png,
        "jpg" | "jpeg" => PictureFormat::Jpeg,
        "gif" => PictureFormat::Gif,
        _ => {
            return Err("the extension picks the output, and must be .png, .jpg or .gif".to_owned());
        }
    };
    Ok((text.into(), format))
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MOST_SIDE).contains(side));
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| {
        format!("it takes a width and a height from 1 to {MOST_SIDE}, such as 1280x720")
    })
}
