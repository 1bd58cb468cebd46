//! What can be switched while a detector runs.

use std::str::FromStr;

use kerf_lanes::Simd;

/// How a detector works. Only `rigid_pairs` and [`Culling::Approximate`] change what it finds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// How near triangles are found.
    pub method: Method,
    /// How flat patches are spared the search for self-collisions. The hash has none, and the contour test its own.
    pub culling: Culling,
    /// The lanes to work in.
    pub simd: Simd,
    /// Whether rigid meshes are tested against each other.
    pub rigid_pairs: bool,
    /// Whether approximate culling is followed by a second search without it, to count what it missed.
    pub count_misses: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let (method, culling) = Default::default();
        Self { method, culling, simd: Simd::best(), rigid_pairs: false, count_misses: true }
    }
}

/// How near triangles are found. All but the first are there to compare with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Method {
    /// The fast build for new meshes, then refits, and restructuring where the cost metric says that it pays.
    #[default]
    Fastcd,
    /// A careful build for new meshes, then only refits.
    RefitOnly,
    /// A careful build of every mesh that has moved.
    FullRebuild,
    /// Restructuring where siblings have come to overlap: the metric of Larsson and Akenine-Möller.
    OverlapVolume,
    /// No hierarchy, but a hashed grid, after Teschner and others.
    SpatialHash,
    /// Refits, with the normal cones and exact contour test of Volino and Thalmann, on stored contours.
    ContourTest,
}

impl Method {
    /// Every method, the default first.
    pub const ALL: [Self; 6] =
        [Self::Fastcd, Self::RefitOnly, Self::FullRebuild, Self::OverlapVolume, Self::SpatialHash, Self::ContourTest];

    /// The name on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fastcd => "fastcd",
            Self::RefitOnly => "refit",
            Self::FullRebuild => "rebuild",
            Self::OverlapVolume => "overlap",
            Self::SpatialHash => "hash",
            Self::ContourTest => "contour",
        }
    }
}

/// How flat patches are spared the search for self-collisions. Proximity queries cull nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Culling {
    /// Every patch is searched.
    Off,
    /// The two cones, then a check of the patch's whole contour. It never misses.
    #[default]
    Conservative,
    /// The two cones alone, as in the paper. It can miss.
    Approximate,
}

impl Culling {
    /// Every mode.
    pub const ALL: [Self; 3] = [Self::Off, Self::Conservative, Self::Approximate];

    /// The name on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Conservative => "conservative",
            Self::Approximate => "approximate",
        }
    }
}

impl FromStr for Method {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        named(text, &Self::ALL, Self::name)
    }
}

impl FromStr for Culling {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        named(text, &Self::ALL, Self::name)
    }
}

fn named<T: Copy>(text: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T, String> {
    all.iter().copied().find(|&choice| name(choice) == text).ok_or_else(|| {
        let names: Vec<&str> = all.iter().copied().map(name).collect();
        format!("choose from {}", names.join(", "))
    })
}
