//! A caller's own device, and what is not valid.

use sward_render::{Renderer, wgpu};

use super::*;

#[test]
fn a_device_with_default_limits_will_do_and_what_is_not_valid_is_an_error() {
    let Ok((adapter, ..)) = sward_render::open_device(&wgpu::Instance::default()) else {
        return no_driver().unwrap_or(());
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let (mut def, mut rock) = (RendererDef::default(), Species::Rock.model(0));
    let refused = |def| Renderer::new(&device, &queue, def).err().unwrap().to_string();
    def.format = wgpu::TextureFormat::Depth32Float;
    assert!(refused(def).contains("Depth32Float"));
    (def.format, def.shadow_size) = (wgpu::TextureFormat::Bgra8Unorm, 0);
    assert!(refused(def).contains("`shadow_size` is 0"));
    def.shadow_size = 64;

    let (mut renderer, mut world) = (
        Renderer::new(&device, &queue, def).unwrap(),
        world_of(vec![Species::Rock.mesh("rock")], vec![lone("rock")], flat(), 0.0),
    );
    world.settle();
    renderer.take_events(&world).unwrap();
    let draw = |renderer: &mut Renderer, view: View, format| {
        let (size, usage, dimension) = (
            wgpu::Extent3d { width: 33, height: 17, depth_or_array_layers: 1 },
            wgpu::TextureUsages::RENDER_ATTACHMENT,
            wgpu::TextureDimension::D2,
        );
        let target = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension,
            format,
            usage,
            view_formats: &[],
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        renderer
            .draw(&world, &view, &mut encoder, &target.create_view(&Default::default()))
            .map_err(|error| error.to_string())?;
        queue.submit([encoder.finish()]);
        Ok::<_, String>(renderer.measure().unwrap().instances)
    };
    let view = View::new([0.0, 2.0, 9.0], [0.0; 3]);
    assert_eq!(draw(&mut renderer, view, def.format), Ok(0));
    renderer.set_model("rock", &rock).unwrap();
    assert_eq!(draw(&mut renderer, view, def.format), Ok(1));
    assert_eq!(draw(&mut renderer, View::new([1.05e7, -9e6, 1e7], [0.0; 3]), def.format), Ok(0));
    assert!(
        draw(&mut renderer, view, wgpu::TextureFormat::Rgba8Unorm)
            .unwrap_err()
            .contains("the renderer is for Bgra8Unorm")
    );
    assert!(
        draw(&mut renderer, View::new([f64::NAN; 3], [0.0; 3]), def.format)
            .unwrap_err()
            .contains("`camera` holds NaN")
    );
    assert!(draw(&mut renderer, View::new([1.0; 3], [1.0; 3]), def.format).is_err());
    let mut ungraded = rock.clone();
    ungraded.variants[0][1].least_pixels = 0.0;
    assert!(
        renderer.set_model("rock", &ungraded).unwrap_err().to_string().contains("`least_pixels`")
    );
    rock.variants[1][2].parts[0].indices[0] = u32::MAX;
    assert!(renderer.set_model("rock", &rock).unwrap_err().to_string().contains("names a vertex"));
    assert_eq!(draw(&mut renderer, view, def.format), Ok(1));
}
