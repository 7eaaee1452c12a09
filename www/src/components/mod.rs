//! Parts that every view uses.

mod figures;
mod file_button;
mod job;
mod notes;
mod review_card;
mod select;
mod table_input;
mod table_preview;
mod tabs;

pub use figures::{FigureTable, Figures};
pub use file_button::FileButton;
pub use job::{Job, JobStatus, Run};
pub use notes::Notes;
pub use review_card::ReviewCard;
pub use select::Select;
pub use table_input::{LoadedTable, TableInput, TableSlot};
pub use tabs::Tabs;
