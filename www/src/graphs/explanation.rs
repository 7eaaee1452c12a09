//! Why two nodes were linked, or not.

use crossmatch::links::graphs::{GraphExplanation, GraphLink, SimilarityMatrix};
use leptos::prelude::*;

use super::session::Session;
use super::subgraph::Subgraph;
use crate::components::{Job, JobStatus};
use crate::{api, format};

#[component]
pub fn Explanation(session: Session, link: GraphLink) -> impl IntoView {
    let (job, explanation) = (Job::new(), RwSignal::new(GraphExplanation::default()));
    job.run("Explaining", move |run| async move {
        explanation.try_set(api::from_js(session.call("explain", &[&api::to_js(&link), &run.options(&())]).await?)?);
        Ok(())
    });
    let parts = move || {
        let GraphExplanation { matrices, nodes, edges } = explanation.get();
        let matrices = matrices.into_iter().zip(["How alike the titles' words are", "How alike the authors are"]);
        let matrices = matrices
            .filter(|(matrix, _)| !matrix.left.is_empty() && !matrix.right.is_empty())
            .map(|(matrix, caption)| view! { <Matrix matrix caption /> });
        view! {
            <div class="matrices">{matrices.collect_view()}</div>
            {(!nodes.is_empty()).then(|| view! { <Subgraph nodes edges /> })}
        }
    };
    view! { <JobStatus job /> {parts} }
}

#[component]
fn Matrix(matrix: SimilarityMatrix, caption: &'static str) -> impl IntoView {
    let cell = |value: f32| {
        view! { <td style:background=format!("color-mix(in srgb, var(--accent) {}%, var(--surface))", 100.0 * value)><span class="visually-hidden">{format::percent(value)}</span></td> }
    };
    let row = |(name, values): (String, Vec<f32>)| view! { <tr><th scope="row">{name}</th>{values.into_iter().map(cell).collect_view()}</tr> };
    view! {
        <div class="scroll" tabindex="0" role="group" aria-label=caption>
            <p class="hint">{caption}</p>
            <table class="matrix">
                <thead><tr><td></td>{matrix.right.into_iter().map(|name| view! { <th scope="col"><span>{name}</span></th> }).collect_view()}</tr></thead>
                <tbody>{matrix.left.into_iter().zip(matrix.values).map(row).collect_view()}</tbody>
            </table>
        </div>
    }
}
