//! PNG and JPEG, told apart by their content. A picture's size is checked before any room is made for it.

use std::io::Cursor;

use kerf_geometry::Texture;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::limits::{MAX_TEXTURE_PIXELS, MAX_TEXTURE_SIDE};
use crate::text::excerpt;

/// Decodes pictures until their pixels reach the limit.
#[derive(Default)]
pub(crate) struct Pictures {
    pixels: u64,
}

impl Pictures {
    /// The picture, or why it can't be had.
    pub(crate) fn decode(&mut self, bytes: &[u8]) -> Result<Texture, String> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => self.decode_png(bytes),
            [0xff, 0xd8, ..] => self.decode_jpeg(bytes),
            _ => Err("it is neither PNG nor JPEG".to_owned()),
        }
    }

    fn admit(&mut self, width: u32, height: u32) -> Result<(), String> {
        let pixels = self.pixels + u64::from(width) * u64::from(height);
        if width.max(height) > MAX_TEXTURE_SIDE {
            return Err(format!("it is {width} × {height} pixels, and the limit is {MAX_TEXTURE_SIDE} a side"));
        } else if pixels > MAX_TEXTURE_PIXELS {
            return Err(format!("the textures together pass the limit of {MAX_TEXTURE_PIXELS} pixels"));
        }
        self.pixels = pixels;
        Ok(())
    }

    fn decode_png(&mut self, bytes: &[u8]) -> Result<Texture, String> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        self.admit(width, height)?;
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let channels = reader.next_frame(&mut samples).map_err(damaged)?.color_type.samples();
        texture_from(width, height, &samples, channels)
    }

    fn decode_jpeg(&mut self, bytes: &[u8]) -> Result<Texture, String> {
        let any_side = usize::from(u16::MAX);
        let options = DecoderOptions::default().set_max_width(any_side).set_max_height(any_side);
        let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
        decoder.decode_headers().map_err(damaged)?;
        let (width, height) = decoder.info().map_or((0, 0), |info| (info.width.into(), info.height.into()));
        self.admit(width, height)?;
        let samples = decoder.decode().map_err(damaged)?;
        let channels = decoder.output_colorspace().unwrap_or(ColorSpace::RGB).num_components();
        texture_from(width, height, &samples, channels)
    }
}

fn damaged(error: impl ToString) -> String {
    format!("it is damaged ({})", excerpt(error.to_string().trim()))
}

fn texture_from(width: u32, height: u32, samples: &[u8], channels: usize) -> Result<Texture, String> {
    if samples.is_empty() || samples.len() != width as usize * height as usize * channels {
        return Err(damaged("its pixels do not match its size"));
    }
    let pixel = |sample: &[u8]| match *sample {
        [red, green, blue, alpha] => [red, green, blue, alpha],
        [red, green, blue] => [red, green, blue, u8::MAX],
        [grey, alpha] => [grey, grey, grey, alpha],
        _ => [sample[0], sample[0], sample[0], u8::MAX],
    };
    Ok(Texture { width, height, pixels: samples.chunks_exact(channels).map(pixel).collect() })
}
