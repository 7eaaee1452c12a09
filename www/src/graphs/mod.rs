//! The view for academic graphs: two bibliographies in, and their venues, papers and authors linked.

mod explanation;
mod pairs;
mod session;
mod subgraph;

use crossmatch::links::graphs::{NodeType, StageCounts};
use leptos::prelude::*;

use self::pairs::{PairList, Review};
use self::session::Session;
use crate::components::{Embed, ExampleButton, JobStatus, Notes, TableInput, TableSlot, site_url};
use crate::format;
use crate::route::Route;

pub const VIEW: &str = "bibliographies";
const HINT: &str = "A row for each paper, with title, authors, venue and year. Or a graph of nodes.";

#[component]
pub fn GraphsView() -> impl IntoView {
    let route: Route = expect_context();
    let [left, right] = ["graphs-left", "graphs-right"].map(TableSlot::new);
    let session = Session::new([left, right]);
    let named = route.parameter(VIEW, "stage");
    let kind = Memo::new(move |_| {
        NodeType::ALL.into_iter().find(|kind| named.read().as_deref() == Some(kind.name())).unwrap_or(NodeType::Paper)
    });
    let examples = vec![(left, "examples/references-full.json"), (right, "examples/references-terse.json")];
    let stage = move |(step, counts): (usize, StageCounts)| {
        let StageCounts { kind: own, nodes: [lefts, rights], links, unsure } = counts;
        view! {
            <button class="card stage" aria-pressed=move || (kind.get() == own).to_string() on:click=move |_| route.select(VIEW, &[("stage", Some(own.name()))])>
                <span class="muted">{format!("{}. {}", step + 1, ["Venues", "Papers", "Authors"][step])}</span>
                <strong>{format::counted(links, "link")}</strong>
                <span class="hint">{format!("{} left, {} right · {} in doubt", format::count(lefts), format::count(rights), format::count(unsure))}</span>
            </button>
        }
    };
    let export = move |format: &'static str| view! { <button on:click=move |_| session.export(format)>{format!("Download as {}", format.to_uppercase())}</button> };
    let has_result = Memo::new(move |_| session.linkage.read().is_some());
    let needs_run =
        move || session.has_tables() && !session.job.is_running() && (!has_result.get() || session.has_new_answers());
    view! {
        <div class="row apart">
            <div class="intro">
                <h1>"Link two bibliographies"</h1>
                <p>"First the venues, then the papers, then the authors. Each step builds on the links of the one before."</p>
            </div>
            <div class="row">
                <ExampleButton text="Try an example: security references" files=examples />
                <Embed snippet=snippet()>
                    <p>"Bibliographies have no widget: your page calls the library, and shows the links in its own way. The model comes with the library. Your tables here are not included."</p>
                </Embed>
            </div>
        </div>
        <div class="pair">
            <TableInput table=left label="Left bibliography" hint=HINT pair=Some([left, right]) />
            <TableInput table=right label="Right bibliography" hint=HINT pair=Some([left, right]) />
        </div>
        <JobStatus job=session.job />
        <Show when=move || has_result.get()>
            <div class="stages" role="group" aria-label="Stages">{move || session.stages.get().into_iter().enumerate().map(stage).collect_view()}</div>
            <Notes notes=session.notes />
            <Review session kind />
        </Show>
        <p hidden=move || !needs_run()>
            <button class="primary" on:click=move |_| session.run()>{move || if has_result.get() { "Link again with my answers" } else { "Run again" }}</button>
        </p>
        <Show when=move || has_result.get()>
            <PairList session kind />
            <div class="row">{["csv", "xlsx", "json"].map(export)}</div>
        </Show>
    }
}

fn snippet() -> String {
    format!(
        r#"<script type="module">
  import {{ linkGraphs, readTable }} from "{}";

  const read = async (url) => readTable(await (await fetch(url)).blob());
  const {{ links }} = await linkGraphs(await read("left.csv"), await read("right.csv"));
  console.log(links);
</script>"#,
        site_url("index.js")
    )
}
