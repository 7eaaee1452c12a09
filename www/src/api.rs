//! Calls into JavaScript: the published library, and the services of `www/host`.

use js_sys::{Array, Function, Promise, Reflect};
use send_wrapper::SendWrapper;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(module = "host")]
extern "C" {
    fn library() -> JsValue;

    /// Offers `contents` (text, bytes or a blob) as a download.
    #[wasm_bindgen(js_name = saveFile)]
    pub fn save_file(name: &str, contents: &JsValue);

    #[wasm_bindgen(js_name = fetchFile, catch)]
    pub async fn fetch_file(path: &str, signal: &web_sys::AbortSignal) -> std::result::Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = pastedFile)]
    pub fn pasted_file(clipboard: &web_sys::DataTransfer) -> web_sys::File;
}

/// A JavaScript value that a signal can hold.
pub type Js = SendWrapper<JsValue>;

pub type Result<T> = std::result::Result<T, Failure>;

/// Why a call failed, in words fit to show.
#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    code: String,
    pub message: String,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { code: "invalid-input".into(), message: message.into() }
    }
}

impl From<JsValue> for Failure {
    fn from(thrown: JsValue) -> Self {
        let message = get(&thrown, "message").as_string().unwrap_or_else(|| "Something went wrong. Try again.".into());
        Self { code: get(&thrown, "code").as_string().unwrap_or_else(|| "invalid-input".into()), message }
    }
}

/// Calls a function of the library, and waits for its result.
pub async fn call(name: &str, arguments: &[&JsValue]) -> Result<JsValue> {
    method(&library(), name, arguments).await
}

/// Calls a method of an object that the library returned, and waits for its result.
pub async fn method(target: &JsValue, name: &str, arguments: &[&JsValue]) -> Result<JsValue> {
    let function: Function = get(target, name).unchecked_into();
    let returned = function.apply(target, &arguments.iter().collect::<Array>())?;
    Ok(JsFuture::from(Promise::resolve(&returned)).await?)
}

/// Equal for tables with the same cells. It is part of the keys that users' answers are stored under.
pub async fn fingerprint(table: &JsValue, options: &JsValue) -> Result<String> {
    from_js(call("tableFingerprint", &[table, options]).await?)
}

pub fn get(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

pub fn set(object: &JsValue, name: &str, value: &JsValue) {
    Reflect::set(object, &name.into(), value).expect("the page sets properties only on its own objects");
}

pub fn to_js(value: &(impl Serialize + ?Sized)) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
    value.serialize(&serializer).expect("the page sends only plain data")
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(|cause| Failure::new(cause.to_string()))
}

/// One property of an object, so that the rest of a large result need not be copied into the page's memory.
pub fn field<T: DeserializeOwned>(object: &JsValue, name: &str) -> Result<T> {
    from_js(get(object, name))
}
