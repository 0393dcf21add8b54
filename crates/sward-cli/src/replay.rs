//! `sward replay`.

use std::time::Duration;

use serde_json::json;
use sward::{FollowEvent, Layer, Layers, Region, Viewer, Wind, Workers, World, WorldDef};
use sward_io::Step;

use crate::args::ReplayArgs;
use crate::extent::middle;
use crate::outcome::{Failure, Report, counted, grouped};
use crate::output::{Group, Progress, Scene, Source};

const FRAME_SECONDS: f64 = 1.0 / 60.0;

struct Player {
    world: World,
    /// Only the ticks that the script asks for take time, so that a save does not depend on the budget.
    seconds: f64,
    ticks: u64,
    /// The milliseconds of each tick that had work.
    busy_ticks: Vec<f64>,
    /// The events that say moved, hidden and restored.
    counts: [u64; 3],
}

impl Player {
    fn tick(&mut self) {
        let had_work = self.world.has_work();
        self.world.tick(self.seconds);
        self.ticks += 1;
        let stats = self.world.stats();
        self.busy_ticks.extend(had_work.then(|| millis(stats.last_tick)));
        for event in self.world.follow_events() {
            match event {
                FollowEvent::Moved { .. } => self.counts[0] += 1,
                FollowEvent::Hidden { .. } => self.counts[1] += 1,
                FollowEvent::Restored { .. } => self.counts[2] += 1,
                _ => {}
            }
        }
        // A game's frame gives the workers time. Without that, most ticks would only find them busy.
        if stats.pending_chunks > 0 && stats.last_tick < self.world.budget() / 2 {
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    fn settle(&mut self) {
        while !self.world.is_settled() {
            self.tick();
        }
    }
}

fn millis(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

pub(crate) fn run(args: &ReplayArgs) -> Result<Report, Failure> {
    let mut def = WorldDef::default();
    (def.workers, def.simd) = (Workers::Threads(args.run.threads() - 1), args.run.simd());
    let (mut file, mut world, script) =
        args.run.inputs.start(Some(&args.world), Some(&args.script), def)?;
    let script = script.expect("a script was asked for");
    file.budget = args.budget.unwrap_or(file.budget);
    world.set_budget(file.budget);

    let seconds = world.wind().map_or(0.0, Wind::seconds);
    let mut player = Player { world, seconds, ticks: 0, busy_ticks: Vec::new(), counts: [0; 3] };
    let mut at = middle(&player.world);
    let viewer = player.world.add_viewer(Viewer::at([at[0], 0.0, at[1]]))?;
    Progress::during("Playing", script.steps().len() as u64 + 1, |progress| {
        for (index, step) in script.steps().enumerate() {
            script.play(index, &mut player.world)?;
            if let Step::Viewer([x, z]) = *step {
                at = [x, z];
                player.world.move_viewer(viewer, [x, 0.0, z])?;
            }
            for _ in 0..if let Step::Ticks(count) = *step { count } else { 1 } {
                player.seconds += FRAME_SECONDS;
                player.tick();
            }
            if *step == Step::Settle {
                player.settle();
            }
            progress.advance(1);
        }
        // A script's viewer has no height, so it takes the plants on surfaces at every height.
        let on_surfaces = file.rules.layers.iter().filter(|layer| !layer.on.is_empty());
        let keys = Vec::from_iter(on_surfaces.map(Layer::key));
        if !keys.is_empty() {
            player.world.request_region(Region::Around(at), Layers::only(keys))?;
        }
        player.settle();
        Ok::<_, Failure>(())
    })?;

    let Player { world, ticks, mut busy_ticks, counts: [moved, hidden, restored], .. } = player;
    (file.rules, file.ground) = (world.rules(), world.ground().clone());
    let groups = world
        .placed_groups()
        .map(|(_, group)| Group::new(&group, group.shown().to_vec(), group.hidden().to_vec()));
    let (region, groups) = (Region::Around(at), groups.collect());
    let preview = world.preview(&file.rules, region)?.with_simd(args.run.simd());
    let scene =
        Scene { file: &file, world: &world, region, preview, groups, source: Source::Resident };
    let summary = scene.write(&args.run, None)?;

    busy_ticks.sort_by(f64::total_cmp);
    let [p50, p99, max] = [50, 99, 100].map(|percent| {
        let rank = (busy_ticks.len() * percent).div_ceil(100);
        busy_ticks.get(rank.saturating_sub(1)).copied().unwrap_or(0.0)
    });
    let budget = millis(file.budget);
    let json = json!({
        "ticks": ticks,
        "budget_ms": budget,
        "tick_ms": { "p50": p50, "p99": p99, "max": max },
        "moved": moved,
        "hidden": hidden,
        "restored": restored,
    });
    let (ticks, busy) = (counted(ticks, "tick", "ticks"), grouped(busy_ticks.len() as u64));
    let [moved, hidden, restored] = [moved, hidden, restored].map(grouped);
    let text = format!(
        "Played {ticks}, of which {busy} had work: p50 {p50:.3} ms, p99 {p99:.3} ms, longest \
         {max:.3} ms, of a budget of {budget} ms.\n\
         Events: {moved} moved, {hidden} hidden, {restored} restored."
    );
    Ok(summary.report(&file, &args.run, Report { text, json }))
}
