//! `sward render`, and what it shares with `sward view`.

mod encoding;
mod vantage;

use std::time::Instant;

use serde_json::json;
use sward::limits::COORDINATE;
use sward::{Viewer, World, WorldDef};
use sward_io::{Script, WorldFile};
use sward_render::{Offscreen, Renderer, View};

use crate::args::{RenderArgs, SceneArgs};
use crate::inputs::skip_moved_events;
use crate::outcome::{Failure, Report, counted, grouped, to_json};
use crate::output::{self, Progress};
use encoding::Encoder;

impl From<sward_render::Error> for Failure {
    fn from(error: sward_render::Error) -> Self {
        Self::Other(error.to_string())
    }
}

/// By the flags, or else the file, or else by looking around.
pub(crate) fn opening_view(
    args: &SceneArgs,
    file: &WorldFile,
    world: &World,
) -> Result<View, Failure> {
    let sun = args.sun.or(file.view.sun);
    let given = args.camera.zip(args.look_at).map(Into::into).or(file.view.camera);
    let mut view = given
        .map_or_else(|| vantage::choose(world), |[camera, look_at]| View::new(camera, look_at));
    view.sun = sun.unwrap_or(view.sun);
    view.visibility = file.view.visibility.unwrap_or(view.visibility);
    view.has_backdrop = file.view.backdrop.unwrap_or(view.has_backdrop);
    view.validate()?;
    let [x, y, z] = view.camera;
    if let Some(height) = world.ground().sample([x, z]).map(|ground| ground.height)
        && f64::from(height) > y
    {
        crate::outcome::tell(format_args!(
            "warning: the camera is under the ground, which is at a height of {height:.1} there"
        ));
    } else if let Some(level) = world.water_map().level_at([x, z]).filter(|&level| level > y) {
        crate::outcome::tell(format_args!(
            "warning: the camera is under the water, which is at a height of {level:.1} there"
        ));
    }
    Ok(view)
}

/// Of the meshes that something shows, and that `is_wanted`.
pub(crate) fn give_models(
    renderer: &mut Renderer,
    file: &WorldFile,
    world: &World,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<(), Failure> {
    let in_layers =
        file.rules.layers.iter().flat_map(|layer| &layer.meshes).map(|choice| &*choice.mesh);
    let used: std::collections::BTreeSet<_> =
        in_layers.chain(world.placed_groups().map(|(_, group)| &*group.mesh().name)).collect();
    // All are read first, so that a bad file changes none.
    let wanted = used.into_iter().filter(|name| is_wanted(name));
    let models = wanted.filter_map(|name| Some(file.model(name)?.map(|model| (name, model))));
    let models = models.collect::<Result<Vec<_>, _>>()?;
    Ok(models.iter().try_for_each(|(name, model)| renderer.set_model(name, model))?)
}

/// Of the ground and the surfaces. A surface whose materials cannot be read is drawn as plain stone.
pub(crate) fn give_land_looks(renderer: &mut Renderer, file: &WorldFile) -> Result<(), Failure> {
    renderer.set_ground_look(file.ground_look()?.as_ref())?;
    for read in file.surface_models() {
        match read {
            Ok((triangles, model)) => renderer.set_surface_model(triangles, &model)?,
            Err(error) => {
                crate::outcome::tell(format_args!("a surface is drawn as plain stone: {error}"))
            }
        }
    }
    Ok(())
}

pub(crate) fn run(args: &RenderArgs) -> Result<Report, Failure> {
    let (RenderArgs { scene, output: (path, format), .. }, started, frames) =
        (args, Instant::now(), args.frames());
    let (file, mut world, script) =
        scene.inputs.start(scene.world.as_deref(), scene.edits.as_deref(), WorldDef::default())?;
    skip_moved_events(&mut world);
    let inputs = Vec::from_iter(file.files.iter().chain(&scene.inputs.load).cloned());
    let mut written = output::file::open(path, &inputs)?;
    let mut screen = Offscreen::new(scene.size, Default::default())?;
    let (steps, mut played) = (script.as_ref().map_or(0, |script| script.steps().len()), 0);
    let mut play_up_to = |end: usize, world: &mut World| {
        let mut next = std::mem::replace(&mut played, end)..end;
        next.try_for_each(|index| {
            script.iter().try_for_each(|script: &Script| script.play(index, world))
        })
    };
    play_up_to(if frames == 1 { steps } else { 0 }, &mut world)?;
    let (view, start) = (opening_view(scene, &file, &world)?, args.time.unwrap_or(world.seconds()));
    world
        .add_viewer(Viewer::at(view.camera.map(|meters| meters.clamp(-COORDINATE, COORDINATE))))?;

    Progress::during("Drawing", frames.into(), |progress| {
        give_models(&mut screen.renderer, &file, &world, |_| true)?;
        give_land_looks(&mut screen.renderer, &file)?;
        let failed = |error| Failure::writing(path, error);
        let mut encoder =
            Encoder::new(&mut written, *format, scene.size, frames, args.fps).map_err(failed)?;
        for frame in 0..frames {
            let end =
                if frames == 1 { steps } else { steps * frame as usize / (frames as usize - 1) };
            play_up_to(end, &mut world)?;
            world.settle();
            world.tick(start + f64::from(frame) / f64::from(args.fps));
            screen.renderer.take_events(&world)?;
            screen.draw(&world, &view)?;
            encoder.add(screen.pixels()?).map_err(failed)?;
            progress.advance(1);
        }
        encoder.finish().map_err(failed)
    })?;
    output::file::commit(path, written)?;

    let (drawn, adapter, seconds) =
        (screen.renderer.measure()?, &screen.adapter().name, started.elapsed().as_secs_f64());
    let [camera, look_at] =
        [view.camera, view.look_at].map(|[x, y, z]| format!("{x:.1},{y:.1},{z:.1}"));
    let (plants, triangles) =
        (counted(drawn.instances, "plant", "plants"), grouped(drawn.triangles));
    let left_out = (drawn.left_out > 0).then(|| {
        format!("{} more did not fit in the device's buffers.\n", grouped(drawn.left_out))
    });
    let left_out = left_out.or((world.stats().instances == 0 && drawn.instances == 0).then(|| {
        "No layer grows within its `radius` or `view_distance` of the camera.\n".to_owned()
    }));
    Ok(Report {
        text: format!(
            "Drew {plants} with {triangles} triangles on {adapter}, in {seconds:.1} s.\n{}\
             The view is --camera {camera} --look-at {look_at}\nWrote {}\n",
            left_out.unwrap_or_default(),
            path.display()
        ),
        json: json!({
            "ok": true,
            "camera": view.camera,
            "look_at": view.look_at,
            "sun": view.sun,
            "frames": frames,
            "instances": drawn.instances,
            "triangles": drawn.triangles,
            "left_out": drawn.left_out,
            "adapter": adapter,
            "seconds": seconds,
            "problems": to_json(&file.warnings),
        }),
    })
}
