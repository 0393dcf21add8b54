//! `[follow]`, `[[placed]]` and edit scripts.

use std::time::Duration;

use sward::{FollowMode, Ground};
use sward_io::{Brush, Error, Script, Step, WorldFile};

use crate::write;

const WORLD: &str = "format = 1\n[ground]\nflat = 0\n[meshes.oak]\nsize = [1, 1, 1]\n";
const LAYER: &str = "[[layers]]\nname = 'wood'\nmeshes = [{ mesh = 'oak' }]\n";
const PLACED: &str = "[[placed]]\nname = 'park'\nmesh = 'oak'\nfile = 'park.csv'\n";

fn load(rest: &str) -> Result<WorldFile, Error> {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "park.csv", "x,y,z\n1,2,3\n");
    write(&folder, "bad.csv", "x,y,z\n1,2,three\n");
    WorldFile::load(write(&folder, "world.toml", format!("{WORLD}{rest}")))
}

fn the_one_problem(error: Error) -> String {
    let [problem] = &error.diagnostics[..] else { panic!("{error}") };
    let ((line, column), file) = (problem.place.unwrap(), problem.file.file_name().unwrap());
    format!("{}:{line}:{column} {}", file.display(), problem.message)
}

#[test]
fn every_follow_key_is_read_and_only_written_ones_override() {
    let defaults = "[follow]\nbudget_ms = 2.5\nmode = 'clear'\nslope_limit = 50\nalign = true\nmax_tilt = 20\nclear_margin = 1\n";
    let rule = |layer_keys: &str| {
        let world =
            load(&format!("follow = {{ clear_margin = 3 }}\n{defaults}{LAYER}{layer_keys}"))
                .unwrap();
        assert_eq!((world.budget, world.warnings.len()), (Duration::from_micros(2500), 0));
        let r = world.rules.follow.for_layer(&world.rules.layers[0], &world.rules.meshes[0]);
        (r.mode, r.slope_limit, r.align, r.max_tilt, r.clear_margin)
    };
    assert_eq!(rule(""), (FollowMode::Clear, 50.0, true, 20.0, 3.0));
    assert_eq!(
        rule("align = false\nmax_tilt = 90\nslope = [0, 30]"),
        (FollowMode::Clear, 30.0, false, 90.0, 3.0)
    );
    let table =
        "align = false\nmax_tilt = 5\nfollow = { mode = 'regrow', align = true, clear_margin = 2 }";
    assert_eq!(rule(table), (FollowMode::Regrow, 50.0, true, 5.0, 3.0));
}

#[test]
fn a_placed_group_is_read_counted_among_the_inputs_and_handed_to_the_world() {
    let file =
        load(&format!("{PLACED}follow = {{ mode = 'stay' }}\n[follow]\nbudget_ms = 1")).unwrap();
    assert!(file.warnings.is_empty() && file.files[1].ends_with("park.csv"));
    assert_ne!(file.inputs_digest(), load(PLACED).unwrap().inputs_digest());
    let world = file.start(Default::default()).unwrap();
    let (_, group) = world.placed_groups().next().unwrap();
    assert_eq!((group.name(), group.shown()[0].position), ("park", [1.0, 2.0, 3.0]));
    assert_eq!(world.budget(), Duration::from_millis(1));
}

#[test]
fn each_mistake_about_following_is_one_error_at_its_place() {
    for (rest, expected) in [
        (
            format!("{PLACED}[follow]\nbudget_ms = 0"),
            "world.toml:11:13 `budget_ms` is 0, but must be more",
        ),
        (format!("{LAYER}[follow]\nmax_tilt = nan"), "world.toml:10:12 follow: `max_tilt` is NaN"),
        (format!("{PLACED}[follow]\nmax_tilt = 91"), "world.toml:11:12 follow: `max_tilt` is 91"),
        (
            format!("{LAYER}follow = {{ mode = 'hide' }}"),
            "world.toml:9:19 `mode` is \"hide\", but must be one of",
        ),
        (
            format!("{LAYER}follow = 'clear'"),
            "world.toml:9:10 a `follow` (such as { mode = \"clear\" }) must be a table",
        ),
        (
            format!("{LAYER}follow = {{ slope = 3 }}"),
            "world.toml:9:12 a `follow` (such as { mode = \"clear\" }) has no key `slope`",
        ),
        (
            format!("follow = {{ clear_margin = -1 }}\n{LAYER}"),
            "world.toml:6:27 mesh \"oak\": `follow.clear_margin` is -1",
        ),
        (
            format!("{PLACED}follow = {{ slope_limit = 100 }}"),
            "world.toml:10:26 placed group \"park\": `follow.slope_limit`",
        ),
        (
            format!("{PLACED}follow = {{ mode = 'regrow' }}"),
            "world.toml:10:19 placed group \"park\": its `mode`",
        ),
        (
            PLACED.replace("oak", "oka"),
            "world.toml:8:8 placed group \"park\": no mesh is named \"oka\"; did you mean \"oak\"?",
        ),
        (PLACED.repeat(2), "world.toml:11:8 placed group \"park\": another group has this name"),
        (
            format!("{LAYER}{}", PLACED.replace("'park'", "'wood'")),
            "world.toml:10:8 placed group \"wood\": a layer has",
        ),
        (PLACED.replace("file = 'park.csv'", ""), "world.toml:6:1 a placed group needs `file`"),
        (PLACED.replace("park.csv", "bad.csv"), "bad.csv:2:5 `z` is \"three\""),
        (PLACED.replace("park.csv", "none.csv"), "world.toml:9:8 "),
    ] {
        let problem = the_one_problem(load(&rest).unwrap_err());
        assert!(problem.starts_with(expected), "{problem}");
    }
}

