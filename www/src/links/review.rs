//! Asks about the most useful pair next, by keyboard or by button, and says when it is no longer worth going on.

use crossmatch::links::{LinkExplanation, RowNumbers};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::explanation::{Explanation, probability};
use super::session::Session;
use crate::format;

#[component]
pub fn Review(session: Session) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let card = NodeRef::<leptos::html::Section>::new();
    let errors =
        session.part(|summary| [summary.expected_wrong, summary.expected_missed].map(|count| count.round() as usize));
    let answered = session.part(|summary| summary.answered);
    let estimate = move || {
        let left = match errors.get() {
            [0, 0] => "Less than one error is expected, so you can stop.".to_owned(),
            [wrong, missed] => {
                format!("Expect about {} and {} missed.", format::counted(wrong, "wrong link"), format::count(missed))
            }
        };
        format!("{} so far. {left}", format::counted(answered.get(), "answer"))
    };
    // A key pressed before the next pair is on show would answer a pair that the user has not seen.
    let respond = move |same: Option<bool>| {
        let rows = session
            .question
            .read_untracked()
            .as_ref()
            .map(|asked| RowNumbers { left_row: asked.left_row, right_row: asked.right_row });
        match rows.filter(|_| !session.is_stale.get_untracked()) {
            Some(rows) if same.is_some() => session.answer(rows, same),
            Some(rows) => session.skip(rows),
            None => {}
        }
    };
    let on_key = move |event: KeyboardEvent| {
        if !is_open.get_untracked() || event.ctrl_key() || event.meta_key() || event.alt_key() || event.repeat() {
            return;
        }
        match event.key().to_lowercase().as_str() {
            "y" => respond(Some(true)),
            "n" => respond(Some(false)),
            "s" => respond(None),
            "u" => session.undo(),
            _ => return,
        }
        event.prevent_default();
    };
    let toggle = move |_| {
        is_open.update(|is_open| *is_open = !*is_open);
        card.get_untracked().map(|card| card.focus());
    };
    let ask = move |explanation: LinkExplanation| {
        view! {
            <h3>"Are these the same? " <span class="badge caution">{probability(explanation.probability)} " likely"</span></h3>
            <Explanation explanation is_dedupe=session.is_dedupe() />
        }
    };
    let question = move || match session.question.get() {
        Some(explanation) => ask(explanation).into_any(),
        None => view! { <p class="empty">"No pair is in doubt."</p> }.into_any(),
    };
    // Not `disabled`, which would take the focus, and with it the keys, away from this card.
    let has_none = move || session.question.read().is_none().to_string();
    view! {
        <section class="card review" aria-label="Review" tabindex="-1" node_ref=card on:keydown=on_key aria-busy=move || session.is_stale.get().to_string()>
            <div class="row apart">
                <div>
                    <h2>"Review"</h2>
                    <p class="muted" role="status">{estimate}</p>
                </div>
                <button type="button" class:primary=move || !is_open.get() on:click=toggle>
                    {move || if is_open.get() { "Stop reviewing" } else { "Review doubtful pairs" }}
                </button>
            </div>
            <Show when=move || is_open.get()>
                <div class="row">
                    <button type="button" aria-disabled=has_none on:click=move |_| respond(Some(true))>"Same" <kbd>"Y"</kbd></button>
                    <button type="button" aria-disabled=has_none on:click=move |_| respond(Some(false))>"Different" <kbd>"N"</kbd></button>
                    <button type="button" aria-disabled=has_none on:click=move |_| respond(None)>"Skip" <kbd>"S"</kbd></button>
                    <button type="button" aria-disabled=move || (!session.can_undo()).to_string() on:click=move |_| session.undo()>"Undo" <kbd>"U"</kbd></button>
                    <span class="hint">"Your answers are final, and teach the other pairs."</span>
                </div>
                <div class="stack" aria-live="polite">{question}</div>
            </Show>
        </section>
    }
}
