//! The cells of a large heat map as an image, with a pixel for each.

use base64::Engine;

/// Stands for a blank cell.
pub const BLANK: u8 = u8::MAX;

#[derive(Debug, PartialEq)]
pub struct Raster {
    pub width: usize,
    /// Row by row, each a place in the palette.
    pub cells: Vec<u8>,
    pub palette: Vec<[u8; 3]>,
}

pub fn png(size: [usize; 2], pixels: &[u8], describe: impl FnOnce(&mut png::Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0] as u32, size[1] as u32);
    describe(&mut encoder);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels)).expect("the pixels fit the size");
    file
}

impl Raster {
    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    pub fn colour(&self, cell: u8) -> [u8; 3] {
        self.palette.get(usize::from(cell)).copied().unwrap_or([u8::MAX; 3])
    }

    pub fn data_url(&self) -> String {
        let file = png([self.width, self.height()], &self.cells, |encoder| {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette((0..=BLANK).flat_map(|cell| self.colour(cell)).collect::<Vec<_>>());
            // Differences between places in a palette mean nothing.
            encoder.set_filter(png::Filter::NoFilter);
        });
        format!("data:image/png;base64,{}", base64::engine::general_purpose::STANDARD.encode(file))
    }
}
