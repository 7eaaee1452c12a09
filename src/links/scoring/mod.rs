//! From features to probabilities: two pre-trained scorers, then what this job and the user's answers teach.

pub mod adapt;
pub mod context;
pub mod habits;
pub mod regression;
pub mod scorer;
pub mod standings;
