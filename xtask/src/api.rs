//! Holds the public Rust API and the C header to the lists in `api/`, a line for each thing.

use std::collections::BTreeSet;

use crate::files::text_at;
use crate::{ROOT, cargo, run};

const CRATES: [&str; 6] =
    ["sward", "sward_io", "sward_edit", "sward_plants", "sward_render", "bevy_sward"];

/// Without the modules in the paths of other crates' types, which may be private and may move.
fn shortened(line: &str, own: &str) -> String {
    let short = |word: &str| {
        let parts = Vec::from_iter(word.split("::"));
        match parts.iter().position(|part| part.starts_with(char::is_uppercase)) {
            Some(at) if at > 1 && parts[0] != own => {
                [&parts[..1], &parts[at..]].concat().join("::")
            }
            _ => word.to_owned(),
        }
    };
    line.split_inclusive(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).map(short).collect()
}

fn of_crate(name: &str) -> Result<BTreeSet<String>, String> {
    let lines = |omits_derived| {
        let builder =
            public_api::Builder::from_rustdoc_json(format!("{ROOT}/target/doc/{name}.json"));
        let api = builder.omit_blanket_impls(true).omit_auto_derived_impls(omits_derived).build();
        let api = api.map_err(|error| format!("{name}: {error}"))?;
        Ok::<_, String>(BTreeSet::from_iter(
            api.items().map(|item| shortened(&item.to_string(), name)),
        ))
    };
    // A derive is said by the line of its `impl`. Of the automatic traits, Send and Sync are promised.
    let is_incidental = |line: &str| {
        ["Freeze", "Unpin", "UnwindSafe", "StructuralPartialEq", "impl !"]
            .iter()
            .any(|word| line.contains(word))
    };
    let impls = lines(false)?.into_iter().filter(|line| line.starts_with("impl"));
    Ok(impls.chain(lines(true)?).filter(|line| !is_incidental(line)).collect())
}

/// Each declaration, and each member of a struct with its place. A new member at the end of a struct
/// is then a new line, and any other change a lost one.
fn of_header(text: &str) -> BTreeSet<String> {
    let code = text.lines().map(|line| line.split("//").next().unwrap_or_default().trim());
    let (mut lines, mut open, mut statement) = (BTreeSet::new(), None, String::new());
    for line in code.filter(|line| !line.is_empty() && !line.starts_with("extern")) {
        match (&mut open, line.strip_suffix(" {")) {
            _ if line.starts_with("#define SWARD_VERSION") => {}
            _ if line.starts_with('#') => {
                lines.extend(line.starts_with("#define").then(|| line.to_owned()))
            }
            _ if line.starts_with('}') => open = None,
            (_, Some(head)) => open = Some((head, 0)),
            (Some((head, _)), _) if line.contains('=') => {
                _ = lines.insert(format!("{head} {line}"))
            }
            (Some((head, place)), _) => {
                lines.insert(format!("{head} [{place:02}] {line}"));
                *place += 1;
            }
            _ if line.ends_with(';') => _ = lines.insert(std::mem::take(&mut statement) + line),
            _ => statement += &format!("{line} "),
        }
    }
    lines
}

fn words(code: &str) -> impl DoubleEndedIterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| word.starts_with(char::is_alphabetic))
}

/// The name of the thing that a line of a list is about. That of an `impl` is its type.
fn subject(line: &str) -> String {
    let mut depth = 0;
    let without_generics = String::from_iter(line.chars().filter(|&c| {
        depth += i32::from(c == '<');
        let is_outside = depth == 0;
        depth -= i32::from(c == '>' && depth > 0);
        is_outside
    }));
    let ends = ["(", ": ", " where ", " = "].iter().filter_map(|end| without_generics.find(end));
    let mut head = words(&without_generics[..ends.min().unwrap_or(without_generics.len())]);
    let name = if line.starts_with("#define") { head.nth(1) } else { head.next_back() };
    name.unwrap_or_default().to_owned()
}

/// Whether an entry of the changelog's first section has an upgrade step, and names the line's subject
/// as code.
fn has_upgrade_step(line: &str, changelog: &str) -> bool {
    let newest = changelog.split("\n## ").nth(1).unwrap_or_default();
    let steps = newest.split("\n- ").filter(|entry| entry.contains("Upgrade:"));
    let code = steps.flat_map(|entry| entry.split('`').skip(1).step_by(2));
    let subject = subject(line);
    code.flat_map(words).any(|word| word == subject)
}

