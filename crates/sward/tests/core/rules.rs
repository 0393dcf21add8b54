//! Validation and warnings.

use sward::*;

use crate::fixtures::*;

type Change = fn(&mut Rules);

fn problems(change: Change, severity: Severity) -> Vec<String> {
    let mut rules = lawn(|_| {});
    change(&mut rules);
    let problems = rules.problems(Some(&plain()));
    assert!(problems.iter().all(|problem| problem.severity == severity), "{problems:?}");
    assert_eq!(rules.validate().is_err(), severity == Severity::Error);
    problems.into_iter().map(|problem| problem.path).collect()
}

fn polygon(points: &[[f64; 2]]) -> Zone {
    Zone::new(ZoneShape::Polygon(points.to_vec()))
}

#[test]
fn each_bad_value_is_one_error_at_its_own_field() {
    let cases: &[(&str, Change)] = &[
        ("generator", |r| r.generator = 2),
        ("biome.size", |r| r.biome.size = 0.0),
        ("biome.octaves", |r| r.biome.octaves = 0),
        ("biome.octaves", |r| r.biome.octaves = limits::BIOME_OCTAVES + 1),
        ("meshes", |r| r.meshes = vec![r.meshes[0].clone(); limits::MESHES + 1]),
        ("meshes[1].name", |r| r.meshes.push(r.meshes[0].clone())),
        ("meshes[0].bounds", |r| r.meshes[0].bounds[0][1] = 3.0),
        ("meshes[0].bounds", |r| r.meshes[0].bounds[0][1] = f64::NAN),
        ("meshes[0].bounds", |r| r.meshes[0].bounds[1][0] = 1e9),
        ("meshes[0].ground_points", |r| r.meshes[0].ground_points = 2),
        ("meshes[0].sink", |r| r.meshes[0].sink = 10.0),
        ("layers", |r| r.layers = vec![r.layers[0].clone(); limits::LAYERS + 1]),
        ("layers[1].name", |r| r.layers.push(r.layers[0].clone())),
        ("layers[1].key", |r| {
            r.layers.push(Layer::new("other", "tuft"));
            r.layers[1].key = Some("lawn".into());
        }),
        ("layers[0].name", |r| r.layers[0].name = " ".into()),
        ("layers[0].name", |r| r.layers[0].name = "two\nlines".into()),
        ("layers[0].key", |r| r.layers[0].key = Some("k".repeat(limits::NAME_BYTES + 1))),
        ("layers[0].spacing", |r| r.layers[0].spacing = 0.0),
        ("layers[0].spacing", |r| r.layers[0].spacing = f64::NAN),
        ("layers[0].radius", |r| r.layers[0].radius = limits::RADIUS + 1),
        ("layers[0].density", |r| r.layers[0].density = 1.01),
        ("layers[0].jitter", |r| r.layers[0].jitter = [0.0, limits::JITTER + 0.1]),
        ("layers[0].jitter", |r| r.layers[0].jitter = [0.4, 0.1]),
        ("layers[0].scale", |r| r.layers[0].scale = [0.0, 1.0]),
        ("layers[0].scale", |r| (r.meshes[0].bounds[1][1], r.layers[0].scale[1]) = (400.0, 51.0)),
        ("layers[0].max_tilt", |r| r.layers[0].max_tilt = 91.0),
        ("layers[0].slope", |r| r.layers[0].slope = Some([-1.0, 30.0])),
        ("layers[0].altitude", |r| r.layers[0].altitude = Some([f64::NAN, 1.0])),
        ("layers[0].biome", |r| r.layers[0].biome = Some([0.0, 30.0])),
        ("layers[0].fade", |r| r.layers[0].fade = Some(Fade::new(20.0, 10.0))),
        ("layers[0].shadow.distance", |r| r.layers[0].shadow.distance = Some(-1.0)),
        ("layers[0].zone.from_edge", |r| r.layers[0].zone.from_edge = Some([0.0, 2.0])),
        ("layers[0].zone.from_center", |r| {
            (r.layers[0].zone.kind, r.layers[0].zone.from_center) =
                (Some(ZoneKind::Wall), Some([0.0, 1.0]));
        }),
        ("layers[0].meshes", |r| r.layers[0].meshes.clear()),
        ("layers[0].meshes", |r| r.layers[0].meshes = vec![MeshChoice::new("tuft"); 257]),
        ("layers[0].meshes[0].mesh", |r| r.layers[0].meshes[0].mesh = "oak".into()),
        ("layers[0].meshes[0].range", |r| r.layers[0].meshes[0].range = Some([0.0, 50.0])),
        ("layers[0].meshes[0].weight", |r| r.layers[0].meshes[0].weight = Some(-1.0)),
        ("layers[0].meshes[0]", |r| r.layers[0].meshes.push(MeshChoice::by_weight("tuft", 1.0))),
        ("zones[0].rect", |r| r.zones.push(Zone::new(ZoneShape::Rect([0.0, 5.0, 9.0, 5.0])))),
        ("zones[0].tags", |r| {
            r.zones.push(Zone::new(ZoneShape::Rect([0.0, 0.0, 1.0, 1.0])).tagged(""))
        }),
        ("zones[0].polygon", |r| r.zones.push(polygon(&[]))),
        ("zones[0].polygon", |r| r.zones.push(polygon(&[[1.0, 1.0]; 3]))),
        ("zones[0].polygon", |r| r.zones.push(polygon(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]))),
        ("zones[0].polygon", |r| {
            r.zones.push(polygon(&[[0.0, 0.0], [4.0, 4.0], [4.0, 0.0], [0.0, 1.0]]))
        }),
        ("zones[0].polygon", |r| {
            r.zones.push(polygon(&[
                [0.0, 0.0],
                [10.0, 10.0],
                [30.0, 30.0],
                [30.0, -10.0],
                [0.0, 20.0],
            ]))
        }),
        ("zones[0].path", |r| r.zones.push(Zone::new(ZoneShape::Path(vec![[0.0; 2]], 1.0)))),
        ("zones[0].width", |r| r.zones.push(Zone::new(ZoneShape::Path(vec![[0.0; 2]; 2], 0.0)))),
    ];
    for &(path, change) in cases {
        assert_eq!(problems(change, Severity::Error), [path]);
    }
}

