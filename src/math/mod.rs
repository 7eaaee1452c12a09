//! Numeric building blocks, with one source for simd128 and native vector instructions.

// Public for the lab, and not a stable interface.
#![doc(hidden)]

mod dense;
mod sampler;
mod select;

pub use dense::{add_scaled, dot, normalise, sigmoid, sigmoids, softmax};
use rand::SeedableRng;
pub use sampler::Sampler;
pub use select::top_k;

/// The generator that every random choice starts from. Its stream is the same on every platform.
pub type Rng = rand_chacha::ChaCha8Rng;

pub fn seeded(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

/// A seed from the system, for the user who asks for a different run each time.
pub fn fresh_seed() -> crate::Result<u32> {
    getrandom::u32().map_err(|cause| {
        crate::Error::new(crate::ErrorCode::InvalidOption, format!("no random seed is available ({cause}); give one"))
    })
}
