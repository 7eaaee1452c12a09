//! Mends the quoting of delimited text. A CSV parser given a stray quote drops it, or swallows the rows that follow.

use std::borrow::Cow;

pub(super) struct Mended<'a> {
    /// Well-formed, with the same line breaks as before.
    pub text: Cow<'a, str>,
    pub stray_quotes: usize,
}

pub(super) fn mend(text: &str, separator: u8) -> Mended<'_> {
    let scanner = Scanner { text, separator };
    let (mut mended, mut copied, mut position, mut stray_quotes) = (String::new(), 0, 0, 0);
    while let Some(open) = scanner.next_quote(position) {
        let start = text[..open].trim_end_matches(' ').len();
        if start > 0 && !scanner.is_boundary(start - 1) {
            position = open + 1;
            continue;
        }
        let (end, field) = if let Some((close, end)) = scanner.proper_close(open) {
            (end, Cow::Borrowed(&text[open..=close]))
        } else {
            stray_quotes += 1;
            let (end, value) = match scanner.close_around_inner_quotes(open) {
                Some((close, end)) => (end, &text[open + 1..close]),
                None => {
                    let end = (open..).find(|&at| scanner.is_boundary(at)).unwrap_or(text.len());
                    (end, &text[start..end])
                }
            };
            (end, Cow::Owned(format!("\"{}\"", value.replace('"', "\"\""))))
        };
        if field != text[start..end] {
            mended.push_str(&text[copied..start]);
            mended.push_str(&field);
            copied = end;
        }
        position = end;
    }
    Mended { text: if copied == 0 { text.into() } else { (mended + &text[copied..]).into() }, stray_quotes }
}

struct Scanner<'a> {
    text: &'a str,
    separator: u8,
}

impl Scanner<'_> {
    fn next_quote(&self, from: usize) -> Option<usize> {
        memchr::memchr(b'"', &self.text.as_bytes()[from..]).map(|offset| from + offset)
    }

    fn is_boundary(&self, at: usize) -> bool {
        self.text.as_bytes().get(at).is_none_or(|&byte| byte == self.separator || byte == b'\n' || byte == b'\r')
    }

    /// Where the field ends, if nothing but spaces follows this quote in it.
    fn field_end(&self, quote: usize) -> Option<usize> {
        let end = self.text.len() - self.text[quote + 1..].trim_start_matches(' ').len();
        self.is_boundary(end).then_some(end)
    }

    /// The closing quote and the end of a field whose inner quotes are all doubled.
    fn proper_close(&self, open: usize) -> Option<(usize, usize)> {
        let mut close = self.next_quote(open + 1)?;
        while self.text[close + 1..].starts_with('"') {
            close = self.next_quote(close + 2)?;
        }
        Some((close, self.field_end(close)?))
    }

    /// The same for `"a "b" c, d"`, as programs write that put quotes around a value without doubling those in it.
    fn close_around_inner_quotes(&self, open: usize) -> Option<(usize, usize)> {
        let mut inner = 0;
        for (at, byte) in self.text.bytes().enumerate().skip(open + 1) {
            match byte {
                b'\n' | b'\r' => return None,
                b'"' if self.is_boundary(at - 1) => return None,
                b'"' => match self.field_end(at) {
                    Some(end) if inner % 2 == 0 => return Some((at, end)),
                    _ => inner += 1,
                },
                _ => {}
            }
        }
        None
    }
}
