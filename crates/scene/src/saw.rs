//! A powered saw that follows a scripted stroke.

use glam::DVec3;

/// A cutting edge, as its heel and its tip, at a time in seconds.
type Key = (f64, [DVec3; 2]);

/// It exists from its first key to its last, and pushes nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Saw {
    /// The width that it removes, in metres. Zero is a knife.
    pub kerf: f32,
    /// At increasing times. The edge moves evenly between them.
    pub stroke: Vec<Key>,
}

impl Saw {
    /// Where the edge is, if the saw exists then.
    pub fn edge_at(&self, time: f64) -> Option<[DVec3; 2]> {
        let next = self.stroke.partition_point(|key| key.0 < time).max(1);
        let (&(start, from), &(end, to)) = (self.stroke.get(next - 1)?, self.stroke.get(next)?);
        (time >= start).then(|| [0, 1].map(|side| from[side].lerp(to[side], (time - start) / (end - start))))
    }

    /// Its straight moves between two times, split at its keys.
    pub fn moves(&self, start: f64, end: f64) -> impl Iterator<Item = [Key; 2]> {
        let first = self.stroke.partition_point(|key| key.0 <= start).saturating_sub(1);
        self.stroke[first..].windows(2).take_while(move |keys| keys[0].0 < end).filter_map(move |keys| {
            let (from, to) = (keys[0].0.max(start), keys[1].0.min(end));
            Some([(from, self.edge_at(from)?), (to, self.edge_at(to)?)])
        })
    }
}
