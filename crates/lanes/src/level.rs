//! The SIMD levels, their detection, and the one door through which a kernel gets its lanes.

use std::fmt;
use std::str::FromStr;

use crate::Lanes;

/// Work that is generic over its lanes.
pub trait Kernel {
    /// What the work gives back.
    type Output;

    /// Does the work in lanes of type `L`.
    fn run<L: Lanes>(self) -> Self::Output;
}

/// An instruction set to run kernels with. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Simd {
    /// One lane, to compare with.
    Scalar,
    /// Four lanes of SSE2, on every x86-64 processor.
    Sse,
    /// Eight lanes.
    Avx2,
    /// Sixteen lanes.
    Avx512,
    /// Four lanes on 64-bit Arm.
    Neon,
}

impl Simd {
    const ALL: [Self; 5] = [Self::Scalar, Self::Sse, Self::Avx2, Self::Avx512, Self::Neon];

    /// The name on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Sse => "sse",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }

    /// The number of lanes.
    pub fn width(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Sse | Self::Neon => 4,
            Self::Avx2 => 8,
            Self::Avx512 => 16,
        }
    }

    /// Whether this processor can run it.
    pub fn is_supported(self) -> bool {
        match self {
            Self::Scalar => true,
            #[cfg(target_arch = "x86_64")]
            Self::Sse => true,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => {
                is_x86_feature_detected!("avx512f")
                    && is_x86_feature_detected!("avx512dq")
                    && is_x86_feature_detected!("avx512vl")
            }
            #[cfg(target_arch = "aarch64")]
            Self::Neon => cfg!(target_feature = "neon"),
            _ => false,
        }
    }

    /// The levels that this processor can run, narrowest first.
    pub fn supported() -> Vec<Self> {
        Self::ALL.into_iter().filter(|level| level.is_supported()).collect()
    }

    /// The widest level that pays on this processor.
    pub fn best() -> Self {
        Self::ALL.into_iter().rfind(|level| level.is_supported() && level.pays()).unwrap_or(Self::Scalar)
    }

    /// The first processors with AVX-512 lower their clock to run it. VBMI2 came with the generation that does not.
    fn pays(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => is_x86_feature_detected!("avx512vbmi2"),
            _ => true,
        }
    }

    /// This level, or an error that lists the ones that the processor has.
    pub fn checked(self) -> Result<Self, SimdError> {
        if self.is_supported() { Ok(self) } else { Err(SimdError::Unsupported(self)) }
    }

    /// Runs `kernel` at this level, or in one lane if the processor lacks it.
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.checked() {
            #[cfg(target_arch = "x86_64")]
            Ok(Self::Sse) => kernel.run::<crate::x86::Sse>(),
            #[cfg(target_arch = "x86_64")]
            Ok(Self::Avx2) => kernel.run::<crate::x86::Avx2>(),
            #[cfg(target_arch = "x86_64")]
            Ok(Self::Avx512) => kernel.run::<crate::x86::Avx512>(),
            #[cfg(target_arch = "aarch64")]
            Ok(Self::Neon) => kernel.run::<crate::neon::Neon>(),
            _ => kernel.run::<f32>(),
        }
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Simd {
    type Err = SimdError;

    fn from_str(text: &str) -> Result<Self, SimdError> {
        if text.eq_ignore_ascii_case("auto") {
            return Ok(Self::best());
        }
        let named = Self::ALL.into_iter().find(|level| text.eq_ignore_ascii_case(level.name()));
        named.ok_or_else(|| SimdError::Unknown(text.to_owned()))?.checked()
    }
}

/// Why a level cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SimdError {
    /// No level has this name.
    Unknown(String),
    /// This processor lacks the instructions.
    Unsupported(Simd),
}

impl fmt::Display for SimdError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown(name) => write!(formatter, "unknown SIMD level `{name}`")?,
            Self::Unsupported(level) => write!(formatter, "this processor cannot run `{level}`")?,
        }
        let names: Vec<&str> = Simd::supported().into_iter().map(Simd::name).collect();
        write!(formatter, "; choose from auto, {}", names.join(", "))
    }
}

impl std::error::Error for SimdError {}