pub(crate) const AS_RUSTDOC: &str = "SWARD_AS_RUSTDOC";

/// Stands in for rustdoc, whose JSON is unstable. Build scripts watch the variable that allows it, so
/// setting that for all of cargo would rebuild every dependency.
pub(crate) fn rustdoc(args: &[String]) -> Result<(), String> {
    let flags = "-D warnings -Z unstable-options --output-format json";
    run(crate::command("rustdoc", flags).args(args).env("RUSTC_BOOTSTRAP", "1"))
}

/// Builds the docs, which must have no warning. With `adds`, records what has changed.
pub(crate) fn check(adds: bool) -> Result<(), String> {
    // With the examples, its dependencies are those that clippy has checked already.
    let mut doc = cargo("doc --workspace --no-deps --lib --examples --quiet");
    let own = std::env::current_exe().map_err(|error| error.to_string())?;
    run(doc.env("RUSTDOC", own).env(AS_RUSTDOC, "1"))?;
    let changelog = text_at("CHANGELOG.md")?;
    let header =
        ("sward_c", text_at("crates/sward-c/include/sward.h").map(|text| of_header(&text)));
    for (name, now) in CRATES.map(|name| (name, of_crate(name))).into_iter().chain([header]) {
        let (path, now) = (format!("api/{name}.txt"), now?);
        let recorded = BTreeSet::from_iter(text_at(&path)?.lines().map(str::to_owned));
        let listed = |lines: Vec<&String>| {
            String::from_iter(lines.into_iter().map(|line| format!("{line}\n")))
        };
        let lost = recorded.difference(&now).filter(|line| !has_upgrade_step(line, &changelog));
        let lost = listed(lost.collect());
        let changed = listed(recorded.symmetric_difference(&now).collect());
        if !lost.is_empty() {
            return Err(format!(
                "{path} promises these, and programs may use them. Keep them, or name each in an \
                 upgrade step in the first section of CHANGELOG.md:\n{lost}"
            ));
        } else if adds {
            std::fs::write(format!("{ROOT}/{path}"), listed(now.iter().collect()))
                .map_err(|error| error.to_string())?;
        } else if !changed.is_empty() {
            return Err(format!(
                "{path} and the code differ in these. To record them, run `cargo xtask api`:\n{changed}"
            ));
        }
    }
    Ok(())
}

#[test]
fn a_header_may_grow_at_the_end_of_a_struct_and_nowhere_else() {
    let header = "// A.\nSWARD_ENUM(E) {\n    E_A = 1,\n};\ntypedef struct S {\n    int a;\n    int b;\n} S;\nint f(int a,\n      int b);\n";
    let keeps = |old, new| of_header(header).is_subset(&of_header(&header.replace(old, new)));
    assert!(
        keeps("// A.", "// B.") && keeps("} S;", "int c;\n} S;") && keeps("E_A", "E_B = 2,\nE_A")
    );
    assert!(
        !keeps("int a;", "int c;\nint a;") && !keeps("= 1", "= 2") && !keeps("int b)", "long b)")
    );
}

#[test]
fn a_loss_needs_an_upgrade_step_in_the_newest_section() {
    let lines = [
        ("pub fn sward::Batch<'a>::gone<T: Copy>(&self, id: u64) -> Option<T>", "gone"),
        ("pub sward::Placed::saved: bool", "saved"),
        ("impl<'a> core::Clone for sward::Follow<'a>", "Follow"),
        ("SWARD_API SwardResult sward_world_tick(SwardWorld *world);", "sward_world_tick"),
        ("typedef struct SwardStats [03] uint64_t chunks;", "chunks"),
        ("#define SWARD_ALL NULL", "SWARD_ALL"),
    ];
    for (line, name) in lines {
        let [step, note] = ["Upgrade: call `other`.", "It is faster."]
            .map(|end| format!("\n## Now\n\n- `It::{name}` has changed. {end}\n"));
        assert!(has_upgrade_step(line, &step), "{line}");
        assert!(!has_upgrade_step(line, &format!("{note}{step}")), "{line}");
        assert!(!has_upgrade_step(line, &step.replace(name, "another")), "{line}");
    }
}
