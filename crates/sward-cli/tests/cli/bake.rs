use std::collections::BTreeMap;

use sward::{Preview, Region, Simd};
use sward_io::WorldFile;

use crate::{Folder, WORLD};

#[test]
fn the_csv_reads_back_to_exactly_what_the_library_grows() {
    let folder = Folder::with(WORLD);
    let summary = folder.json("bake world.toml --around -1000040.5,-7 -o out.CSV");
    let world = WorldFile::parse(WORLD, "").unwrap();
    let preview =
        Preview::new(&world.rules, &world.ground, Region::Around([-1_000_040.5, -7.0])).unwrap();
    let mut expected = BTreeMap::new();
    preview.for_each_batch(|batch| {
        let names = (&batch.layer().name, &batch.mesh().name);
        expected
            .extend(batch.placements().map(|p| ((names.0.clone(), p.id), (names.1.clone(), p))));
    });
    assert_eq!(summary["instances"], expected.len());
    assert_eq!(summary["digest"], preview.digest().to_string());

    let bytes = folder.read("out.CSV");
    let mut reader = csv::Reader::from_reader(&bytes[..]);
    assert_eq!(
        reader.headers().unwrap(),
        &"layer,id,mesh,x,y,z,qx,qy,qz,qw,scale".split(',').collect::<Vec<_>>()
    );
    let mut order = Vec::new();
    for row in reader.records().map(Result::unwrap) {
        let (mesh, placement) =
            expected.remove(&(row[0].to_owned(), row[1].parse().unwrap())).unwrap();
        let narrow = |column: usize| row[column].parse::<f32>().unwrap();
        assert_eq!(&row[2], mesh);
        assert_eq!([3, 4, 5].map(|column| row[column].parse::<f64>().unwrap()), placement.position);
        assert_eq!(([6, 7, 8, 9].map(narrow), narrow(10)), (placement.rotation, placement.scale));
        let [column, second] = placement.cell();
        let cell_row = if &row[0] == "wood" { second + (column >> 1) } else { second };
        order.push((row[0].to_owned(), cell_row >> 5, column >> 5, column, second));
    }
    assert!(expected.is_empty() && order.is_sorted());
}

#[test]
fn threads_simd_and_the_order_of_layers_change_no_byte_of_any_output() {
    let folder = Folder::with(WORLD);
    let (head, layers) = WORLD.split_at(WORLD.find("[[layers]]").unwrap());
    let (first, second) = layers.split_at(layers.rfind("[[layers]]").unwrap());
    folder.write("swapped.toml", &[head, second, first].concat());
    for output in ["out.csv", "out.png --map-size 256"] {
        let results =
            ["world.toml --threads 1 --simd scalar", "world.toml --threads 7", "swapped.toml"].map(
                |how| {
                    let summary =
                        folder.json(&format!("bake {how} --region -90,-70,80,100 -o {output}"));
                    (
                        summary["layers"].clone(),
                        summary["digest"].clone(),
                        folder.read(&output[..7]),
                    )
                },
            );
        assert!(results[0] == results[1] && results[0] == results[2]);
    }
}

#[test]
fn the_summary_counts_the_cells_of_each_radius_and_says_how_it_ran() {
    let folder = Folder::with(WORLD);
    let summary = folder.json("bake world.toml --threads 3");
    assert_eq!(summary["cells"], 3 * 12 * 13 + 1 + 121 * 121);
    assert_eq!((&summary["threads"], &summary["simd"]), (&3.into(), &Simd::best().name().into()));
    assert!(summary["scatter_seconds"].as_f64().unwrap() > 0.0);
    assert_eq!(
        (&summary["layers"][1]["name"], &summary["layers"][1]["instances"]),
        (&"wood".into(), &469.into())
    );
    assert_eq!(folder.json("bake world.toml --simd scalar")["simd"], "scalar");
    assert_eq!(folder.json("bake world.toml --around 0,0 --seed 5")["digest"], summary["digest"]);
    assert_ne!(folder.json("bake world.toml --seed 6")["digest"], summary["digest"]);

    let text = folder.run("bake world.toml").stdout;
    assert!(
        text.contains("15,110") && text.contains(summary["digest"].as_str().unwrap()),
        "{text}"
    );
    assert_eq!(folder.names(), ["world.toml"]);
}

#[test]
fn the_built_in_world_grows_every_layer_and_is_baked_around_its_middle() {
    let folder = Folder::with("");
    let summary = folder.json("bake --region 0,0,2048,2048");
    let layers = summary["layers"].as_array().unwrap();
    assert!(
        layers.len() >= 15 && layers.iter().all(|layer| layer["instances"].as_u64() > Some(10))
    );
    assert_eq!(folder.json("bake")["digest"], folder.json("bake --around 1024,1024")["digest"]);
    // Only the part that has ground counts toward the limit, and toward the work.
    assert_eq!(folder.json("bake --region -1e7,-1e7,1e7,1e7")["layers"][0], layers[0]);
    assert!(
        folder.run("bake --region -9,-9,-1,-1").stdout.contains("The ground is at x 0 to 2048")
    );
}

#[test]
fn the_hills_bake_whole_to_a_map() {
    let Some(hills) = sward_scenes::shared("worlds/hills.toml") else { return };
    let folder = Folder::with("");
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_sward"));
    let run = folder.execute(command.arg("bake").arg(hills).args([
        "--region",
        "0,0,2044,2044",
        "-o",
        "hills.png",
    ]));
    assert!(run.status == 0 && run.stdout.contains("16,632,953"), "{}{}", run.stdout, run.stderr);
    assert!(folder.read("hills.png").starts_with(b"\x89PNG"));
}

#[test]
#[cfg(target_os = "linux")]
fn memory_does_not_grow_with_the_region() {
    // Even packed, these instances would take 64 MB, and the heap may have 24.
    let folder = Folder::with(WORLD);
    for output in ["", "-o out.csv", "-o out.png --map-size 512"] {
        let run = folder.shell(&format!(
            "ulimit -d 24000; $0 bake world.toml --threads 2 --region 0,0,2000,2000 {output}"
        ));
        assert!(run.status == 0 && run.stdout.contains(" 4,2"), "{}{}", run.stdout, run.stderr);
    }
}
