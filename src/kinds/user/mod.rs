//! The users of the built-in identity service.

pub mod accounts;
mod record;

use crate::kinds::Declaration;
use crate::ovn::Rendering;
pub use record::User;

pub const DECLARATION: Declaration<User> = Declaration {
    operations: None,
    watch: None,
    quotas: &[],
    extensions: &[],
    rendering: Rendering::NONE,
};
