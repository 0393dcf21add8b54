//! A renderer with no GPU: it knows only what a draw set tells it, and is checked against the world.

use std::collections::BTreeMap;

use glam::{DMat4, DQuat, DVec3, DVec4, Mat4};
use sward::draw::*;
use sward::*;
use sward_scenes::Random;

/// What the renderer keeps of a part.
pub(crate) struct Buffer {
    pub(crate) bytes: Vec<u8>,
    stride: usize,
    /// The id of the instance that was last written to each slot.
    pub(crate) ids: Vec<u64>,
    /// From when the part first has a tint.
    pub(crate) colors: Option<Vec<[u8; 4]>>,
    tint: shader::TintBlock,
    origin: [f64; 3],
    block: Option<shader::BatchBlock>,
    pub(crate) layer: String,
    pub(crate) mesh: String,
    pub(crate) count: usize,
    pub(crate) bounds: [[f64; 3]; 2],
    pub(crate) lod: Option<u32>,
    pub(crate) fade: Option<Fade>,
}

/// How much one call asked for.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Uploads {
    pub(crate) added: usize,
    pub(crate) slots: usize,
    pub(crate) updated: usize,
    pub(crate) removed: usize,
}

pub(crate) struct DrawMirror {
    pub(crate) set: DrawSet,
    pub(crate) def: DrawDef,
    pub(crate) camera: Camera,
    pub(crate) buffers: BTreeMap<PartId, Buffer>,
}

/// An instance as the world has it.
struct Expected<'a> {
    transform: Transform,
    mesh: &'a Mesh,
    packed: Vec<u8>,
    color: [u8; 3],
    block: Option<shader::BatchBlock>,
}

/// The matrix that takes a point from Sward's axes to an engine's.
pub(crate) fn basis(axes: Axes) -> DMat4 {
    let (x, y, z, w) = (DVec4::X, DVec4::Y, DVec4::Z, DVec4::W);
    match axes {
        Axes::Unity => DMat4::from_cols(x, y, -z, w),
        Axes::Unreal => DMat4::from_cols(100.0 * x, 100.0 * z, 100.0 * y, w),
        _ => DMat4::IDENTITY,
    }
}

fn all_in(world: &World) -> BTreeMap<(&str, &str, u64), Vec<Expected<'_>>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for (_, batch) in world.batches() {
        let (mesh, tinter) = (batch.mesh(), world.tinter(batch.layer().key()));
        let block = batch.surface().is_none().then(|| batch.shader_block([0.0; 3]));
        for &instance in batch.instances() {
            let transform = Transform::from(batch.placement(instance));
            // A transform on a surface is compared without its last two bytes, which have its tint.
            let packed = if block.is_some() {
                bytemuck::bytes_of(&instance).to_vec()
            } else {
                bytemuck::bytes_of(&transform)[..62].to_vec()
            };
            let name = (batch.layer().key(), &*mesh.name, transform.id);
            let color = tinter.as_ref().map_or([255; 3], |it| it.color_of(&batch, instance));
            all.entry(name).or_default().push(Expected { transform, mesh, packed, color, block });
        }
    }
    for (_, group) in world.placed_groups() {
        let tinter = world.tinter(group.name());
        for &transform in group.shown() {
            let (mesh, packed) = (group.mesh(), bytemuck::bytes_of(&transform).to_vec());
            let name = (group.name(), &*mesh.name, transform.id);
            let color = tinter
                .as_ref()
                .map_or([255; 3], |it| it.color(transform.position, transform.variation()));
            let block = None;
            all.entry(name).or_default().push(Expected { transform, mesh, packed, color, block });
        }
    }
    all
}

impl DrawMirror {
    pub(crate) fn new(change: impl FnOnce(&mut DrawDef)) -> Self {
        let mut def = DrawDef::default();
        change(&mut def);
        let camera = Camera::perspective([0.0, 2.0, 0.0], 60.0, 1000.0);
        Self { set: DrawSet::new(def), def, camera, buffers: BTreeMap::new() }
    }

