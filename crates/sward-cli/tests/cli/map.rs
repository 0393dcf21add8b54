use crate::{Folder, WORLD};

/// The map's first pixel in the picture.
const CORNER: [usize; 2] = [24, 56];
const TREE: [u8; 3] = [48, 128, 40];

struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    fn of(folder: &Folder, args: &str) -> Self {
        folder.json(&format!("bake {args} -o map.png"));
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(folder.read("map.png"))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Self { width, pixels: bytes.as_chunks().0.to_vec() }
    }

    fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[(CORNER[1] + y) * self.width + CORNER[0] + x]
    }
}

#[test]
fn instances_stand_where_they_are_with_a_legend_and_a_true_scale_bar() {
    let trees = "format = 1\nground.flat = 0\nmeshes.oak.size = [4, 9, 4]\n\
        zones = [{ kind = 'room', rect = [25, -15, 35, -5] }]\n\
        [[layers]]\nname = 'wood'\npattern = 'square'\nspacing = 10\njitter = [0, 0]\nscale = [1, 1]\n\
        zone.kind = 'room'\nmeshes = [{ mesh = 'oak' }]";
    // Four pixels to a meter, and one tree, at x = 30 and z = -10.
    let picture =
        Picture::of(&Folder::with(trees), "world.toml --region -50,-30,50,45 --map-size 400");
    let tree =
        (0..400 * 300).map(|at| [at % 400, at / 400]).filter(|&[x, y]| picture.at(x, y) == TREE);
    let tree: Vec<_> = tree.collect();
    let middle = [0, 1]
        .map(|axis| tree.iter().map(|at| at[axis] as f64 + 0.5).sum::<f64>() / tree.len() as f64);
    assert_eq!(middle, [320.0, 80.0]);

    let beside_map = || picture.pixels.chunks(picture.width).map(|row| &row[CORNER[0] + 400..]);
    assert!(beside_map().any(|row| row.contains(&TREE)));
    let bar =
        beside_map().map(|row| row.iter().filter(|&&pixel| pixel == [34, 36, 40]).count()).max();
    assert_eq!(bar, Some(4 * 50));
}

#[test]
fn a_dense_even_layer_shows_no_pattern_of_its_own_or_of_the_pixels() {
    let world = WORLD.replace("density = 0.5", "").replace("radius = 12", "enabled = false");
    let picture =
        Picture::of(&Folder::with(&world), "world.toml --region -500,-500,500,500 --map-size 256");
    let line_means = |along_rows: bool| -> Vec<f64> {
        let red =
            |a, b| f64::from(if along_rows { picture.at(b, a)[0] } else { picture.at(a, b)[0] });
        (1..255).map(|line| (1..255).map(|along| red(line, along)).sum::<f64>() / 254.0).collect()
    };
    for means in [line_means(true), line_means(false)] {
        let mean = means.iter().sum::<f64>() / 254.0;
        assert!(mean < 190.0 && means.iter().all(|line| (line - mean).abs() < 0.75), "{means:?}");
    }
}

#[test]
fn slopes_that_face_the_top_left_are_lit_and_missing_ground_is_dark() {
    let folder = Folder::with(
        &WORLD
            .replace("flat = 2", "heightmap = 'roof.png'\nspacing = 50")
            .replace("radius = 12", "enabled = false")
            .replace("density = 0.5", "density = 1e-9"),
    );
    let file = std::fs::File::create(folder.0.path().join("roof.png")).unwrap();
    png::Encoder::new(file, 3, 2)
        .write_header()
        .unwrap()
        .write_image_data(&[0, 30, 0, 0, 30, 0])
        .unwrap();
    let picture = Picture::of(&folder, "world.toml --region 0,0,128,50 --map-size 256");
    let [west, east, beyond] = [50, 150, 240].map(|x| picture.at(x, 50)[1]);
    assert!(west > east + 50 && east > beyond + 50, "{west} {east} {beyond}");
}

#[test]
fn odd_regions_and_many_long_foreign_names_still_make_a_map() {
    let layer = |number| {
        format!(
            "[[layers]]\nname = '{}{number}'\nspacing = 900\nmeshes = [{{ mesh = 'tuft' }}]\n",
            "森é".repeat(20)
        )
    };
    let folder = Folder::with(&(WORLD.to_owned() + &(0..60).map(layer).collect::<String>()));
    for region in ["0,0,1e-9,1e-9", "-20000,0,20000,0.001", "9999990,0,1e7,3000"] {
        let picture = Picture::of(&folder, &format!("world.toml --region {region} --map-size 256"));
        assert!(picture.width < 1200 && picture.pixels.contains(&TREE));
    }
}

