//! Typed arrays in a glTF file's buffers. Opening one checks it against the bytes that exist, and elements are then
//! read in place, so that no count in the file decides how much memory is taken.

use std::rc::Rc;

use glam::{Vec3, Vec4};
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::buffer::View;
use gltf_json::validation::Checked;
use gltf_json::{Index, Root};

use super::buffers::{Buffers, ViewBytes};
use super::document::{entry, fault};
use crate::error::Fault;
use crate::limits::MAX_SPARSE_ELEMENTS;
use crate::linked::Linked;

/// How many elements of what kind.
#[derive(Clone, Copy)]
struct Layout {
    count: usize,
    component: ComponentType,
    components: usize,
}

/// Elements that are all within their view.
struct Elements<'a> {
    view: ViewBytes<'a>,
    offset: usize,
    stride: usize,
    layout: Layout,
}

impl Elements<'_> {
    fn get(&self, element: usize, component: usize) -> f64 {
        let kind = self.layout.component;
        let bytes = &self.view.as_ref()[self.offset + element * self.stride + component * kind.size()..][..kind.size()];
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
        match kind {
            ComponentType::I8 => f64::from(bits as i8),
            ComponentType::I16 => f64::from(bits as i16),
            ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => f64::from(bits),
            ComponentType::F32 => f64::from(f32::from_bits(bits)),
        }
    }
}

pub(super) struct Accessor<'a> {
    layout: Layout,
    normalized: bool,
    /// Without them, every element is zero.
    dense: Option<Elements<'a>>,
    /// The elements that are replaced, in rising order, and their values.
    sparse: Option<(Vec<u32>, Elements<'a>)>,
}

impl Accessor<'_> {
    pub(super) fn count(&self) -> usize {
        self.layout.count
    }

    /// How many elements the file really holds.
    pub(super) fn stored_count(&self) -> usize {
        if self.dense.is_some() { self.count() } else { self.sparse.as_ref().map_or(0, |(replaced, _)| replaced.len()) }
    }

    pub(super) fn is_unsigned(&self) -> bool {
        matches!(self.layout.component, ComponentType::U8 | ComponentType::U16 | ComponentType::U32)
    }

    /// The components of an element below [`Self::count`], as stored. Those that it lacks are zero.
    pub(super) fn stored<const COUNT: usize>(&self, element: usize) -> [f64; COUNT] {
        let replacement = |(replaced, _): &(Vec<u32>, _)| replaced.binary_search(&u32::try_from(element).ok()?).ok();
        let place = match &self.sparse {
            Some(sparse) if let Some(place) = replacement(sparse) => Some((&sparse.1, place)),
            _ => self.dense.as_ref().map(|dense| (dense, element)),
        };
        std::array::from_fn(|component| match place {
            Some((elements, place)) if component < self.layout.components => elements.get(place, component),
            _ => 0.0,
        })
    }

    pub(super) fn vector4(&self, element: usize) -> Vec4 {
        self.scaled(element, self.normalized)
    }

    pub(super) fn vector3(&self, element: usize) -> Vec3 {
        self.vector4(element).truncate()
    }

    /// For colours and weights, whose integers are fractions even if the exporter forgot to say so.
    pub(super) fn fractions(&self, element: usize) -> Vec4 {
        self.scaled(element, true)
    }

    fn scaled(&self, element: usize, normalized: bool) -> Vec4 {
        let stored = Vec4::from(self.stored(element).map(|value| value as f32));
        let full = match self.layout.component {
            ComponentType::I8 if normalized => f32::from(i8::MAX),
            ComponentType::U8 if normalized => f32::from(u8::MAX),
            ComponentType::I16 if normalized => f32::from(i16::MAX),
            ComponentType::U16 if normalized => f32::from(u16::MAX),
            _ => return stored,
        };
        (stored / full).max(Vec4::NEG_ONE)
    }
}

/// Opens each accessor once.
pub(super) struct Accessors<'a> {
    pub root: &'a Root,
    pub buffers: Buffers<'a>,
    opened: Vec<Option<Rc<Accessor<'a>>>>,
    sparse_elements: usize,
}