    /// The numbers from 0 to 8 give each layout with each grouping.
    pub(crate) fn numbered(number: usize, random: &mut Random) -> Self {
        Self::new(|def| {
            def.layout = [Layout::Packed, Layout::Matrix3x4, Layout::Matrix4x4][number % 3];
            def.grouping =
                [Grouping::ByDistance, Grouping::Sorted, Grouping::Plain][number / 3 % 3];
            def.axes = random.pick(Axes::ALL).1;
            def.simd = random.pick(&Simd::available());
            def.budget = random.pick(&[0, 20_000, 1 << 20]);
        })
    }

    /// Moves the camera to a point in Sward's axes.
    pub(crate) fn look_from(&mut self, point: [f64; 3]) {
        self.camera.position = basis(self.def.axes).transform_point3(point.into()).into();
    }

    pub(crate) fn sync(&mut self, world: &World) -> Uploads {
        _ = self.set.sync(world, &self.camera);
        self.apply()
    }

    pub(crate) fn settle(&mut self, world: &World) -> Uploads {
        _ = self.set.settle(world, &self.camera);
        assert!(self.set.is_settled());
        self.apply()
    }

    fn apply(&mut self) -> Uploads {
        let mut uploads = Uploads::default();
        for change in self.set.changes() {
            match change {
                Change::Added(part) => {
                    assert!(self.buffers.keys().all(|id| id.index() != part.id().index()));
                    let buffer = Buffer {
                        bytes: vec![0xee; part.capacity() * part.stride()],
                        stride: part.stride(),
                        ids: vec![u64::MAX; part.capacity()],
                        colors: None,
                        tint: Default::default(),
                        origin: part.origin(),
                        block: part.shader_block([0.0; 3]),
                        layer: part.layer().to_owned(),
                        mesh: part.mesh().name.clone(),
                        count: 0,
                        bounds: [[0.0; 3]; 2],
                        lod: None,
                        fade: None,
                    };
                    self.buffers.insert(part.id(), buffer);
                    uploads.added += 1;
                }
                Change::Dirty(part, slots) => {
                    let buffer = self.buffers.get_mut(&part.id()).unwrap();
                    let bytes = &mut buffer.bytes[slots.start * buffer.stride..];
                    part.write(slots.clone(), buffer.origin, bytes).unwrap();
                    if part.tinter().is_some() || buffer.colors.is_some() {
                        let all = buffer.colors.get_or_insert(vec![[0; 4]; part.capacity()]);
                        let bytes = all[slots.start..].as_flattened_mut();
                        part.write_colors(slots.clone(), ColorFormat::Srgba8, bytes).unwrap();
                    }
                    uploads.slots += slots.len();
                    slots.for_each(|slot| buffer.ids[slot] = part.transform(slot).unwrap().id);
                }
                Change::Updated(part) => {
                    let buffer = self.buffers.get_mut(&part.id()).unwrap();
                    (buffer.count, buffer.bounds) = (part.count(), part.bounds());
                    (buffer.lod, buffer.fade) = (part.lod(), part.fade());
                    buffer.block = part.shader_block([0.0; 3]);
                    buffer.tint = part.tint_block([0.0; 3]);
                    assert!((1..=buffer.ids.len()).contains(&buffer.count));
                    uploads.updated += 1;
                }
                Change::Removed(id) => {
                    assert!(self.buffers.remove(&id).is_some() && uploads.updated == 0);
                    uploads.removed += 1;
                }
                other => panic!("unknown change {other:?}"),
            }
        }
        uploads
    }

    fn shows(&self, buffer: &Buffer, slot: usize, expected: &Expected<'_>) -> bool {
        let bytes = &buffer.bytes[slot * buffer.stride..][..buffer.stride];
        let floats: Vec<f32> = bytemuck::pod_collect_to_vec(bytes);
        let matrix = match self.def.layout {
            Layout::Matrix3x4 => {
                Mat4::from_cols_slice(&[&floats, &[0.0, 0.0, 0.0, 1.0][..]].concat()).transpose()
            }
            Layout::Matrix4x4 => Mat4::from_cols_slice(&floats),
            _ => return bytes.starts_with(&expected.packed),
        };
        let Transform { position, rotation, scale, .. } = expected.transform;
        let (scale, rotation) =
            (DVec3::from(scale.map(f64::from)), DQuat::from_array(rotation.map(f64::from)));
        let (own, basis) = (
            DMat4::from_scale_rotation_translation(scale, rotation, position.into()),
            basis(self.def.axes),
        );
        let wanted =
            DMat4::from_translation(-DVec3::from(buffer.origin)) * basis * own * basis.inverse();
        let (matrix, millimeter) = (matrix.as_dmat4(), basis.x_axis.x / 1000.0);
        (0..3)
            .all(|at| matrix.col(at).abs_diff_eq(wanted.col(at), 1e-5 * scale.abs().max_element()))
            && matrix.w_axis.abs_diff_eq(wanted.w_axis, millimeter)
    }

