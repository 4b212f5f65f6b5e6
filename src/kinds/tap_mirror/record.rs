//! The stored record of a tap mirror, and its indexes.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::kinds::Port;
use crate::model::{OnDelete, Record, Reference, Shown, Standard, indexes};
use crate::types::{Id, Word};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TapMirror {
    pub id: Id<TapMirror>,
    pub standard: Standard,
    pub name: String,
    pub port: Id<Port>,
    /// The GRE key or the ERSPAN index of each direction that is mirrored.
    pub directions: BTreeMap<MirrorDirection, u32>,
    pub collector: Option<IpAddr>,
    pub mirror_type: MirrorType,
}

/// A direction, as the port's guest sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "UPPERCASE")]
pub enum MirrorDirection {
    #[default]
    In,
    Out,
    Both,
}

impl Word for MirrorDirection {}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "lowercase")]
pub enum MirrorType {
    ErspanV1,
    #[default]
    Gre,
}

impl Word for MirrorType {}

impl Record for TapMirror {
    const NAME: &str = "tap_mirror";
    const PLURAL: &str = "tap_mirrors";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(TapMirror {
    BY_NAME: |mirror| [&mirror.name];
    BY_PORT: |mirror| [mirror.port]
        => refers_to(Reference::to::<Port>(OnDelete::Cascade).shown(Shown::IN_ROWS));
    BY_TUNNEL_ID: |mirror| mirror.directions.values().copied();
    BY_SHORT_ID: |mirror| [mirror.short_id()];
});

impl TapMirror {
    /// The start of the id, which is all that the names of the mirror's rows have of it.
    pub fn short_id(&self) -> String {
        format!("{:.6}", self.id.to_string())
    }
}
