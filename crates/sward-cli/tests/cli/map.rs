use crate::{Folder, WORLD};

/// The map's first pixel in the picture.
const CORNER: [usize; 2] = [24, 56];
const TALLEST_LAYER: [u8; 3] = [16, 78, 52];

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
    let tree = (0..400 * 300)
        .map(|at| [at % 400, at / 400])
        .filter(|&[x, y]| picture.at(x, y) == TALLEST_LAYER);
    let tree: Vec<_> = tree.collect();
    let middle = [0, 1]
        .map(|axis| tree.iter().map(|at| at[axis] as f64 + 0.5).sum::<f64>() / tree.len() as f64);
    assert_eq!(middle, [320.0, 80.0]);

    let beside_map = || picture.pixels.chunks(picture.width).map(|row| &row[CORNER[0] + 400..]);
    assert!(beside_map().any(|row| row.contains(&TALLEST_LAYER)));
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
        assert!(mean < 170.0 && means.iter().all(|line| (line - mean).abs() < 2.0), "{means:?}");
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
        assert!(picture.width < 1200 && picture.pixels.contains(&TALLEST_LAYER));
    }
}
