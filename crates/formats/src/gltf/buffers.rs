//! The bytes of a glTF file: its binary chunk, data URIs and the files beside it. A buffer is read when first used.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf_json::buffer::{Buffer, View};
use gltf_json::{Index, Root};
use percent_encoding::percent_decode_str;

use super::document::{entry, fault};
use crate::error::Fault;
use crate::linked::Linked;
use crate::text::excerpt;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The bytes of a buffer view, which all exist.
pub(super) struct ViewBytes<'a> {
    buffer: Rc<Cow<'a, [u8]>>,
    range: Range<usize>,
    pub stride: Option<usize>,
}

impl AsRef<[u8]> for ViewBytes<'_> {
    fn as_ref(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }
}

pub(super) struct Buffers<'a> {
    root: &'a Root,
    binary_chunk: Option<&'a [u8]>,
    loaded: Vec<Option<Rc<Cow<'a, [u8]>>>>,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(root: &'a Root, binary_chunk: Option<&'a [u8]>) -> Self {
        Self { root, binary_chunk, loaded: vec![None; root.buffers.len()] }
    }

    pub(super) fn view(&mut self, index: Index<View>, linked: &mut Linked) -> Result<ViewBytes<'a>, Fault> {
        let view = entry(&self.root.buffer_views, "bufferViews", index)?;
        let buffer = self.buffer(view.buffer, linked)?;
        let start = view.byte_offset.unwrap_or_default().0;
        let end = start.saturating_add(view.byte_length.0);
        if end > buffer.len() as u64 {
            let cause = format!("it ends at byte {end}, but its buffer holds {}", buffer.len());
            return Err(fault(&format!("bufferViews[{index}]"), cause));
        }
        // Some exporters write 0 for "tightly packed", as the first version of glTF did.
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        Ok(ViewBytes { buffer, range: start as usize..end as usize, stride })
    }

    fn buffer(&mut self, index: Index<Buffer>, linked: &mut Linked) -> Result<Rc<Cow<'a, [u8]>>, Fault> {
        let buffer = entry(&self.root.buffers, "buffers", index)?;
        if let Some(loaded) = &self.loaded[index.value()] {
            return Ok(loaded.clone());
        }
        let fault = |cause: String| fault(&format!("buffers[{index}]"), cause);
        let bytes = match (&buffer.uri, self.binary_chunk) {
            (Some(uri), _) => Cow::Owned(
                read_uri(uri, linked).map_err(|cause| fault(format!("cannot read {}: {cause}", describe_uri(uri))))?,
            ),
            (None, Some(chunk)) if index.value() == 0 => Cow::Borrowed(chunk),
            (None, _) => return Err(fault("it has no `uri`, and the file has no binary chunk for it".to_owned())),
        };
        let (promised, held) = (buffer.byte_length.0, bytes.len() as u64);
        if held < promised {
            return Err(fault(format!("it is cut short: it should hold {promised} bytes, and holds {held}")));
        }
        Ok(self.loaded[index.value()].insert(Rc::new(bytes)).clone())
    }
}

/// The header and the content of a data URI.
fn split_data_uri(uri: &str) -> Option<(&str, &str)> {
    uri.split_once(',').filter(|(header, _)| header.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("data:")))
}

/// For a message.
pub(super) fn describe_uri(uri: &str) -> String {
    if split_data_uri(uri).is_some() { "its data URI".to_owned() } else { format!("`{}`", excerpt(uri)) }
}

pub(super) fn read_uri(uri: &str, linked: &mut Linked) -> Result<Vec<u8>, String> {
    if let Some((header, content)) = split_data_uri(uri) {
        let mut content: Vec<u8> = percent_decode_str(content).collect();
        if !header.to_ascii_lowercase().ends_with(";base64") {
            return Ok(content);
        }
        content.retain(|byte| !byte.is_ascii_whitespace());
        return BASE64.decode(content).map_err(|_| "it is not valid base64".to_owned());
    }
    let path = percent_decode_str(uri).decode_utf8_lossy();
    match linked.read("", &path) {
        // Not every exporter escapes a name that holds `%`.
        Err(cause) if path != uri => linked.read("", uri).map_err(|_| cause),
        result => result,
    }
    .map(|(_, bytes)| bytes)
}
