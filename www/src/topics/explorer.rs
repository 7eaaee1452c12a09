//! The match explorer: search either side, read the reasons, confirm or reject, and export.

use crossmatch::topics::{
    DocumentCard, DocumentFilter, DocumentList, ExplainedMatch, ExplainedMatches, KnownMatch, MatchOptions, Side,
};
use leptos::prelude::*;

use super::VIEW;
use super::cards::{DocumentView, name_of};
use super::match_item::{MatchItem, TopicBadges};
use super::session::{Session, Source};
use crate::api;
use crate::components::{Figures, Job, JobStatus, Notes, Tabs, download_table};
use crate::place::Place;
use crate::route::Route;
use crate::store::Store;

const MATCHES_AT_ONCE: usize = 6;
const SUGGESTIONS: usize = 6;

#[derive(Clone, Copy)]
struct Search {
    session: Session,
    store: Store,
    place: Place,
    route: Route,
    side: Memo<Side>,
    /// An id, a title or new text, and how many matches are wanted.
    request: RwSignal<Option<(String, usize)>>,
    results: RwSignal<Option<ExplainedMatches>>,
    job: Job,
    /// Learning from answers, and exporting. A new search does not cancel these.
    side_job: Job,
}

impl Search {
    /// What a user types stays out of the page's address.
    fn find(self, query: &str) {
        if self.place.is_page { self.ask(query) } else { self.route.select(VIEW, &[("query", Some(query))]) }
    }

    fn ask(self, query: &str) {
        self.request.set(Some((query.trim().to_owned(), MATCHES_AT_ONCE)).filter(|(query, _)| !query.is_empty()));
    }

    fn answer(self, query: &DocumentCard, other: &str, label: Option<bool>) {
        let [left_id, right_id] = Side::BOTH.map(|side| if side == query.side { &query.id } else { other }.to_owned());
        let answers = api::to_js(&[KnownMatch { left_id, right_id, label }]);
        self.results.update(|results| {
            results.iter_mut().for_each(|results| results.matches.retain(|found| found.document.id != other))
        });
        // With no signal: the next answer must not cancel this one.
        self.side_job.run("Learning from your answer", move |_| async move {
            self.session.change("answer", &[&answers], self.store).await
        });
    }

    fn download_shown(self) {
        let row = |found: &ExplainedMatch| {
            let topics = found.topics.iter().map(|topic| topic.title.as_str()).collect::<Vec<_>>().join("; ");
            vec![
                found.left_id.clone(),
                found.right_id.clone(),
                found.rank.to_string(),
                found.score.to_string(),
                found.document.title.clone(),
                topics,
            ]
        };
        let rows = self.results.read_untracked().iter().flat_map(|results| &results.matches).map(row).collect();
        let figures = Figures {
            columns: ["left_id", "right_id", "rank", "score", "title", "shared_topics"].map(str::to_owned).to_vec(),
            rows,
        };
        self.side_job.run("Saving", move |run| async move { figures.download("matches", &run).await });
    }

    fn download_all(self) {
        self.side_job.run("Ranking matches", move |run| async move {
            let all = self.session.call("matchAll", &[&run.options(&())]).await?;
            download_table(&api::get(&all, "matches"), "all-matches", "csv", &run).await
        });
    }
}

#[component]
pub fn Explorer(session: Session) -> impl IntoView {
    let (place, route) = (Place::here(), expect_context::<Route>());
    let [query, side] = ["query", "side"].map(|name| route.parameter(VIEW, name));
    let search = Search {
        place,
        route,
        session,
        store: expect_context(),
        side: Memo::new(
            move |_| if side.read().as_deref() == Some(Side::Right.name()) { Side::Right } else { Side::Left },
        ),
        request: RwSignal::new(None),
        results: RwSignal::new(None),
        job: Job::new(),
        side_job: Job::new(),
    };
    Effect::new(move || {
        search.side.track();
        search.ask(&query.get().filter(|_| !place.is_page).unwrap_or_default());
    });
    Effect::new(move || {
        session.overview.track();
        let Some((query, top)) = search.request.get() else {
            search.job.cancel();
            return search.results.set(None);
        };
        let options = MatchOptions { side: Some(search.side.get_untracked()), top: Some(top) };
        search.job.run("Finding matches", move |run| async move {
            let results = session.call("matches", &[&query.into(), &run.options(&options)]).await?;
            place.tell("report", &results);
            search.results.try_set(Some(api::from_js(results)?));
            Ok(())
        });
    });
    let direction = |side: Side| {
        (side.name(), format!("{} → {}", session.collection_name(side), session.collection_name(side.other())))
    };
    let turn = move |name: &str| route.select(VIEW, &[("side", Some(name)), ("query", None)]);
    let directions = (!session.is_single()).then(|| {
        let current = Signal::derive(move || search.side.get().name().to_owned());
        view! { <Tabs compact=true label="Direction" tabs=Side::BOTH.map(direction).to_vec() current on_select=turn /> }
    });
    view! {
        <section class="card" part="card" aria-label="Find matches">
            <div class="row apart">
                <h2 part="heading">{if session.source == Source::Patents { "Match a product with patents" } else { "Find matches" }}</h2>
                {directions}
            </div>
            <SearchBox search />
            <JobStatus job=search.job />
            <JobStatus job=search.side_job />
            {move || search.results.get().map(|results| view! { <Results search results /> })}
            <div class="row">
                <span class="row" hidden=move || search.results.read().as_ref().is_none_or(|results| results.matches.is_empty())>
                    <button on:click=move |_| search.request.update(|request| request.iter_mut().for_each(|request| request.1 += 2 * MATCHES_AT_ONCE))>"Show more"</button>
                    <button hidden=!place.has_controls() on:click=move |_| search.download_shown()>"Download these"</button>
                </span>
                <button hidden=!place.has_controls() on:click=move |_| search.download_all()>"Download all matches"</button>
            </div>
        </section>
    }
}

