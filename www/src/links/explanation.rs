//! Two rows aligned, with their differences marked and what counted for and against linking them.

use crossmatch::links::{FieldExplanation, LinkExplanation, LinkReason, Mark, MarkedText};
use leptos::prelude::*;

/// A weight of this many bits fills its half of the bar.
const FULL_BAR: f32 = 6.0;

pub fn probability(probability: f32) -> String {
    match probability * 100.0 {
        100.0.. => "100%".into(),
        99.5.. => ">99%".into(),
        percent => format!("{percent:.0}%"),
    }
}

fn marked(pieces: Vec<MarkedText>) -> impl IntoView {
    let piece = |MarkedText { text, mark }| match mark {
        Mark::Same => text.into_any(),
        Mark::Similar => view! { <mark class="similar">{text}</mark> }.into_any(),
        Mark::Different => view! { <mark class="different">{text}</mark> }.into_any(),
    };
    pieces.into_iter().map(piece).collect_view()
}

fn field(field: FieldExplanation) -> impl IntoView {
    let verdict = match field.weight {
        0.5.. => "for",
        ..-0.5 => "against",
        _ => "neutral",
    };
    let width = format!("{:.0}%", 50.0 * (field.weight.abs() / FULL_BAR).min(1.0));
    view! {
        <tr>
            <th scope="row">{field.columns.to_string()}</th>
            <td dir="auto">{marked(field.left)}</td>
            <td dir="auto">{marked(field.right)}</td>
            <td class="evidence">
                <span class="weight" class:against={field.weight < 0.0}><span style:width=width></span></span>
                <span class="hint">{format!("{}: {verdict}", field.agreement.in_words())}</span>
            </td>
        </tr>
    }
}

#[component]
pub fn Explanation(explanation: LinkExplanation, is_dedupe: bool) -> impl IntoView {
    let [left, right] = if is_dedupe { ["Row"; 2] } else { ["Left row", "Right row"] };
    let reason = |LinkReason { text, supports }| {
        view! { <li><span class=if supports { "badge good" } else { "badge bad" }>{if supports { "For" } else { "Against" }}</span>" "{text}</li> }
    };
    view! {
        <div class="explanation">
            <table>
                <thead>
                    <tr>
                        <th>"Column"</th>
                        <th>{format!("{left} {}", explanation.left_row)}</th>
                        <th>{format!("{right} {}", explanation.right_row)}</th>
                        <th>"Evidence"</th>
                    </tr>
                </thead>
                <tbody>{explanation.fields.into_iter().map(field).collect_view()}</tbody>
            </table>
            <ul>{explanation.reasons.into_iter().map(reason).collect_view()}</ul>
        </div>
    }
}
