//! Every limit on what a mesh file may hold.

/// Bytes in a mesh file, which is read whole. A binary STL file of [`MAX_TRIANGLES`] just fits.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// Triangles in a mesh. Welding and building a hierarchy for more would take gigabytes.
pub const MAX_TRIANGLES: usize = 10_000_000;

/// Vertices in a mesh: enough for [`MAX_TRIANGLES`] that share none.
pub const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;

/// Corners of a face that is not convex. The time to clip its ears grows at least with the square of this.
pub const MAX_CONCAVE_CORNERS: usize = 10_000;

/// Characters of a file's own text that a message quotes.
pub const MAX_EXCERPT_CHARACTERS: usize = 60;

/// Bytes at the start of a file from which text is told from binary, and UTF-16 from UTF-8.
pub const SNIFF_BYTES: usize = 512;