impl<'a> Accessors<'a> {
    pub(super) fn new(root: &'a Root, binary_chunk: Option<&'a [u8]>) -> Self {
        let opened = vec![None; root.accessors.len()];
        Self { root, buffers: Buffers::new(root, binary_chunk), opened, sparse_elements: 0 }
    }

    /// The accessor that holds `what`, which must be of one of `types`.
    pub(super) fn open(
        &mut self,
        index: Index<gltf_json::Accessor>,
        (what, types): (&str, &[Type]),
        linked: &mut Linked,
    ) -> Result<Rc<Accessor<'a>>, Fault> {
        let (accessor, path) = (entry(&self.root.accessors, "accessors", index)?, format!("accessors[{index}]"));
        let components = match accessor.type_ {
            Checked::Valid(kind) if types.contains(&kind) => kind.multiplicity(),
            _ => return Err(fault(&path, format!("its `type` does not suit {what}"))),
        };
        if let Some(opened) = &self.opened[index.value()] {
            return Ok(opened.clone());
        }
        let Checked::Valid(component) = accessor.component_type else {
            return Err(fault(&path, "its `componentType` is unknown"));
        };
        let layout = Layout { count: saturated(accessor.count.0), component: component.0, components };
        let offset = accessor.byte_offset.unwrap_or_default().0;
        let dense = accessor.buffer_view.map(|view| self.elements(view, offset, layout, &path, linked)).transpose()?;
        let sparse = accessor.sparse.as_ref().map(|sparse| self.sparse(sparse, layout, &path, linked)).transpose()?;
        let opened = Accessor { layout, normalized: accessor.normalized, dense, sparse };
        Ok(self.opened[index.value()].insert(Rc::new(opened)).clone())
    }

    fn elements(
        &mut self,
        view: Index<View>,
        offset: u64,
        layout: Layout,
        path: &str,
        linked: &mut Linked,
    ) -> Result<Elements<'a>, Fault> {
        let (view, offset) = (self.buffers.view(view, linked)?, saturated(offset));
        let (count, size, held) = (layout.count, layout.component.size() * layout.components, view.as_ref().len());
        let stride = view.stride.unwrap_or(size);
        if stride < size {
            return Err(fault(path, format!("its elements of {size} bytes overlap at a stride of {stride}")));
        }
        if count > 0 && stride.saturating_mul(count - 1).saturating_add(offset).saturating_add(size) > held {
            let cause =
                format!("it claims {count} elements from byte {offset}, but its buffer view holds {held} bytes");
            return Err(fault(path, cause));
        }
        Ok(Elements { view, offset, stride, layout })
    }

    fn sparse(
        &mut self,
        sparse: &gltf_json::accessor::sparse::Sparse,
        whole: Layout,
        path: &str,
        linked: &mut Linked,
    ) -> Result<(Vec<u32>, Elements<'a>), Fault> {
        let (path, count) = (format!("{path}.sparse"), saturated(sparse.count.0));
        let Checked::Valid(component) = sparse.indices.component_type else {
            return Err(fault(&path, "its indices are not unsigned integers"));
        };
        let (indices, values) = (&sparse.indices, &sparse.values);
        let layout = Layout { count, component: component.0, components: 1 };
        let indices = self.elements(indices.buffer_view, indices.byte_offset.0, layout, &path, linked)?;
        let values =
            self.elements(values.buffer_view, values.byte_offset.0, Layout { count, ..whole }, &path, linked)?;
        self.sparse_elements += count;
        if self.sparse_elements > MAX_SPARSE_ELEMENTS {
            return Err(fault(&path, format!("sparse accessors pass the limit of {MAX_SPARSE_ELEMENTS} elements")));
        }
        let replaced: Vec<u32> = (0..count).map(|place| indices.get(place, 0) as u32).collect();
        if !replaced.is_sorted_by(|a, b| a < b) || replaced.last().is_some_and(|&last| last as usize >= whole.count) {
            return Err(fault(&path, format!("its indices must rise, and stay below {}", whole.count)));
        }
        Ok((replaced, values))
    }
}

fn saturated(value: u64) -> usize {
    usize::try_from(value).unwrap_or(usize::MAX)
}
