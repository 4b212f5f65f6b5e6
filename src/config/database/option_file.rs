//! Reads an option file of the MySQL family, such as `my.cnf`. Unlike oslo's files, it may have
//! options without values, and directives such as `!includedir`, which PyMySQL does not follow.

/// Returns the options of one group, last first. Their names have underscores in place of hyphens.
pub fn read_group(text: &str, group: &str) -> Vec<(String, String)> {
    let (mut options, mut is_in_group) = (Vec::new(), false);
    for line in text.trim_start_matches('\u{feff}').lines().map(str::trim) {
        if let Some((name, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            is_in_group = name.trim().eq_ignore_ascii_case(group);
        } else if is_in_group && !line.is_empty() && !line.starts_with(['#', ';', '!']) {
            let (name, value) = line.split_once(['=', ':']).unwrap_or((line, "true"));
            let value = value.trim();
            let between = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
            let value = between('"').or_else(|| between('\'')).unwrap_or(value);
            options.push((name.trim().to_lowercase().replace('-', "_"), value.into()));
        }
    }
    options.into_iter().rev().filter(|(_, value): &(_, String)| !value.is_empty()).collect()
}