    /// Catches up within the budget, and then must hold exactly what the world shows.
    pub(crate) fn check(&mut self, world: &World) {
        self.sync(world);
        for calls in 0.. {
            if self.set.is_settled() {
                break;
            }
            assert!(calls < 100_000, "it never settles");
            self.sync(world);
        }
        assert_eq!(self.sync(world), Uploads::default());
        assert_eq!(self.set.parts().count(), self.buffers.len());

        // Until the world has settled, a layer may show chunks with its old settings.
        let (mut all, has_settled, basis) =
            (all_in(world), world.is_settled(), basis(self.def.axes));
        for buffer in self.buffers.values() {
            let tinter = world.tinter(&buffer.layer);
            assert_eq!(
                buffer.tint,
                tinter.as_ref().map(|own| own.shader_block([0.0; 3])).unwrap_or_default()
            );
            for (slot, &id) in buffer.ids[..buffer.count].iter().enumerate() {
                let name = (&*buffer.layer, &*buffer.mesh, id);
                let twins = all.get_mut(&name).unwrap_or_else(|| panic!("{name:?} is not there"));
                let at = twins.iter().position(|expected| self.shows(buffer, slot, expected));
                let Expected { transform, mesh, block, color, .. } =
                    twins.swap_remove(at.expect("it is not as in the world"));
                assert_eq!(
                    buffer.colors.as_ref().map_or(&[255; 3][..], |all| &all[slot][..3]),
                    color
                );
                if has_settled {
                    assert!(self.def.layout != Layout::Packed || buffer.block == block);
                    let of_layer = world.layer(&buffer.layer).map(|layer| layer.fade);
                    let of_row = world.row(&buffer.layer).map(|row| row.fade);
                    assert_eq!(buffer.fade, of_layer.or(of_row).flatten());
                    let corner = mesh.bounds[slot % 2].map(|meters| meters as f32);
                    let corner = Mat4::from_cols_array_2d(&transform.matrix(transform.position))
                        .transform_point3(corner.into());
                    let corner =
                        basis.transform_point3(corner.as_dvec3() + DVec3::from(transform.position));
                    assert!(
                        corner.cmpge(buffer.bounds[0].into()).all()
                            && corner.cmple(buffer.bounds[1].into()).all()
                    );
                }
            }
        }
        assert!(all.values().all(Vec::is_empty), "some instances are not drawn");
    }

    /// One frame of a renderer that often skips ticks, and whose camera and LODs change at random.
    /// Returns whether it was checked.
    pub(crate) fn play_frame(&mut self, world: &World, random: &mut Random) -> bool {
        let batches = Vec::from_iter(world.batches());
        if !batches.is_empty() && random.chance(0.3) {
            let (_, batch) = random.pick(&batches);
            let [x, _, z] = batch.origin();
            self.look_from([x, batch.bounds()[1][1].into(), z + random.pick(&[0.0, 9.0, 400.0])]);
            if random.chance(0.2) {
                let mut lods = Lods::new(&[200.0, 40.0, 5.0][random.below(3)..]);
                (lods.variants, lods.cluster_size) = (random.pick(&[1, 3]), random.pick(&[1, 50]));
                let costs = [0.3, 0.05, 0.01, 0.0][3 - lods.least_pixels.len()..].to_vec();
                lods.costs = if lods.cluster_size == 1 { costs } else { Vec::new() };
                self.set.set_lods(&batch.mesh().name, &lods).unwrap();
            }
        }
        let checks = random.chance(if world.is_settled() { 0.15 } else { 0.004 });
        if checks {
            self.check(world);
        } else if random.chance(0.6) {
            self.sync(world);
        }
        checks
    }
}
