//! Water, shared paths, and the keys that have a short and a long form.

use sward::keys::{KeyValue, Keyed};
use sward::*;
use sward_io::WorldFile;

use super::{SMALL, errors};

const MASKS: &str = "\n[masks]\nwet = { value = 1 }\nsun = { value = 1 }";

fn layer_with(keys: &str) -> Layer {
    WorldFile::parse(&format!("{SMALL}{keys}{MASKS}"), "w.toml").unwrap().rules.layers.remove(0)
}

#[test]
fn a_short_form_means_the_same_as_the_long_one() {
    for forms in [
        [
            "slope = [5, 30]",
            "slope = { range = [5, 30] }",
            "slope = { range = [5, 30], radius = 0 }",
        ],
        ["aspect = [315, 45]", "aspect.range = [315, 45]", "aspect = { range = [315.0, 45.0] }"],
        ["mask = 'wet'", "mask = ['wet']", "mask = [{ name = 'wet', invert = false }]"],
        ["mask = { name = 'wet' }", "mask = 'wet'", "mask = [{ name = 'wet', range = [0, 1] }]"],
        [
            "tint.colors = ['#A0b0c0']",
            "tint = { colors = ['#a0b0c0'], by = 'Random' }",
            "tint = { colors = ['#a0b0c0'], by = 'random' }",
        ],
    ] {
        let [first, second, third] = forms.map(layer_with);
        assert!(first == second && first == third && first != layer_with(""), "{forms:?}");
    }
    assert_eq!(layer_with("mask = ['wet']").mask.as_deref(), Some("wet"));
}

#[test]
fn each_long_form_reaches_its_fields_and_is_written_as_short_as_it_can_be() {
    let layer = layer_with(
        "slope = { range = [5, 30], radius = 8 }
        aspect = [315, 45]
        mask = ['wet', { name = 'sun', range = [0.2, 0.6], invert = true }]
        tint = { colors = ['#ff8000'], by = { mask = 'sun' } }",
    );
    let mut sun = MaskFactor::new("sun");
    (sun.range, sun.invert) = ([0.2, 0.6], true);
    assert_eq!((layer.slope, layer.slope_radius), (Some([5.0, 30.0]), 8.0));
    assert_eq!(layer.mask_factors(), [MaskFactor::new("wet"), sun]);
    assert_eq!(layer.tint, Some(Tint::new([[255, 128, 0]], TintBy::Mask("sun".into()))));

    let mut copy = layer_with("");
    for key in ["slope", "aspect", "mask", "tint"].map(|name| Layer::keys().find(name).unwrap()) {
        let short = key.shortest(layer.get(key.name).unwrap());
        assert_eq!(short == KeyValue::Pair([315.0, 45.0]), key.name == "aspect");
        copy.set(key.name, short).unwrap();
    }
    assert_eq!(copy, layer);
}

#[test]
fn each_kind_of_water_is_read() {
    let text = "[paths.creek]\npoints = [[0, 0], [9, 9]]\nsmooth = true
        [[water]]\nlevel = 1\nname = 'sea'
        [[water]]\nlevel = 2\ncircle = [1, 2, 3]
        [[water]]\npath = 'creek'\nwidth = 3
        [[water]]\npath = [[0, 0], [9, 9]]\nsmooth = true\nwidth = 3\nlevels = [2, 1]
        [[keep_out]]\npath = 'creek'\nwidth = 5\nwhole = true";
    let file = WorldFile::parse(&format!("{SMALL}{text}"), "w.toml").unwrap();
    let (mut sea, mut creek) = (Water::sea(1.0), Path::new([[0.0; 2], [9.0; 2]]));
    (sea.name, creek.smooth) = ("sea".into(), true);
    assert_eq!(file.rules.paths["creek"], creek);
    let rivers = [(Route::Named("creek".into()), None), (Route::Own(creek), Some(vec![2.0, 1.0]))];
    let [named, own] = rivers.map(|(route, levels)| Water::river(route, 3.0, levels));
    assert_eq!(
        file.rules.waters,
        [sea, Water::lake(Area::Circle([1.0, 2.0], 3.0), 2.0), named, own]
    );
    let KeepOut { area, whole, .. } = &file.rules.keep_outs[0];
    assert_eq!((area, whole), (&Area::Along("creek".into(), 5.0), &true));
    // The ground is flat, so it has no bed for the creek to fill.
    assert!(matches!(&file.warnings[..], [one] if one.message.contains("draw it along a bed")));
}

#[test]
fn each_mistake_gets_one_error_at_its_place() {
    const ROAD: &str = "[paths.road]\npoints = [[0, 0], [9, 9]]\n";
    for (text, place, words) in [
        ("slope = 'steep'", "9:9", "`slope` must be a list of 2 numbers"),
        ("slope = { radius = 5 }", "9:9", "needs `range`"),
        ("slope = { range = [0, 9], radus = 5 }", "9:27", "radius"),
        ("aspect = [-45, 45]", "9:10", "to pass through north, write [315, 45]"),
        ("relief = { range = [1, 9] }", "9:10", "needs `radius`"),
        ("from_water = [0, 9000]", "9:14", "the limit is 2048 m"),
        ("mask = ['wet', 'snu']", "9:16", "no mask is named \"snu\"; did you mean \"sun\"?"),
        ("mask = 5", "9:8", "`mask` must be text"),
        ("radius = 9\nview_distance = 90", "10:17", "`radius` or `view_distance`, not both"),
        ("tint.colors = ['green']", "9:15", "#rrggbb"),
        ("tint = { colors = ['#ffffff'], by = 'noise' }", "9:37", "a table with `noise`"),
        ("tint = { colors = ['#ffffff'], by = { noise = 3, mask = 'wet' } }", "9:57", "not both"),
        ("[[water]]\ncircle = [0, 0, 9]", "9:1", "needs `level`"),
        ("[[water]]\nlevel = 1\nwidth = 3", "11:9", "is for a river"),
        (
            "[[water]]\npath = [[0, 0], [9, 9]]\nwidth = 3\nlevel = 1",
            "12:9",
            "a river has `levels`",
        ),
        (
            "[[water]]\npath = [[0, 0], [9, 9]]\nwidth = 3\nlevels = [1]",
            "12:10",
            "its path has 2 points",
        ),
        (
            &format!("{ROAD}[[keep_out]]\npath = 'raod'\nwidth = 3"),
            "12:8",
            "did you mean \"road\"?",
        ),
        (
            &format!("{ROAD}[[water]]\npath = 'road'\nwidth = 3\nsmooth = true"),
            "14:10",
            "belongs in the path",
        ),
        (&format!("{ROAD}closed = true"), "10:10", "at least 3 points"),
    ] {
        let found = errors(&format!("{SMALL}{text}{MASKS}"));
        let is_it =
            |error: &String| error.starts_with(&format!("{place} ")) && error.contains(words);
        assert!(found.len() == 1 && is_it(&found[0]), "{text}: {found:?}");
    }
}
