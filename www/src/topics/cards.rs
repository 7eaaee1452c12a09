//! One document: its name, its particulars, and its text with the telling words marked.

use crossmatch::topics::{DocumentCard, Span};
use leptos::prelude::*;

use super::session::Source;

/// Ids often have underscores for spaces.
pub fn name_of(card: &DocumentCard) -> String {
    if card.title.is_empty() { card.id.replace('_', " ") } else { card.title.clone() }
}

/// The public page of an example's document. Following the link is the user's choice; nothing is fetched.
fn public_page(card: &DocumentCard, source: Source) -> Option<String> {
    let id = &card.id;
    match source {
        Source::Patents => id
            .strip_prefix("US")
            .filter(|number| number.ends_with(|last: char| last.is_ascii_digit()))
            .map(|_| format!("https://patents.google.com/patent/{id}")),
        Source::Vulnerabilities => Some(match id.strip_prefix("CWE-") {
            Some(number) => format!("https://cwe.mitre.org/data/definitions/{number}.html"),
            None => format!("https://www.cve.org/CVERecord?id={id}"),
        }),
        Source::Own => None,
    }
}

fn span(Span { text, is_marked }: Span) -> AnyView {
    if is_marked { view! { <mark>{text}</mark> }.into_any() } else { text.into_any() }
}

/// The text or, where the model has none, the key terms.
#[component]
pub fn MarkedText(card: DocumentCard) -> impl IntoView {
    if card.text.is_empty() {
        let terms = card
            .key_terms
            .into_iter()
            .enumerate()
            .map(|(index, term)| (if index == 0 { "Key terms: " } else { ", " }, span(term)));
        view! { <p class="excerpt">{terms.collect_view()}</p> }.into_any()
    } else {
        view! { <p class="excerpt">{card.text.into_iter().map(span).collect_view()}</p> }.into_any()
    }
}

#[component]
pub fn DocumentView(card: DocumentCard, source: Source) -> impl IntoView {
    let id = (!card.title.is_empty()).then(|| card.id.clone());
    let particulars = id.into_iter().chain([card.group.clone()]).chain(card.year.map(|year| year.to_string()));
    let particulars = particulars.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ");
    let name = match public_page(&card, source) {
        Some(page) => view! { <a href=page target="_blank" rel="noreferrer">{name_of(&card)}</a> }.into_any(),
        None => name_of(&card).into_any(),
    };
    view! {
        <div class="document">
            <p><strong>{name}</strong> " " <span class="hint">{particulars}</span></p>
            <MarkedText card />
        </div>
    }
}
