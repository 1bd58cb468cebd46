//! Kerf.
