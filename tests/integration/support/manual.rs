//! The examples of the manual.

/// The commands in a part of the manual, and what they print. Each `sh` block is followed by a `text`
/// block, if it prints anything.
pub fn examples(markdown: &str) -> (String, String) {
    let blocks = |language| {
        String::from_iter(markdown.split("```").filter_map(|it| it.strip_prefix(language)))
    };
    (blocks("sh\n"), blocks("text\n"))
}

/// Compares the words of an output with the manual's, in which `…` stands for an id.
#[track_caller]
pub fn assert_prints(printed: &str, expected: &str) {
    let is_id = |word: &str| {
        word.starts_with('…') || word.trim_matches(['`', '.']).parse::<uuid::Uuid>().is_ok()
    };
    let words = |text: &str| {
        Vec::from_iter(
            text.split_whitespace().map(|it| if is_id(it) { "ID" } else { it }.to_owned()),
        )
    };
    assert_eq!(words(printed), words(expected), "{printed}");
}
