//! A table on its way from one view to another.

use std::sync::Arc;

use leptos::prelude::*;

use crate::components::{LoadedTable, TableSlot};

/// Only the page has one. Get it with `expect_context` while a component is being set up.
#[derive(Clone, Copy, Default)]
pub struct Handoff(RwSignal<Option<(&'static str, Arc<LoadedTable>)>>);

impl Handoff {
    pub fn send(self, view: &'static str, table: Arc<LoadedTable>) {
        self.0.set(Some((view, table)));
    }

    /// Puts each table sent to `view` in the first empty slot, or else in the last.
    pub fn receive(self, view: &'static str, slots: [TableSlot; 2], on_arrival: impl Fn() + 'static) {
        Effect::new(move || {
            let Some((_, table)) = self.0.get().filter(|sent| sent.0 == view) else { return };
            // A slot that looks empty may be about to get its table back from storage.
            if slots.iter().all(|slot| slot.is_settled()) {
                self.0.set(None);
                on_arrival();
                let held = slots.map(|slot| slot.table.get_untracked());
                if !held.iter().flatten().any(|other| Arc::ptr_eq(other, &table)) {
                    slots[usize::from(held[0].is_some())].adopt(table);
                }
            }
        });
    }
}
