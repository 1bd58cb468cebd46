//! Guesses what a misspelt word was meant to be.

/// The candidate that `word` is most likely a slip for, if any is near enough.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.trim().to_lowercase();
    let allowed = (word.len() / 3).clamp(1, 4);
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let comparable = word.len().abs_diff(candidate.len()) <= allowed;
        let edits = comparable.then(|| strsim::osa_distance(&word, &candidate)).filter(|&edits| edits <= allowed);
        // `rotation` for `rotation_deg` is many edits, but as likely as the furthest slip.
        let shortened =
            word.len().min(candidate.len()) >= 3 && (candidate.starts_with(&word) || word.starts_with(&candidate));
        edits.or(shortened.then_some(allowed + 1))
    };
    let near = candidates.into_iter().filter_map(|candidate| Some((distance(candidate)?, candidate)));
    near.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// The words in backticks, with commas between them and `or` before the last.
pub(crate) fn one_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let quoted: Vec<String> = words.into_iter().map(|word| format!("`{word}`")).collect();
    match quoted.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => quoted.concat(),
    }
}
