//! JPEG, as a file or as a TIFF's strip or tile, with the same values on every CPU.

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

fn unreadable(error: DecodeErrors) -> String {
    format!("cannot be read as a JPEG: {}", error.to_string().trim())
}

/// A JPEG whose header has been read.
pub(crate) struct Jpeg<'a> {
    pub(crate) size: [u32; 2],
    stored: ColorSpace,
    decoder: JpegDecoder<ZCursor<&'a [u8]>>,
}

impl<'a> Jpeg<'a> {
    fn options() -> DecoderOptions {
        // The decoder's SIMD need not round as its plain code does, and plants must not depend on
        // the CPU. Without the strict mode, it paints what is missing of a file gray.
        let options = DecoderOptions::default().set_use_unsafe(false).set_strict_mode(true);
        options.set_max_width(u16::MAX.into()).set_max_height(u16::MAX.into())
    }

    pub(crate) fn open(bytes: &'a [u8]) -> Result<Self, String> {
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), Self::options());
        decoder.decode_headers().map_err(unreadable)?;
        let (info, stored) =
            decoder.info().zip(decoder.input_colorspace()).ok_or("has no JPEG header")?;
        Ok(Self { size: [info.width.into(), info.height.into()], stored, decoder })
    }

    pub(crate) fn is_gray(&self) -> bool {
        self.stored == ColorSpace::Luma
    }

    pub(crate) fn exif(&self) -> Option<&[u8]> {
        self.decoder.exif().map(Vec::as_slice)
    }

    /// A byte for each pixel if it [is gray](Self::is_gray), and otherwise red, green and blue.
    pub(crate) fn colors(self) -> Result<Vec<u8>, String> {
        let space = if self.is_gray() { ColorSpace::Luma } else { ColorSpace::RGB };
        self.decode(space)
    }

    /// Its components as they are stored, for a TIFF, which says itself what they are.
    pub(super) fn components(self) -> Result<Vec<u8>, String> {
        let space = self.stored;
        self.decode(space)
    }

    fn decode(mut self, space: ColorSpace) -> Result<Vec<u8>, String> {
        self.decoder.set_options(Self::options().jpeg_set_out_colorspace(space));
        self.decoder.decode().map_err(unreadable)
    }
}
