//! Colours as files give them.

use glam::Vec3;

/// Turns a file's vertex or face colours from sRGB to linear. They run to 1, or to 255 if any is well past 1.
pub(crate) fn make_linear(colors: &mut [Option<Vec3>]) {
    let full = if colors.iter().flatten().any(|color| color.max_element() >= 2.0) { 255.0 } else { 1.0 };
    for color in colors.iter_mut().flatten() {
        *color = (*color / full).map(|channel| linear(fraction(channel)));
    }
}

/// The nearest number from 0 to 1. NaN gives 1, which leaves unchanged whatever it multiplies.
pub(crate) fn fraction(value: f32) -> f32 {
    if value.is_nan() { 1.0 } else { value.clamp(0.0, 1.0) }
}

/// One channel of an sRGB colour, as light.
pub fn linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { libm::pow((f64::from(srgb) + 0.055) / 1.055, 2.4) as f32 }
}
