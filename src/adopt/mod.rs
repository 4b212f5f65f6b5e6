//! Importers, which read what another service has built into a Model.

pub mod neutron;
pub mod ovirt;
