//! What a tool has printed, among the prompts and commands that were saved with it.

use serde_json::value::RawValue;
use trimtab_model::Diagnostic;

pub(crate) enum Part<'a> {
    Json(&'a RawValue),
    Line(&'a str),
}

/// The JSON documents that begin a line of `text`, and its other lines.
pub(crate) fn parts(text: &str) -> Result<Vec<Part<'_>>, Diagnostic> {
    let (mut rest, mut parts) = (text, Vec::new());
    while !rest.is_empty() {
        let (start, inside) = (rest.trim_start_matches([' ', '\t']), |it: &str| it[1..].trim_start().chars().next());
        // A prompt may begin with a bracket too.
        let is_json = (start.starts_with('{') && matches!(inside(start), Some('"' | '}')))
            || (start.starts_with('[') && matches!(inside(start), Some('{' | ']')));
        if is_json {
            let mut stream = serde_json::Deserializer::from_str(start).into_iter();
            let cause = "the output is cut short, or its lines were wrapped";
            let fault =
                |error: serde_json::Error| within(text, start, &error, &format!("this is no JSON; perhaps {cause}: "));
            parts.extend(stream.next().transpose().map_err(fault)?.map(Part::Json));
            rest = &start[stream.byte_offset()..];
        } else {
            let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
            parts.push(Part::Line(line.trim_end()));
            rest = after;
        }
    }
    Ok(parts)
}

/// An error at the start of `part`, which is a slice of `text`.
pub(crate) fn at(text: &str, part: &str, message: impl Into<String>) -> Diagnostic {
    placed(text, part.as_ptr().addr() - text.as_ptr().addr(), message)
}

/// An error that reading `part` of `text` has met.
pub(crate) fn within(text: &str, part: &str, error: &serde_json::Error, opening: &str) -> Diagnostic {
    let line = part.split_inclusive('\n').nth(error.line().saturating_sub(1)).unwrap_or(part);
    let (offset, message) = (line.as_ptr().addr() - text.as_ptr().addr(), error.to_string());
    placed(
        text,
        offset + error.column().saturating_sub(1),
        format!("{opening}{}", message.split(" at line ").next().unwrap_or("")),
    )
}

/// An error at the byte `offset` of `text`.
pub(crate) fn placed(text: &str, offset: usize, message: impl Into<String>) -> Diagnostic {
    let before = &text.as_bytes()[..offset.min(text.len())];
    let count = |end: u8| before.iter().filter(|&&byte| byte == end).count();
    let line = before.rsplit(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    let mut error = Diagnostic::new("", message);
    error.line = Some(1 + count(b'\n').max(count(b'\r')));
    error.column = Some(1 + String::from_utf8_lossy(line).chars().count());
    error
}
