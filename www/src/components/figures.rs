//! Plain rows of text: as a table that stands beside a chart, or as a file to download.

use leptos::prelude::*;
use serde::Serialize;
use wasm_bindgen::JsValue;

use super::Run;
use crate::api;

#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Figures {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Figures {
    pub async fn download(&self, name: &str, run: &Run) -> api::Result<()> {
        download_table(&api::to_js(self), name, "csv", run).await
    }
}

/// Offers a table as a file, with `format` as its extension.
pub async fn download_table(table: &JsValue, name: &str, format: &str, run: &Run) -> api::Result<()> {
    let bytes = api::call("writeTable", &[table, &format.into(), &run.options(&())]).await?;
    api::save_file(&format!("{name}.{format}"), &bytes);
    Ok(())
}

/// A chart's figures, folded away. The first column names the rows.
#[component]
pub fn FigureTable(#[prop(into)] figures: Signal<Figures>) -> impl IntoView {
    let cells = |cells: Vec<String>, is_header: bool| {
        let cell = move |(column, text): (usize, String)| match (column, is_header) {
            (0, _) => view! { <th>{text}</th> }.into_any(),
            (_, true) => view! { <th class="number">{text}</th> }.into_any(),
            (_, false) => view! { <td class="number">{text}</td> }.into_any(),
        };
        view! { <tr>{cells.into_iter().enumerate().map(cell).collect_view()}</tr> }
    };
    view! {
        <details>
            <summary>"Show the figures"</summary>
            <div class="scroll" tabindex="0" role="group" aria-label="Figures">
                <table>
                    <thead>{move || cells(figures.get().columns, true)}</thead>
                    <tbody>{move || figures.get().rows.into_iter().map(|row| cells(row, false)).collect_view()}</tbody>
                </table>
            </div>
        </details>
    }
}
