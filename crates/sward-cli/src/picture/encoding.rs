//! Writes frames as they come.

use std::error::Error;
use std::io::Write;

use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::jpeg::JpegEncoder;

use crate::args::PictureFormat;

type Done<T = ()> = Result<T, Box<dyn Error>>;

pub(super) enum Encoder<W: Write> {
    Png(png::Writer<W>),
    Jpeg(Box<JpegEncoder<W>>, [u32; 2]),
    Gif(GifEncoder<W>, [u32; 2], image::Delay),
}

impl<W: Write> Encoder<W> {
    pub(super) fn new(
        file: W,
        format: PictureFormat,
        size: [u32; 2],
        frames: u32,
        fps: u16,
    ) -> Done<Self> {
        Ok(match format {
            PictureFormat::Png => {
                let mut encoder = png::Encoder::new(file, size[0], size[1]);
                encoder.set_color(png::ColorType::Rgb);
                encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
                if frames > 1 {
                    encoder.set_animated(frames, 0)?;
                    encoder.set_frame_delay(1, fps)?;
                }
                Self::Png(encoder.write_header()?)
            }
            PictureFormat::Jpeg => Self::Jpeg(JpegEncoder::new_with_quality(file, 88).into(), size),
            PictureFormat::Gif => {
                let mut encoder = GifEncoder::new_with_speed(file, 4);
                encoder.set_repeat(Repeat::Infinite)?;
                Self::Gif(encoder, size, image::Delay::from_numer_denom_ms(1000, fps.into()))
            }
        })
    }

    pub(super) fn add(&mut self, pixels: Vec<[u8; 4]>) -> Done {
        let colors =
            || Vec::from_iter(pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]));
        match self {
            Self::Png(writer) => writer.write_image_data(&colors())?,
            Self::Jpeg(encoder, [width, height]) => {
                encoder.encode(&colors(), *width, *height, image::ExtendedColorType::Rgb8)?
            }
            Self::Gif(encoder, [width, height], delay) => {
                let picture = image::RgbaImage::from_raw(*width, *height, pixels.into_flattened());
                let picture = picture.ok_or("a frame has the wrong size")?;
                encoder.encode_frame(image::Frame::from_parts(picture, 0, 0, *delay))?;
            }
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Done {
        if let Self::Png(writer) = self {
            writer.finish()?;
        }
        Ok(())
    }
}
