//! Numbers as people read them.

/// `12,445`
pub fn count(number: usize) -> String {
    js_sys::Number::from(number as f64).to_locale_string("en").into()
}

/// `1 row`, `12,445 rows`
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// `42%`, or `4.2%` below ten.
pub fn percent(share: f32) -> String {
    let decimals = usize::from(share != 0.0 && share.abs() < 0.0995);
    format!("{:.decimals$}%", share * 100.0)
}
