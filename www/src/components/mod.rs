//! Parts that every view uses.

mod embed;
mod example_button;
mod figures;
mod file_button;
mod job;
mod notes;
mod review_card;
mod select;
mod table_input;
mod table_preview;
mod table_slot;
mod tabs;

pub use embed::{Embed, site_url, widget_snippet};
pub use example_button::ExampleButton;
pub use figures::{FigureTable, Figures, download_table};
pub use file_button::FileButton;
pub use job::{Job, JobStatus, Run};
pub use notes::Notes;
pub use review_card::ReviewCard;
pub use select::Select;
pub use table_input::TableInput;
pub use table_slot::{LoadedTable, TableSlot};
pub use tabs::Tabs;