#[test]
fn what_can_never_grow_is_a_warning_and_indeed_grows_nothing() {
    let cases: &[(&str, Change)] = &[
        ("density", |r| r.layers[0].density = 0.0),
        ("biome", |r| r.layers[0].biome = Some([0.5, 0.5])),
        ("slope", |r| r.layers[0].slope = Some([5.0, 50.0])),
        ("slope", |r| r.layers[0].slope = Some([90.0, 90.0])),
        ("altitude", |r| r.layers[0].altitude = Some([1.0, 2.0])),
        ("zone", |r| r.layers[0].zone.kind = Some(ZoneKind::Room)),
        ("zone", |r| r.layers[0].zone.tags.push("crypt".into())),
        ("meshes", |r| r.layers[0].meshes[0].range = Some([1.5, 2.0])),
        ("meshes", |r| r.layers[0].meshes[0].weight = Some(0.0)),
    ];
    for &(key, change) in cases {
        assert_eq!(problems(change, Severity::Warning), [format!("layers[0].{key}")]);
        let mut rules = lawn(|_| {});
        change(&mut rules);
        assert_eq!(placements(&rules, &plain(), Region::Around([0.0; 2])), []);
    }
}

#[test]
fn settings_that_do_nothing_are_warnings() {
    let cases: &[(&str, Change)] = &[
        ("layers[0].meshes[1]", |r| r.layers[0].meshes.push(MeshChoice::new("tuft"))),
        ("layers[0].max_tilt", |r| r.layers[0].max_tilt = 20.0),
        ("layers[0].fade", |r| r.layers[0].fade = Some(Fade::new(100.0, 200.0))),
        ("meshes[0].bounds", |r| r.meshes[0].bounds[1][1] = 2470.0),
    ];
    for &(path, change) in cases {
        assert_eq!(problems(change, Severity::Warning), [path]);
    }
    assert_eq!(problems(|_| {}, Severity::Warning), [""; 0]);
}

#[test]
fn every_error_is_reported_at_once_by_whatever_takes_rules() {
    let rules = lawn(|layer| (layer.spacing, layer.density) = (-1.0, 7.0));
    let both = ["layers[0].spacing", "layers[0].density"];
    assert_eq!(refused(Preview::new(&rules, &plain(), Region::Around([0.0; 2]))), both);
    assert_eq!(refused(World::new(rules.clone(), plain(), WorldDef::default())), both);
    assert_eq!(refused(rules.inputs_digest(&plain())), both);
    let message = rules.validate().unwrap_err().to_string();
    assert!(
        message.starts_with("layer \"lawn\": `spacing` is -1, but must be from 0.01 to 10000\n")
    );
}

#[test]
fn a_bad_or_vast_region_is_refused() {
    let preview = |region| Preview::new(&lawn(|_| {}), &plain(), region);
    assert_eq!(refused(preview(Region::Rect([0.0, 0.0, 0.0, 1.0]))), ["region"]);
    assert_eq!(refused(preview(Region::Rect([0.0, 0.0, 1e6, 1e6]))), ["region"]);
    assert_eq!(refused(preview(Region::Around([f64::NAN, 0.0]))), ["around"]);
}

#[test]
fn a_layer_may_have_the_most_meshes_that_the_limit_allows() {
    let mut rules = lawn(|layer| layer.meshes.clear());
    for name in (0..limits::MESHES_IN_LAYER).map(|number| number.to_string()) {
        rules.layers[0].meshes.push(MeshChoice::by_weight(&name, 1.0));
        rules.meshes.push(Mesh::from_size(name, [1.0; 3]));
    }
    let (world, _) = settled(rules.clone(), Workers::Inline);
    crate::law::assert_holds(&world, &rules, Region::Around([0.0; 2]));
}
