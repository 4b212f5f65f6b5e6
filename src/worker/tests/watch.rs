//! A property test of watches: every record that a request changes in any caller's lists is among
//! the records that a watch looks at.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::script::OPTIONS;
use crate::config::Config;
use crate::features::changes::{ByProject, Change};
use crate::model::{Fork, Model};
use crate::policy::{Caller, Identity, Role};
use crate::rest::Call;
use crate::types::Time;

#[test]
fn nothing_changes_unwatched() {
    let config = Arc::new(Config::from_text(format!("[ovn]\n{OPTIONS}")).unwrap());
    let stranger =
        Identity { project: "other".into(), roles: [Role::Reader].into(), ..Identity::default() };
    let rules = crate::features::policy::compile(&[], &config.policy).unwrap().rules;
    let stranger = Caller::new(stranger, rules.into());
    let calls = [Caller::unrestricted(), stranger].map(|caller| {
        let (hosts, origin, path, query, body) = Default::default();
        Call {
            caller: caller.into(),
            config: config.clone(),
            hosts,
            origin,
            path,
            query,
            body,
            revision: None,
            is_ovn_behind: false,
            ovn_lacks: Default::default(),
            translator: None,
        }
    });
    let mut indirect = BTreeSet::new();
    for script in super::scripts(3) {
        let mut before = Model::default();
        for step in script {
            let mut fork = Fork::new(&before, Time::default(), [0; 32]);
            let request = step.run(&mut fork, &config);
            let (after, changes) = fork.finish();
            let sorted = ByProject::new(&changes.keys, [&before, &after]);
            for call in calls.iter().filter(|_| !changes.keys.is_empty()) {
                let watched = BTreeSet::from_iter(sorted.in_scope_of(&call.caller));
                for key in after.keys().chain(changes.keys.iter().copied()) {
                    if !watched.contains(&key) {
                        let change = Change::of(key, [&before, &after], call);
                        assert!(change.is_none(), "{request} changes {key}");
                    } else if !changes.keys.contains(&key) {
                        indirect.insert(key.kind);
                    }
                }
            }
            before = after;
        }
    }
    assert!(indirect.len() >= 3, "only {indirect:?} changed by way of another record");
}
