//! Opens a TIFF, finds its pages and reads their tags.

use tiff::TiffError;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use crate::files::fault::Fault;
use crate::files::storage::{Opened, Stream};

const MOST_PAGES: usize = 64;
/// Bits of a page's `NewSubfileType`.
const OVERVIEW: u32 = 1;
const MASK: u32 = 4;

pub(super) fn unreadable(error: TiffError) -> Fault {
    format!("cannot be read as a TIFF: {error}").into()
}

/// An open TIFF, at one of its pages.
pub(crate) struct Tiff {
    pub(super) decoder: Decoder<Box<dyn Stream>>,
    pub(super) length: u64,
    /// Whether more than one page is a picture of its own.
    pub(crate) has_several_pages: bool,
    /// The page that is a mask of where the first page has data.
    pub(crate) mask_page: Option<usize>,
}

impl Tiff {
    /// Opens it at the first page that is neither an overview nor a mask.
    pub(crate) fn open(Opened { file, length }: Opened) -> Result<Self, Fault> {
        let decoder = Decoder::new(file).map_err(unreadable)?;
        let mut tiff = Self { decoder, length, has_several_pages: false, mask_page: None };
        let mut kinds = vec![tiff.number(Tag::NewSubfileType, 0)?];
        while kinds.len() < MOST_PAGES
            && tiff.decoder.more_images()
            && tiff.decoder.next_image().is_ok()
        {
            kinds.push(tiff.number(Tag::NewSubfileType, 0)?);
        }
        let mut pages = (0..kinds.len()).filter(|&at| kinds[at] & (OVERVIEW | MASK) == 0);
        let (first, second) = (pages.next().unwrap_or(0), pages.next());
        tiff.has_several_pages = second.is_some();
        tiff.mask_page = (first + 1..second.unwrap_or(kinds.len()))
            .find(|&at| kinds[at] & (OVERVIEW | MASK) == MASK);
        tiff.turn_to(first)?;
        Ok(tiff)
    }

    pub(crate) fn turn_to(&mut self, page: usize) -> Result<(), Fault> {
        self.decoder.seek_to_image(page).map_err(unreadable)
    }

    /// A tag's first value.
    pub(crate) fn number(&mut self, tag: Tag, default: u32) -> Result<u32, Fault> {
        Ok(self.numbers(tag)?.first().copied().unwrap_or(default))
    }

    /// A tag's values. A missing tag has none.
    pub(crate) fn numbers<T: TryFrom<u64>>(&mut self, tag: Tag) -> Result<Vec<T>, Fault> {
        Ok(self.decoder.find_tag_unsigned_vec(tag).map_err(unreadable)?.unwrap_or_default())
    }

    pub(crate) fn doubles(&mut self, tag: Tag) -> Result<Vec<f64>, Fault> {
        let value = self.decoder.find_tag(tag).map_err(unreadable)?;
        value.map_or(Ok(Vec::new()), |value| value.into_f64_vec().map_err(unreadable))
    }

    pub(crate) fn text(&mut self, tag: Tag) -> Result<String, Fault> {
        let value = self.decoder.find_tag(tag).map_err(unreadable)?;
        value.map_or(Ok(String::new()), |value| value.into_string().map_err(unreadable))
    }

    pub(super) fn bytes(&mut self, tag: Tag) -> Result<Vec<u8>, Fault> {
        let value = self.decoder.find_tag(tag).map_err(unreadable)?;
        value.map_or(Ok(Vec::new()), |value| value.into_u8_vec().map_err(unreadable))
    }

    /// The value that GDAL names for no-data.
    pub(crate) fn no_data(&mut self) -> Result<Option<f64>, Fault> {
        let text = self.text(Tag::GdalNodata)?;
        let number = |text: &str| {
            let number = text.replacen(',', ".", 1).parse();
            number.map_err(|_| format!("its no-data value is {text:?}, which is not a number"))
        };
        Ok(Some(text.trim()).filter(|text| !text.is_empty()).map(number).transpose()?)
    }
}
