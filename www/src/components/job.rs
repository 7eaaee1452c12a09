//! Work that takes time: its progress, a way to cancel it, and why it failed.

use leptos::prelude::*;
use send_wrapper::SendWrapper;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, AbortSignal};

use crate::api;
use crate::place::Place;

/// One run at a time: starting another cancels the one before, and so does the end of its component.
#[derive(Clone, Copy)]
pub struct Job {
    progress: RwSignal<Option<(String, Option<f64>)>>,
    error: RwSignal<Option<String>>,
    controller: StoredValue<Option<SendWrapper<AbortController>>>,
    place: Place,
}

/// What a running task passes on to the library.
pub struct Run {
    job: Job,
    pub signal: AbortSignal,
}

impl Job {
    pub fn new() -> Self {
        let job = Self {
            progress: RwSignal::new(None),
            error: RwSignal::new(None),
            controller: StoredValue::new(None),
            place: Place::here(),
        };
        on_cleanup(move || job.cancel());
        job
    }

    pub fn is_running(self) -> bool {
        self.progress.read().is_some()
    }

    /// Shows `stage` until the library reports its own. Set signals only after the last `?`, so that a failed or
    /// cancelled run leaves the view as it was.
    pub fn run<Task: Future<Output = api::Result<()>> + 'static>(self, stage: &str, task: impl FnOnce(Run) -> Task) {
        self.cancel();
        let controller = AbortController::new().expect("every browser with wasm SIMD has AbortController");
        let signal = controller.signal();
        self.controller.set_value(Some(SendWrapper::new(controller)));
        self.progress.set(Some((stage.to_owned(), None)));
        let task = Box::pin(task(Run { job: self, signal: signal.clone() }));
        self.finish(task, signal);
    }

    // Boxed so that it is compiled once, not once for each task.
    fn finish(self, task: std::pin::Pin<Box<dyn Future<Output = api::Result<()>>>>, signal: AbortSignal) {
        self.place.spawn(async move {
            let outcome = task.await;
            if !signal.aborted() {
                self.progress.try_set(None);
                if let Err(failure) = outcome {
                    self.place.tell("fail", &api::to_js(&failure));
                    self.error.try_set(Some(failure.message));
                }
            }
        });
    }

    /// Ends the run, if there is one, and clears its error.
    pub fn cancel(self) {
        if let Some(controller) = self.controller.try_update_value(Option::take).flatten() {
            controller.abort();
        }
        self.progress.try_set(None);
        self.error.try_set(None);
    }
}

impl Run {
    /// `settings` as a call's options, with this run's `signal` and `onProgress`. Pass `&()` for none.
    pub fn options(&self, settings: &impl Serialize) -> JsValue {
        let options =
            Some(api::to_js(settings)).filter(JsValue::is_object).unwrap_or_else(|| js_sys::Object::new().into());
        self.attach(&options);
        options
    }

    fn attach(&self, options: &JsValue) {
        let (progress, signal) = (self.job.progress, self.signal.clone());
        let on_progress = Closure::<dyn Fn(JsValue)>::new(move |report: JsValue| {
            if !signal.aborted() {
                let stage = api::get(&report, "stage").as_string().unwrap_or_default();
                progress.try_set(Some((stage, api::get(&report, "done").as_f64())));
            }
        });
        api::set(options, "signal", &self.signal);
        api::set(options, "onProgress", &on_progress.into_js_value());
    }
}

/// A job's progress and Cancel button while it runs, and its error afterwards.
#[component]
pub fn JobStatus(job: Job) -> impl IntoView {
    let stage = move || job.progress.read().as_ref().map(|(stage, _)| format!("{stage}…"));
    let done = move || job.progress.read().as_ref().and_then(|&(_, done)| done);
    view! {
        <Show when=move || job.is_running()>
            <div class="job" part="status" role="status">
                <span>{stage}</span>
                <progress max="1" value=done aria-label="Progress"></progress>
                <button type="button" on:click=move |_| job.cancel()>"Cancel"</button>
            </div>
        </Show>
        {move || job.error.get().map(|message| view! { <p class="error" part="error" role="alert">{message}</p> })}
    }
}
