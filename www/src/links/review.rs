//! Asks about the most useful pair next, by keyboard or by button, and says when it is no longer worth going on.

use crossmatch::links::{LinkExplanation, RowNumbers};
use leptos::prelude::*;

use super::explanation::{Explanation, probability};
use super::session::Session;
use crate::components::ReviewCard;
use crate::format;

#[component]
pub fn Review(session: Session) -> impl IntoView {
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
    let respond = move |same: Option<bool>| {
        let rows = session
            .question
            .read_untracked()
            .as_ref()
            .map(|asked| RowNumbers { left_row: asked.left_row, right_row: asked.right_row });
        match rows {
            Some(rows) if same.is_some() => session.answer(rows, same),
            Some(rows) => session.skip(rows),
            None => {}
        }
    };
    let ask = move |explanation: LinkExplanation| {
        view! {
            <h3>"Are these the same? " <span class="badge caution">{probability(explanation.probability)} " likely"</span></h3>
            <Explanation explanation is_dedupe=session.is_dedupe() />
        }
    };
    view! {
        <ReviewCard
            status=Signal::derive(estimate)
            has_question=Memo::new(move |_| session.question.read().is_some())
            is_busy=session.is_stale
            can_undo=Signal::derive(move || session.can_undo())
            on_answer=Callback::new(respond)
            on_undo=Callback::new(move |()| session.undo())
            hint="Your answers are final, and teach the other pairs."
        >
            {move || session.question.get().map(ask)}
        </ReviewCard>
    }
}
