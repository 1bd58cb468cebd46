//! What repair did, counted and then put into words.

#[derive(Default)]
pub struct Tally {
    pub repeated_vertices: usize,
    pub near_vertices: usize,
    pub degenerate: usize,
    pub duplicates: usize,
    pub back_sides: usize,
    pub inner_walls: usize,
    pub junctions: usize,
    pub twisted: usize,
    pub cuffs: usize,
    pub turned: usize,
    pub inside_out: usize,
    pub crowded_edges: usize,
    pub pinches: usize,
    pub holes: usize,
    pub sheets: usize,
    pub merged: usize,
    pub self_crossing: usize,
}

impl Tally {
    pub fn in_words(&self) -> Vec<String> {
        let lines = [
            ("welded", self.near_vertices, "nearly coincident vertex", "nearly coincident vertices"),
            ("removed", self.degenerate, "degenerate triangle", "degenerate triangles"),
            ("removed", self.duplicates, "duplicate triangle", "duplicate triangles"),
            ("removed the back of", self.back_sides, "double-sided triangle", "double-sided triangles"),
            ("removed", self.inner_walls, "triangle of an inner wall or a fin", "triangles of inner walls or fins"),
            ("closed", self.junctions, "T-junction", "T-junctions"),
            ("removed", self.twisted, "twisted triangle", "twisted triangles"),
            ("separated", self.cuffs, "folded-back cuff", "folded-back cuffs"),
            ("flipped", self.turned, "triangle with the wrong winding", "triangles with the wrong winding"),
            ("flipped", self.inside_out, "inside-out part", "inside-out parts"),
            ("separated", self.crowded_edges, "edge with more than two faces", "edges with more than two faces"),
            ("separated", self.pinches, "pinched vertex", "pinched vertices"),
            ("filled", self.holes, "hole", "holes"),
            ("left out", self.sheets, "loose sheet with no thickness", "loose sheets with no thickness"),
            ("merged", self.merged, "overlapping part", "overlapping parts"),
            ("removed the overlap of", self.self_crossing, "part with itself", "parts with themselves"),
        ];
        (lines.into_iter().filter(|&(_, count, ..)| count > 0))
            .map(|(verb, count, one, many)| format!("{verb} {count} {}", if count == 1 { one } else { many }))
            .collect()
    }
}
