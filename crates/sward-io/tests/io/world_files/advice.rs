//! Suggestions, lists past their limits, and placed instances that are off the ground.

use sward_io::WorldFile;

const START: &str = "format = 1\nground.flat = 10\nmeshes.b.size = [4, 12, 4]\n";
const LAYER: &str = "[[layers]]\nname = 'b'\nmeshes = [{ mesh = 'b' }]\n";

/// Makes a text for a number.
type Writer<'a> = &'a dyn Fn(usize) -> String;

/// The errors, or else the warnings.
fn problems(text: &str, csv: &str) -> Vec<String> {
    let text = format!("{START}{text}");
    let files = [("w.toml", text.as_bytes()), ("a.csv", csv.as_bytes())];
    let read = WorldFile::from_memory("w.toml", files);
    let all = read.map_or_else(|error| error.diagnostics, |file| file.warnings);
    all.into_iter().map(|problem| problem.message).collect()
}

#[test]
fn a_suggestion_is_made_for_a_slip_and_not_for_another_word() {
    for (written, meant) in [
        ("desnity", "density"),
        ("SPACING", "spacing"),
        ("max-tilt", "max_tilt"),
        ("maxTilt", "max_tilt"),
        ("tilt", "max_tilt"),
        ("rotation", "rotate"),
        ("collide", "collision"),
        ("shadows", "shadow"),
        ("jiter", "jitter"),
        ("aling", "align"),
    ] {
        let said = format!("a layer has no key `{written}`; did you mean `{meant}`?");
        assert_eq!(problems(&format!("{LAYER}{written} = 1"), ""), [said]);
    }
    assert_eq!(
        problems(&format!("meshes.b.shine = 1\n{LAYER}"), ""),
        ["a mesh has no key `shine`"]
    );
    assert_eq!(problems(&format!("{LAYER}color = 1"), ""), ["a layer has no key `color`"]);
    for name in ["houses", "a"] {
        let text = format!("keep_out = [{{ circle = [0, 0, 1], layers = ['{name}'] }}]\n{LAYER}");
        assert_eq!(problems(&text, ""), [format!("no layer is named {name:?}")]);
    }
}

#[test]
fn a_list_is_counted_before_it_is_read_however_it_is_written() {
    let many = |count: usize, each: Writer<'_>| String::from_iter((0..count).map(each));
    // No entry is valid, so a list that is read gives other errors.
    let forms: [(&str, usize, Writer<'_>); 7] = [
        ("layers", 1024, &|count| "[[ \"layers\" ]] # [[layers]]\nx = [[1], 2.5]\n".repeat(count)),
        ("layers", 1024, &|count| {
            format!("layers = [\n{}]", "{ a = ',', b = [1, 2] },\n".repeat(count))
        }),
        ("masks", 1024, &|count| {
            many(count, &|at| format!("masks.m{at}.a = 1\nmasks.'m{at}'.b = 1\n"))
        }),
        ("masks", 1024, &|count| many(count, &|at| format!("[masks.m{at}]\na = 1\n"))),
        ("masks", 1024, &|count| {
            format!("[masks]\n{}", many(count, &|at| format!("m{at} = 1.5\n")))
        }),
        ("avoid", 64, &|count| {
            let layer = |count| format!("[[layers]]\n{}", "[[layers.avoid]]\n".repeat(count));
            layer(count) + &layer(60)
        }),
        ("path", 4096, &|count| format!("zones = [{{ path = [{}] }}]", "[0.5, 1],".repeat(count))),
    ];
    for (key, most, text) in forms {
        let refusal = format!("`{key}` has {} entries, but the limit is {most}", most + 1);
        assert_eq!(problems(&text(most + 1), ""), [refusal]);
        let said = problems(&text(most), "");
        assert!(!said.is_empty() && !said.iter().any(|one| one.contains("limit")), "{key}");
    }
}

#[test]
fn placed_instances_far_from_the_ground_are_counted_and_the_worst_is_named() {
    let group = "[[placed]]\nname = 'park'\nmesh = 'b'\nfile = 'a.csv'\n";
    let standing = "x,y,z\n0,10,0\n1,9.7,0\n2,8.8,0\n3,10.2,0\n";
    assert_eq!(problems(group, standing), [""; 0]);
    let csv = format!("{standing}4,12,0\n5,7,6\n");
    let said = problems(group, &csv).concat();
    assert!(said.contains("2 of its 6 instances are far from the ground"), "{said}");
    assert!(said.contains("id 5 at x 5.0, z 6.0, is 3.0 m under it"), "{said}");
    assert!(problems(group, "x,y,z\n0,50,0").concat().contains("40.0 m above it"));
    assert_eq!(problems(&format!("{group}follow.mode = 'stay'"), &csv), [""; 0]);
}
