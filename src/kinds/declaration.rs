//! What each kind declares, and how the list of kinds hands that to each layer of the engine.

use crate::config::QuotaOption;
use crate::model::Kind;
use crate::ovn::Rendering;
use crate::rest::{Extension, Operation, Watchable};

/// What a kind is, beyond its record. Each kind's module has one, named `DECLARATION`. Nothing here
/// has a default, so that leaving something out is a decision that shows.
pub struct Declaration<R> {
    /// The kind's routes in the networking API.
    pub operations: Option<fn() -> Vec<Operation>>,
    /// Set if watches and dry runs report the kind's changes.
    pub watch: Option<Watchable>,
    pub quotas: &'static [QuotaOption],
    pub extensions: &'static [Extension],
    pub rendering: Rendering<R>,
}

/// The part of a [`Declaration`] that the API's features read, which is the same for every type.
pub struct Api {
    pub operations: Option<fn() -> Vec<Operation>>,
    pub watch: Option<Watchable>,
    pub extensions: &'static [Extension],
}

/// The routes of all kinds.
pub fn operations() -> impl Iterator<Item = Operation> {
    super::APIS.iter().filter_map(|api| api.operations).flat_map(|operations| operations())
}

/// The extensions of all kinds.
pub fn extensions() -> impl Iterator<Item = &'static Extension> {
    super::APIS.iter().flat_map(|api| api.extensions)
}

pub fn watchable(kind: Kind) -> Option<&'static Watchable> {
    super::APIS[kind.position()].watch.as_ref()
}

/// Takes `module::Record` for each kind.
macro_rules! kinds {
    ($($module:ident::$record:ident,)*) => {
        $(
            pub mod $module;
            pub use $module::$record;
        )*

        enum Position {
            $($record,)*
        }

        const APIS: &[declaration::Api] = &[$(declaration::Api {
            operations: $module::DECLARATION.operations,
            watch: $module::DECLARATION.watch,
            extensions: $module::DECLARATION.extensions,
        }),*];

        impl $crate::config::Registry for $crate::types::AllKinds {
            const QUOTAS: &[&[$crate::config::QuotaOption]] = &[$($module::DECLARATION.quotas),*];
        }

        impl $crate::model::Registry for $crate::types::AllKinds {
            const KINDS: &[&dyn $crate::model::AnyKind] = &[$($crate::model::erase::<$record>()),*];
        }

        impl $crate::ovn::Registry for $crate::types::AllKinds {
            const RENDERINGS: &[&dyn $crate::ovn::AnyRendering] =
                &[$(&$module::DECLARATION.rendering),*];
        }

        $(
            impl $record {
                pub const KIND: $crate::model::Kind = $crate::model::Kind::at(Position::$record as u8);
            }

            impl $crate::model::Registered for $record {
                const KIND: $crate::model::Kind = $record::KIND;
                const TITLE: &str = stringify!($record);

                fn blank(id: $crate::types::Id<Self>, standard: $crate::model::Standard) -> Self {
                    Self { id, standard, ..Self::default() }
                }

                fn id(&self) -> $crate::types::Id<Self> {
                    self.id
                }

                fn standard(&self) -> &$crate::model::Standard {
                    &self.standard
                }

                fn standard_mut(&mut self) -> &mut $crate::model::Standard {
                    &mut self.standard
                }
            }
        )*
    };
}

pub(super) use kinds;
