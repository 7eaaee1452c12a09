//! The pairs of one stage: as a list, and one at a time for review.

use crossmatch::links::graphs::{GraphPage, GraphPair, GraphQuery, GraphTab, NodeType};
use leptos::prelude::*;

use super::explanation::Explanation;
use super::session::Session;
use crate::components::{Job, JobStatus, ReviewCard, Tabs};
use crate::{api, format};

const PAGE: usize = 12;
/// The doubtful pairs that are fetched for review. Linking again brings the next ones.
const QUESTIONS: usize = 300;

/// The answer to `query`, fetched again whenever it or the links change.
fn listed(session: Session, job: Job, query: impl Fn() -> GraphQuery + 'static) -> RwSignal<GraphPage> {
    let page = RwSignal::new(GraphPage { pairs: Vec::new(), total: 0 });
    Effect::new(move || {
        let query = query();
        if session.linkage.read().is_some() {
            job.run("Listing", move |run| async move {
                page.try_set(api::from_js(session.call("list", &[&run.options(&query)]).await?)?);
                Ok(())
            });
        }
    });
    page
}

#[component]
fn Sides(descriptions: [[String; 2]; 2]) -> impl IntoView {
    let side = |[name, details]: [String; 2]| view! { <span><strong>{name}</strong><span class="hint">{details}</span></span> };
    view! { <span class="sides">{descriptions.map(side)}</span> }
}

#[component]
pub fn Review(session: Session, kind: Memo<NodeType>) -> impl IntoView {
    let job = Job::new();
    let doubtful = listed(session, job, move || GraphQuery {
        kind: kind.get(),
        tab: GraphTab::Unsure,
        offset: 0,
        count: QUESTIONS,
    });
    let skipped = RwSignal::new(Vec::new());
    let open = Memo::new(move |_| {
        let is_open =
            |pair: &GraphPair| session.answer_to(&pair.link).is_none() && !skipped.read().contains(&pair.link);
        doubtful.get().pairs.into_iter().filter(is_open).collect::<Vec<_>>()
    });
    let question = Memo::new(move |_| open.read().first().cloned());
    let status = Signal::derive(move || {
        let errors: f32 = open.read().iter().map(|pair| pair.link.probability.min(1.0 - pair.link.probability)).sum();
        let (answers, left) = (
            format::counted(session.answers.read().len(), "answer"),
            format::counted(open.read().len(), &format!("doubtful {}", kind.get().name())),
        );
        format!(
            "{answers} so far. {left} to go, with about {} among them.",
            format::counted(errors.round() as usize, "error")
        )
    });
    let respond = move |same: Option<bool>| match (question.get_untracked(), same) {
        (Some(pair), Some(same)) => session.answer(pair.link, same),
        (Some(pair), None) => skipped.write().push(pair.link),
        (None, _) => {}
    };
    let ask = move |GraphPair { link, descriptions, .. }: GraphPair| {
        view! {
            <h3>"Are these the same? " <span class="badge caution">{format::percent(link.probability)} " likely"</span></h3>
            <Sides descriptions />
            <Explanation session link />
        }
    };
    view! {
        <ReviewCard
            status
            has_question=Memo::new(move |_| question.read().is_some())
            is_busy=Signal::derive(move || job.is_running())
            can_undo=Signal::derive(move || !session.answers.read().is_empty())
            on_answer=Callback::new(respond)
            on_undo=Callback::new(move |()| session.change_answers(|answers| _ = answers.pop()))
            hint="Your answers are final, and the later steps build on them."
        >
            {move || question.get().map(ask)}
        </ReviewCard>
    }
}

#[component]
pub fn PairList(session: Session, kind: Memo<NodeType>) -> impl IntoView {
    let (job, tab, offset) = (Job::new(), RwSignal::new(GraphTab::Linked), RwSignal::new(0));
    Effect::new(move || {
        kind.track();
        tab.track();
        session.linkage.track();
        offset.set(0);
    });
    let page = listed(session, job, move || GraphQuery {
        kind: kind.get(),
        tab: tab.get(),
        offset: offset.get(),
        count: PAGE,
    });
    let row = move |GraphPair { link, is_linked, descriptions }: GraphPair| {
        let (link, is_open) = (StoredValue::new(link), RwSignal::new(false));
        let answer = Memo::new(move |_| session.answer_to(&link.read_value()));
        let verdict = move || match answer.get() {
            Some(true) => ("badge good", "Same".to_owned()),
            Some(false) => ("badge bad", "Different".to_owned()),
            None => (
                if is_linked { "badge accent" } else { "badge" },
                format::percent(link.read_value().probability.min(0.99)),
            ),
        };
        let button = move |same: bool, text: &'static str| {
            view! { <button class="small" aria-pressed=move || (answer.get() == Some(same)).to_string() on:click=move |_| session.answer(link.get_value(), same)>{text}</button> }
        };
        view! {
            <li>
                <button class="graph-pair" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|is_open| *is_open = !*is_open)>
                    <Sides descriptions />
                    <span class=move || verdict().0>{move || verdict().1}</span>
                </button>
                <Show when=move || is_open.get()>
                    <div class="stack link-detail">
                        <Explanation session link=link.get_value() />
                        <div class="row">{button(true, "Same")} {button(false, "Different")}</div>
                    </div>
                </Show>
            </li>
        }
    };
    let tabs = vec![("linked", "Linked".to_owned()), ("unsure", "In doubt".to_owned())];
    let position = move || match page.read().total {
        0 => "There are none.".to_owned(),
        total => format!(
            "{}–{} of {}",
            format::count(offset.get() + 1),
            format::count(total.min(offset.get() + PAGE)),
            format::count(total)
        ),
    };
    view! {
        <section class="card" aria-label="Pairs">
            <Tabs
                label="Pairs"
                tabs
                current=Signal::derive(move || if tab.get() == GraphTab::Linked { "linked" } else { "unsure" }.to_owned())
                on_select=move |id: &str| tab.set(if id == "linked" { GraphTab::Linked } else { GraphTab::Unsure })
            />
            <JobStatus job />
            <ul class="link-rows">{move || page.get().pairs.into_iter().map(row).collect_view()}</ul>
            <div class="row pager">
                <button disabled=move || offset.get() == 0 on:click=move |_| *offset.write() -= PAGE>"Previous"</button>
                <span class="hint">{position}</span>
                <button disabled={move || offset.get() + PAGE >= page.read().total} on:click=move |_| *offset.write() += PAGE>"Next"</button>
            </div>
        </section>
    }
}