#[test]
fn plants_are_green_rocks_are_gray_and_no_two_layers_look_alike() {
    type Looks = fn([i32; 3]) -> bool;
    let green: Looks = |[r, g, b]| g > r && g > b + 10;
    let gray: Looks = |[r, g, b]| (r - g).abs() < 12 && (g - b).abs() < 12;
    let brown: Looks = |[r, g, b]| r > g + 20 && g > b && r < 180;
    let yellow: Looks = |[r, g, b]| r > 200 && g > 180 && b < 100;
    let layers = [
        ("groves", "a", "plant = 'oak'", green),
        ("under_the_rocks", "b", "plant = 'fern'", green),
        ("c", "c", "plant = 'rock'", gray),
        ("d", "SM_MossyBoulder_02", "size = [2, 2, 2]", gray),
        ("limestones", "e", "size = [2, 2, 2]", gray),
        ("f", "pine_stump", "size = [1, 1, 1]", brown),
        ("g", "Wildflowers", "size = [1, 0.5, 1]", yellow),
        ("Fichten", "h", "size = [4, 20, 4]", green),
        ("Buchen", "i", "size = [4, 18, 4]", green),
        ("j", "j", "size = [1, 0.5, 1]", green),
    ];
    // One instance of each, 10 m apart along X.
    let mut world = "format = 1\nground.flat = 0\n".to_owned();
    for (x, (name, mesh, keys, _)) in (10..).step_by(10).zip(layers) {
        world += &format!(
            "[meshes.{mesh}]\n{keys}\n[[zones]]\nkind = 'room'\nrect = [{}, 9, {}, 11]\ntags = ['{name}']\n\
             [[layers]]\nname = '{name}'\npattern = 'square'\nspacing = 10\njitter = [0, 0]\n\
             zone = {{ kind = 'room', tags = ['{name}'] }}\nmeshes = [{{ mesh = '{mesh}' }}]\n",
            x - 1,
            x + 1
        );
    }
    let picture =
        Picture::of(&Folder::with(&world), "world.toml --region 0,0,110,20 --map-size 440");
    let colors = Vec::from_iter((1..=layers.len()).map(|n| picture.at(40 * n, 40).map(i32::from)));
    for (index, (name, _, _, looks_right)) in layers.into_iter().enumerate() {
        assert!(looks_right(colors[index]), "{name}: {:?}", colors[index]);
        for other in &colors[..index] {
            let apart: i32 = (0..3).map(|c| (other[c] - colors[index][c]).abs()).sum();
            assert!(apart > 50, "{name}: {:?} and {other:?}", colors[index]);
        }
    }
}

#[test]
fn water_darkens_with_depth_and_has_both_ends_in_the_legend() {
    let world = "format = 1\nground.flat = 0\n\
        water = [{ level = 4, circle = [20, 20, 10] }, { level = 1, rect = [50, 10, 70, 30] }]\n\
        meshes.oak.plant = 'oak'\nlayers = [{ name = 'far', spacing = 900, meshes = [{ mesh = 'oak' }] }]";
    let picture =
        Picture::of(&Folder::with(world), "world.toml --region 0,0,256,40 --map-size 256");
    let (shallow, deep, dry) = ([150, 200, 222], [87, 132, 179], picture.at(100, 20));
    let row = [9, 10, 29, 30, 60, 85].map(|x| picture.at(x, 20));
    assert_eq!(row, [dry, deep, deep, dry, [125, 173, 205], dry]);
    let beside_map = || picture.pixels.chunks(picture.width).map(|row| &row[CORNER[0] + 256..]);
    assert!([shallow, deep].iter().all(|color| beside_map().any(|row| row.contains(color))));
}

#[test]
fn a_keep_out_along_a_named_path_shows_as_one_with_its_own_points() {
    let pixels = |keep_out: &str| {
        let folder = Folder::with(&format!("{WORLD}{keep_out}"));
        Picture::of(&folder, "world.toml --region -40,-40,40,40 --map-size 256").pixels
    };
    let points = "[[-40, -9], [0, 5], [40, 30]]";
    let own = pixels(&format!("[[keep_out]]\npath = {points}\nwidth = 8"));
    let named = format!("[paths.road]\npoints = {points}\n[[keep_out]]\npath = 'road'\nwidth = 8");
    assert!(own != pixels("") && own == pixels(&named));
}

#[test]
fn a_fence_is_a_line_and_a_hut_a_rectangle() {
    let world = "format = 1\nground.flat = 0\nmeshes = { fence.plant = 'fence', hut.plant = 'hut' }\n\
        [[rows]]\nname = 'fence'\nmeshes = [{ mesh = 'fence' }]\nstretch = true\npath = [[5, 5.25], [44, 5.25]]\n\
        [[rows]]\nname = 'village'\nmeshes = [{ mesh = 'hut' }]\nspacing = 99\npath = [[20, 15], [40, 15]]";
    // Two pixels to a meter.
    let picture =
        Picture::of(&Folder::with(world), "world.toml --region 0,0,128,25 --map-size 256");
    let is_near = |a: [u8; 3], b: [u8; 3]| (0..3).all(|at| a[at].abs_diff(b[at]) <= 2);
    assert!((10..88).all(|x| is_near(picture.at(x, 10), [124, 82, 50])));
    assert!((0..100).all(|x| picture.at(x, 12) == picture.at(0, 0)));
    for (x, y) in (25..55).flat_map(|x| (18..42).map(move |y| (x, y))) {
        let is_inside = (32..48).contains(&x) && (24..36).contains(&y);
        assert_eq!(is_near(picture.at(x, y), [184, 78, 44]), is_inside, "{x}, {y}");
    }
}

#[test]
fn a_row_of_two_meshes_has_one_color_and_one_line_in_the_legend() {
    let world = "format = 1\nground.flat = 0\nmeshes = { oak.plant = 'oak', birch.plant = 'birch' }\n\
        [[rows]]\nname = 'avenue'\nspacing = 9\npath = [[0, 20], [200, 20]]\n";
    let legend = |meshes: &str| {
        let folder = Folder::with(&format!("{world}meshes = [{meshes}]"));
        let picture = Picture::of(&folder, "world.toml --region 0,0,256,40 --map-size 256");
        Vec::from_iter(
            picture.pixels.chunks(picture.width).flat_map(|row| row[CORNER[0] + 256..].to_vec()),
        )
    };
    let mixed = legend("{ mesh = 'oak', weight = 1 }, { mesh = 'birch', weight = 1 }");
    assert!(mixed.contains(&TREE) && mixed == legend("{ mesh = 'oak' }"));
}
