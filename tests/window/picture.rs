//! Pictures of the window, and finding strongly coloured bodies in them.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

/// Fewer pixels than this are a speck in a panel, and not a body.
const FEWEST_PIXELS: usize = 400;

#[derive(Clone, Copy)]
pub enum Hue {
    Red,
    Green,
    Blue,
}

pub struct Picture {
    pub size: (usize, usize),
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn from_png(path: &Path) -> Self {
        let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        assert_eq!((frame.color_type, frame.bit_depth), (png::ColorType::Rgb, png::BitDepth::Eight));
        Self { size: (frame.width as usize, frame.height as usize), pixels: bytes.as_chunks().0.to_vec() }
    }

    /// Reads Xvfb's live screen: a header of big-endian words, a colour table, and then the pixels.
    pub fn from_xwd(path: &Path) -> Self {
        let bytes = fs::read(path).unwrap();
        let word = |index: usize| u32::from_be_bytes(bytes.as_chunks().0[index]) as usize;
        let (header_size, width, height, colors) = (word(0), word(4), word(5), word(19));
        assert_eq!((word(7), word(11), word(12)), (0, 32, 4 * width), "pixels should be packed little-endian words");
        let words = bytes[header_size + 12 * colors..].as_chunks::<4>().0;
        Self { size: (width, height), pixels: words.iter().map(|&[blue, green, red, _]| [red, green, blue]).collect() }
    }

    /// The middle of all that has this hue.
    pub fn find(&self, hue: Hue) -> Option<(i32, i32)> {
        let (mut count, mut x, mut y) = (0, 0, 0);
        for (index, pixel) in self.pixels.iter().enumerate() {
            let channel = |offset: usize| pixel[(hue as usize + offset) % 3];
            if channel(0) > 80 && channel(1).max(channel(2)) < channel(0) / 3 {
                (count, x, y) = (count + 1, x + index % self.size.0, y + index / self.size.0);
            }
        }
        (count >= FEWEST_PIXELS).then(|| ((x / count) as i32, (y / count) as i32))
    }

    /// Whether the lower half has lettering in the pale red of an error's heading.
    pub fn has_error(&self) -> bool {
        let is_pale_red = |&&[red, green, blue]: &&[u8; 3]| {
            red > 230 && (110..135).contains(&green) && green.abs_diff(blue) < 14 && green > blue
        };
        self.pixels[self.pixels.len() / 2..].iter().filter(is_pale_red).count() > 30
    }

    pub fn distinct_colors(&self) -> usize {
        self.pixels.iter().collect::<HashSet<_>>().len()
    }

    /// Whether the leftmost fifth is mostly dark and has some light pixels, as a panel with text does.
    pub fn has_side_panel(&self) -> bool {
        let strip: Vec<_> = self.pixels.chunks(self.size.0).flat_map(|row| &row[..self.size.0 / 5]).collect();
        let count = |wanted: fn(&u8) -> bool| strip.iter().filter(|pixel| pixel.iter().all(wanted)).count();
        count(|&value| value < 80) > strip.len() / 2 && count(|&value| value > 150) > strip.len() / 200
    }
}
