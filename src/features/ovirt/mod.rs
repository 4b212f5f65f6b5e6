//! The oVirt dialect: what the oVirt engine and its guests expect of ovirt-provider-ovn, where that
//! differs from Neutron. This module adjusts requests and replies around the kinds' own rules.
//! [`Dialect`](crate::config::Dialect) holds the defaults that differ.

mod addresses;
mod replies;
mod requests;

use std::any::Any;

use serde_json::Value;
use uuid::Uuid;

use crate::config::Config;
use crate::kinds::{SecurityGroup, Subnet};
use crate::model::{Fork, Key, Kind};
use crate::policy::Action;
use crate::rest::{Cell, Input, Translator, View};
use crate::types::Id;

/// The translator that a site's clients need, if any.
pub fn translator(config: &Config) -> Option<&'static dyn Translator> {
    config.ovirt.is_some().then_some(&OvirtTranslator)
}

struct OvirtTranslator;

impl Translator for OvirtTranslator {
    fn attributes(
        &self,
        kind: Kind,
        action: Action,
        body: &Value,
        view: View<'_>,
    ) -> Option<Value> {
        requests::translate(kind, action, body, view)
    }

    fn alias(&self, kind: Kind, word: &str, view: View<'_>) -> Option<Uuid> {
        requests::group_named(word, view).filter(|_| kind == SecurityGroup::KIND).map(Id::uuid)
    }

    fn show<'a>(&self, record: &'a dyn Any, field: &str, view: View<'a>) -> Option<Cell<'a>> {
        replies::show(record, field, view)
    }

    fn assign_addresses(&self, record: &mut dyn Any, input: &Input, fork: &mut Fork) {
        if let Some(subnet) = record.downcast_ref() {
            addresses::serve_existing_ports(fork, subnet);
        } else if let Some(port) = record.downcast_mut().filter(|_| !input.has("fixed_ips")) {
            addresses::serve_unaddressed_port(fork, port);
        }
    }

    fn before_delete(&self, key: Key, fork: &mut Fork) {
        if key.kind == Subnet::KIND {
            addresses::detach_guests(fork, key.id());
        }
    }
}