#[component]
fn SearchBox(search: Search) -> impl IntoView {
    let Search { session, side, .. } = search;
    let typed = RwSignal::new(String::new());
    let query = search.route.parameter(VIEW, "query");
    Effect::new(move || query.get().filter(|_| !search.place.is_page).into_iter().for_each(|query| typed.set(query)));
    let named = RwSignal::new(Vec::<DocumentCard>::new());
    let lookup = Job::new();
    Effect::new(move || {
        let filter = DocumentFilter {
            side: Some(side.get()),
            search: Some(typed.get()),
            top: Some(SUGGESTIONS),
            ..Default::default()
        };
        // A published model's documents are a download, which waits until somebody types.
        if !session.overview.read_untracked().has_documents && typed.read().is_empty() {
            lookup.cancel();
            return named.set(Vec::new());
        }
        lookup.run("Looking", move |run| async move {
            named.try_set(
                api::from_js::<DocumentList>(session.call("documents", &[&run.options(&filter)]).await?)?.documents,
            );
            Ok(())
        });
    });
    let suggestions = move || {
        let samples = session.source.samples().iter().filter(|_| typed.read().is_empty() && side.get() == Side::Left);
        let samples = samples.map(|&sample| (sample.to_owned(), sample.to_owned()));
        let all: Vec<_> = samples
            .chain(
                named
                    .read()
                    .iter()
                    .filter(|card| {
                        query.read().as_deref().is_none_or(|asked| asked != card.id && asked != name_of(card))
                    })
                    .map(|card| (name_of(card), card.id.clone())),
            )
            .take(SUGGESTIONS)
            .collect();
        let chip = |(name, query): (String, String)| view! { <button type="button" class="chip" on:click=move |_| search.find(&query)><span>{name}</span></button> };
        (!all.is_empty()).then(|| view! { <div class="row"><span class="hint">"Try"</span> {all.into_iter().map(chip).collect_view()}</div> })
    };
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        search.find(&typed.get_untracked());
    };
    let prompt = move || match (session.source, side.get()) {
        (Source::Patents, Side::Left) => "Describe a product, or type its name",
        (Source::Patents, Side::Right) => "Describe an invention, or type a patent's number",
        _ => "Paste some text, or type a document's title or id",
    };
    view! {
        <form class="stack" on:submit=submit>
            <div class="search">
                <input type="text" aria-label=prompt placeholder=prompt bind:value=typed />
                <button class="primary">"Find matches"</button>
            </div>
            {suggestions}
        </form>
    }
}

#[component]
fn Results(search: Search, results: ExplainedMatches) -> impl IntoView {
    let ExplainedMatches { query, topics, matches, known, rejected, notes } = results;
    let source = search.session.source;
    let is_document = !query.id.is_empty();
    let card = StoredValue::new(query.clone());
    let item = |found: ExplainedMatch| {
        let other = found.document.id.clone();
        let on_answer = (is_document && search.place.is_page)
            .then(|| Callback::new(move |label| search.answer(&card.get_value(), &other, Some(label))));
        view! { <MatchItem found source on_answer /> }
    };
    let settled = |heading: &'static str, documents: Vec<DocumentCard>| {
        let summary = format!("{heading} ({})", documents.len());
        let item = |document: DocumentCard| {
            let (id, label) = (document.id.clone(), format!("Take back {}", name_of(&document)));
            view! {
                <li class="settled">
                    <DocumentView card=document source />
                    <button class="small" hidden=!search.place.is_page aria-label=label on:click=move |_| search.answer(&card.get_value(), &id, None)>"Take back"</button>
                </li>
            }
        };
        (!documents.is_empty()).then(|| view! { <details><summary>{summary}</summary><ul class="documents">{documents.into_iter().map(item).collect_view()}</ul></details> })
    };
    view! {
        <div class="query stack" hidden=!notes.is_empty() && !is_document>
            {if is_document { view! { <DocumentView card=query source /> }.into_any() } else { view! { <super::cards::MarkedText card=query /> }.into_any() }}
            <TopicBadges label="About" topics />
            {settled("Confirmed matches", known)}
            {settled("Rejected matches", rejected)}
        </div>
        <Notes notes />
        <ol class="documents" part="list" aria-label="Matches">{matches.into_iter().map(item).collect_view()}</ol>
    }
}
