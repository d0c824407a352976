//! Wording for names in messages: quoting them, and guessing which one was meant.

/// Bounds the cost of one suggestion, in candidates looked at and in cells of edit-distance tables.
const MAX_CANDIDATES: usize = 200_000;
const MAX_CELLS: usize = 2_000_000;

/// The candidate that `name` is most likely a misspelling of, if any is close. The cost is bounded.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = name.to_lowercase();
    let mut best = None;
    let mut to_beat = (wanted.len() / 3).max(1) + 1;
    let mut extension = None;
    let mut cells = 0usize;
    for candidate in candidates.into_iter().take(MAX_CANDIDATES) {
        let shared = name.len().min(candidate.len());
        if extension.is_none()
            && shared >= 3
            && name.as_bytes()[..shared].eq_ignore_ascii_case(&candidate.as_bytes()[..shared])
        {
            extension = Some(candidate);
        }
        if candidate.len().abs_diff(wanted.len()) >= to_beat {
            continue;
        }
        cells = cells.saturating_add(candidate.len().saturating_mul(wanted.len()));
        if cells > MAX_CELLS {
            break;
        }
        let distance = strsim::osa_distance(&wanted, &candidate.to_lowercase());
        if distance < to_beat {
            (best, to_beat) = (Some(candidate), distance);
        }
    }
    best.or(extension)
}

/// `name` in quotes, with control characters escaped, and cut short if it is very long.
pub fn quoted(name: &str) -> String {
    match name.char_indices().nth(80) {
        Some((cut, _)) => format!("{:?}…", &name[..cut]),
        None => format!("{name:?}"),
    }
}

/// The message for a name that does not exist: `unknown scope "rak"; did you mean "rack"?`.
///
/// When nothing is close and the candidates are few, it lists them.
pub fn unknown<'a>(what: &str, name: &str, candidates: impl IntoIterator<Item = &'a str, IntoIter: Clone>) -> String {
    const MAX_LISTED: usize = 16;
    let candidates = candidates.into_iter();
    let start = format!("unknown {what} {}", quoted(name));
    if let Some(near) = nearest(name, candidates.clone()) {
        return format!("{start}; did you mean {}?", quoted(near));
    }
    let listed: Vec<String> = candidates.take(MAX_LISTED + 1).map(quoted).collect();
    match listed.len() {
        0 => format!("{start}; none is declared"),
        1 => format!("{start}; the only one is {}", listed[0]),
        2..=MAX_LISTED => format!("{start}; expected one of {}", listed.join(", ")),
        _ => start,
    }
}
