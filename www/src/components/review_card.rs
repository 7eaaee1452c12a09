//! Asks about one pair after another, by keyboard or by button.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

/// `children` show the pair in question. `on_answer` gets true for same, false for different, and `None` to skip.
#[component]
pub fn ReviewCard(
    #[prop(into)] status: Signal<String>,
    #[prop(into)] has_question: Signal<bool>,
    /// While the next pair is not yet on show, a key would answer a pair that the user has not seen.
    #[prop(into)]
    is_busy: Signal<bool>,
    #[prop(into)] can_undo: Signal<bool>,
    on_answer: Callback<Option<bool>>,
    on_undo: Callback<()>,
    hint: &'static str,
    children: ChildrenFn,
) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let card = NodeRef::<leptos::html::Section>::new();
    let respond = move |same| {
        if has_question.get_untracked() && !is_busy.get_untracked() {
            on_answer.run(same);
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
            "u" => on_undo.run(()),
            _ => return,
        }
        event.prevent_default();
    };
    let toggle = move |_| {
        is_open.update(|is_open| *is_open = !*is_open);
        card.get_untracked().map(|card| card.focus());
    };
    let children = StoredValue::new(children);
    let question = move || match has_question.get() {
        true => children.read_value()(),
        false => view! { <p class="empty">"No pair is in doubt."</p> }.into_any(),
    };
    // Not `disabled`, which would take the focus, and with it the keys, away from this card.
    let has_none = move || (!has_question.get()).to_string();
    view! {
        <section class="card review" part="card" aria-label="Review" tabindex="-1" node_ref=card on:keydown=on_key aria-busy=move || is_busy.get().to_string()>
            <div class="row apart">
                <div>
                    <h2 part="heading">"Review"</h2>
                    <p class="muted" role="status">{status}</p>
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
                    <button type="button" aria-disabled=move || (!can_undo.get()).to_string() on:click=move |_| on_undo.run(())>"Undo" <kbd>"U"</kbd></button>
                    <span class="hint">{hint}</span>
                </div>
                <div class="stack" aria-live="polite">{question}</div>
            </Show>
        </section>
    }
}
