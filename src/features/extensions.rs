//! The extensions that belong to no one kind.

use crate::kinds;
use crate::rest::{Extension, Prerequisite};

/// Every extension that nucleon has, in order of alias.
pub fn offered() -> Vec<&'static Extension> {
    let mut all = Vec::from_iter(kinds::extensions().chain(GENERAL));
    all.sort_by_key(|extension| extension.alias);
    all
}

#[rustfmt::skip]
const GENERAL: &[Extension] = &[
    Extension::new("empty-string-filtering", "Empty String Filtering Extension", "2018-05-01",
        "An empty filter finds empty values."),
    Extension::new("filter-validation", "Filter parameters validation", "2018-07-04",
        "An unknown filter is an error.")
        .needing(&[Prerequisite::Configured(|config| config.validates_filters)]),
    Extension::new("nucleon-batch", "Batches", "2026-12-25",
        "Several writes of any kinds commit together."),
    Extension::new("nucleon-binding-failure", "Reasons of failed bindings", "2026-12-31",
        "A port that could not be bound says why."),
    Extension::new("nucleon-cascade", "Cascading deletes", "2026-12-25",
        "A network or a router goes with what depends on it."),
    Extension::new("nucleon-dry-run", "Dry runs", "2026-12-25",
        "A write says what it would do, and keeps nothing."),
    Extension::new("nucleon-gateway-chassis", "Gateway chassis", "2026-12-31",
        "Shows the load of each gateway chassis, drains one, and rebalances routers."),
    Extension::new("nucleon-idempotency-key", "Idempotency keys", "2026-12-25",
        "A repeated POST returns the first result."),
    Extension::new("nucleon-purge", "Purging a project", "2026-12-31",
        "Deletes all that a project owns."),
    Extension::new("nucleon-reachability", "Reachability", "2026-12-25",
        "Says whether a port or the outside can reach a port, and why not."),
    Extension::new("nucleon-refusal", "Refusals by OVN", "2026-12-25",
        "A resource whose rows OVN refuses says why."),
    Extension::new("nucleon-topology", "Topology", "2026-12-25",
        "A project's networks, routers and ports, laid out to be drawn."),
    Extension::new("nucleon-wait", "Waiting for hosts", "2026-12-25",
        "A write is answered once the hosts concerned have applied it."),
    Extension::new("nucleon-watch", "Watches", "2026-12-25",
        "Streams each change from a list's position on."),
    Extension::new("pagination", "Pagination support", "2016-06-12",
        "Lists come in pages on request."),
    Extension::new("project-id", "project_id field enabled", "2016-09-09",
        "project_id stands beside tenant_id."),
    Extension::new("revision-if-match", "If-Match constraints based on revision_number", "2016-12-11",
        "A write can demand a revision."),
    Extension::new("sorting", "Sorting support", "2016-06-12",
        "Lists are sorted on request."),
    Extension::new("standard-attr-description", "standard-attr-description", "2016-02-10",
        "Resources have a description."),
    Extension::new("standard-attr-revisions", "Resource revision numbers", "2016-04-11",
        "Resources have a revision number."),
    Extension::new("standard-attr-tag", "Tag support for resources with standard attribute: port, subnet, subnetpool, network, security_group, router, floatingip, policy, trunk, network_segment_range", "2017-01-01",
        "Resources have tags."),
    Extension::new("standard-attr-timestamp", "Resource timestamps", "2016-09-12",
        "Resources say when they were made and changed."),
    Extension::new("tag-creation", "Tag creation extension", "2024-23-07",
        "Tags can be given at creation, and added by POST."),
];

#[cfg(test)]
mod tests {
    use std::{env, fs};

    use super::*;

    fn tables() -> String {
        let row = |it: &&Extension| format!("| `{}` | {} |\n", it.alias, it.description);
        format!(
            "`GET /v2.0/extensions` lists these, but for any that the site's options or its OVN rule out.\n\
             Those that start with `nucleon-` are not Neutron's.\n\n\
             | Extension | What it adds |\n|---|---|\n{}",
            String::from_iter(offered().iter().map(row)),
        )
    }

    /// After a change to the lists, run this test with `UPDATE_DOCS=1`.
    #[test]
    fn the_manual_ends_with_these_lists() {
        const MARK: &str =
            "<!-- The rest is generated from the extensions that the code declares. -->\n";
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/api.md");
        let manual = fs::read_to_string(file).unwrap();
        let (text, generated) = manual.split_once(MARK).unwrap();
        if env::var_os("UPDATE_DOCS").is_some() {
            return fs::write(file, [text, MARK, &tables()].concat()).unwrap();
        }
        assert!(generated == tables(), "docs/api.md is out of date: run this with UPDATE_DOCS=1");
    }
}
