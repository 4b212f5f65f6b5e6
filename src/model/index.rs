//! Secondary indexes: the ways in which a kind's records are looked up, besides by id.

use super::{Kind, Record, Reference};
use crate::types::Scalar;

/// Collects the values under which one record is found.
pub type Values<'a, 'v> = &'v mut dyn FnMut(Scalar<'a>);

/// One way to look records up, such as `Port::BY_NETWORK`. Many records may share a value, and a
/// record may have any number of values.
pub struct Index<R> {
    /// Distinguishes this index's entries from the entries of the kind's other indexes.
    pub(super) number: u8,
    pub(super) values: for<'a> fn(&'a R, Values<'a, '_>),
    pub(super) is_counted: bool,
    /// The reference that the index holds, if its values are the ids of other records.
    pub(super) reference: Option<Reference<R>>,
}

/// A kind's indexes. [`indexes!`] implements this trait.
pub trait Indexed: Sized + 'static {
    const INDEXES: &[Index<Self>];
}

/// Declares the indexes of a kind. Each becomes a constant of the record's type. An index whose
/// values are the ids of other records is also a [`Reference`] to them.
///
/// ```text
/// indexes!(Subnet {
///     BY_NAME: |subnet| [&subnet.name];
///     BY_POOL: |subnet| subnet.pool => refers_to(Reference::to::<SubnetPool>(OnDelete::Refuse));
/// });
/// ```
macro_rules! indexes {
    ($record:ident { $(
        $(#[$doc:meta])*
        $name:ident: |$it:ident| $values:expr $(=> $option:ident($($argument:expr)?))?;
    )* }) => {
        const _: () = {
            #[allow(non_camel_case_types, dead_code)]
            enum Number { $($name,)* }

            impl $record {$(
                $(#[$doc])*
                pub const $name: $crate::model::Index<Self> = $crate::model::Index::new(
                    Number::$name as u8,
                    |$it: &Self, add| {
                        IntoIterator::into_iter($values).for_each(|it| add(it.into()))
                    },
                )$(.$option($($argument)?))?;
            )*}

            impl $crate::model::Indexed for $record {
                const INDEXES: &[$crate::model::Index<Self>] = &[$(Self::$name),*];
            }
        };
    };
}

pub(crate) use indexes;

impl<R: Record> Index<R> {
    /// The index by the project that owns a record. Every kind has it.
    pub const PROJECT: Self =
        Self::new(u8::MAX, |record, add| add((&record.standard().project).into())).counted();

    /// The index in which a record whose rows OVN refuses has the value `true`. Every kind has it.
    pub(super) const REFUSED: Self = Self::new(u8::MAX - 1, |record, add| {
        record.standard().refusal.iter().for_each(|_| add(true.into()));
    });

    pub const fn new(number: u8, values: for<'a> fn(&'a R, Values<'a, '_>)) -> Self {
        Self { number, values, is_counted: false, reference: None }
    }

    /// Keeps a count for each value, so that counting takes one look-up.
    pub const fn counted(self) -> Self {
        Self { is_counted: true, ..self }
    }

    pub const fn refers_to(self, reference: Reference<R>) -> Self {
        Self { reference: Some(reference), ..self }
    }

    /// Whether `record` is found under `value`.
    pub fn finds(self, record: &R, value: &Scalar<'_>) -> bool {
        let mut is_found = false;
        (self.values)(record, &mut |own| is_found |= own == *value);
        is_found
    }

    /// A value that distinguishes this index from every other index, of any kind.
    pub fn identity(self) -> (Kind, u8) {
        (R::KIND, self.number)
    }
}

// Deriving `Copy` and `Clone` would require them of `R` too.

impl<R> Copy for Index<R> {}

impl<R> Clone for Index<R> {
    fn clone(&self) -> Self {
        *self
    }
}