fn script(steps: &str) -> Result<Script, Error> {
    Script::parse(
        &String::from_iter(steps.lines().map(|step| format!("[[steps]]\n{step}\n"))),
        "dig.toml",
    )
}

#[test]
fn every_step_is_read_and_undo_counts_brushes_that_changed_nothing() {
    let script = script(
        "viewer = [1, -2]\nraise = { at = [0, 0], radius = 8, by = 2 }\nfill = { at = [0, 0], radius = 1 }\n\
         ticks = 3\nhole = { at = [0, 0], radius = 1 }\nsmooth = { at = [0, 0], radius = 9 }\n\
         flatten = { at = [0, 0], radius = 9, to = 5 }\nundo = 4\nsettle = true\nviewer = [3, 4]",
    )
    .unwrap();
    let steps: Vec<_> = script.steps().collect();
    assert_eq!(
        steps[..2],
        [&Step::Viewer([1.0, -2.0]), &Step::Brush(Brush::Raise(2.0), [0.0; 2], 8.0)]
    );
    assert_eq!((steps[3], steps[7], steps[8]), (&Step::Ticks(3), &Step::Undo(4), &Step::Settle));
    assert_eq!(script.last_viewer(), Some([3.0, 4.0]));
    let mut ground = Ground::flat(Default::default(), 0.0).unwrap();
    script.apply_all(&mut ground).unwrap();
    assert_eq!(ground.sample([0.0; 2]).unwrap().height, 2.0);
}

#[test]
fn each_mistake_in_a_script_is_one_error_at_its_place() {
    for (steps, expected) in [
        ("raise = { at = [0, 0], radius = 2 }", "2:9 a `raise` needs `by`"),
        ("raise = { at = [0, 0], radius = nan, by = 1 }", "2:33 brush: `radius` is NaN"),
        ("flatten = { at = [inf, 0], radius = 1, to = 1 }", "2:18 brush: `at` holds inf"),
        ("hole = { at = [0, 0], radius = 0 }", "2:32 brush: `radius` must be more than 0"),
        ("hole = { at = [0, 0], radius = 1, by = 1 }", "2:35 a `hole` has no key `by`"),
        ("viewer = [1, 2, 3]", "2:10 `viewer` must be a list of 2 numbers"),
        ("viewer = [nan, 0]", "2:10 `viewer` must be"),
        (
            "fill = { at = [0, 0], radius = 1 }\nundo = 1\nundo = 1",
            "6:8 `undo` is 1, but the brush steps left to undo are 0",
        ),
        ("ticks = -1", "2:9 `ticks` must be a whole number"),
        ("ticks = 99999999", "2:9 `ticks` is 99999999, but the limit is"),
        ("settle = false", "2:10 `settle` can only be true"),
        ("remove = { at = [0, 0], radius = -1 }", "2:34 `radius` must be from 0"),
        ("remove = { at = [0, 0], radius = 1, layers = [] }", "2:46 `layers` is empty"),
        (
            "rase = { at = [0, 0], radius = 1, by = 1 }",
            "2:1 a step has no key `rase`; did you mean `raise`?",
        ),
        ("\n", "1:1 a step needs `viewer` or"),
    ] {
        let problem = the_one_problem(script(steps).unwrap_err());
        assert!(problem.starts_with(&format!("dig.toml:{expected}")), "{problem}");
    }
    let both = Script::parse("[[steps]]\nticks = 1\nsettle = true", "dig.toml").unwrap_err();
    assert!(the_one_problem(both).contains("`ticks` or `settle`, not both"));

    let too_high = script("ticks = 1\nraise = { at = [0, 0], radius = 2, by = 20000 }").unwrap();
    let error =
        too_high.apply_all(&mut Ground::flat(Default::default(), 0.0).unwrap()).unwrap_err();
    assert!(
        the_one_problem(error).starts_with("dig.toml:4:9 step 2: brush: it takes the ground to")
    );
}
