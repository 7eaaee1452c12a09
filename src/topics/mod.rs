//! Topics: matching documents across two collections.
