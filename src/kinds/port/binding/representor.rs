//! Remote-managed ports: virtual functions of a SmartNIC that runs ovn-controller itself. Nova names
//! the card in the binding's profile, and the card's chassis plugs the function's representor.

use serde::Deserialize;

use super::{Binding, VnicType};
use crate::kinds::Agent;
use crate::model::{Chassis, Model};

const KEYS: [&str; 6] = [
    "pci_vendor_info",
    "pci_slot",
    "physical_network",
    "card_serial_number",
    "pf_mac_address",
    "vf_num",
];

/// The part of a profile that tells OVN which function a port is.
#[derive(Deserialize)]
pub struct Representor<'a> {
    card_serial_number: &'a str,
    pub pf_mac_address: &'a str,
    pub vf_num: u32,
}

impl Binding {
    /// The function that the profile of a remote-managed port names. The error says what is wrong.
    pub fn representor(&self) -> Result<Option<Representor<'_>>, &'static str> {
        let given = KEYS.iter().filter(|key| self.profile.contains_key(**key)).count();
        if self.vnic_type != VnicType::RemoteManaged || given == 0 {
            return Ok(None);
        }
        let problem = "pci_vendor_info, pci_slot, physical_network, card_serial_number, \
                       pf_mac_address and the number vf_num are all required";
        let representor = Representor::deserialize(&self.profile).ok();
        representor.filter(|_| given == KEYS.len()).map(Some).ok_or(problem)
    }
}

impl Representor<'_> {
    /// The chassis that runs on the function's card.
    pub fn chassis<'m>(&self, model: &'m Model) -> Option<&'m Chassis> {
        let agents = model.with(Agent::BY_CARD, self.card_serial_number);
        agents.filter(|agent| agent.is_present()).map(|agent| &agent.state.chassis).next()
    }
}
