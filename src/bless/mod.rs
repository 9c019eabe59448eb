//! Fills in missing answers from the solutions.

mod store;

pub use store::store_answers;

use crate::error::Error;
use crate::language::Unbuilt;

/// Why a checker or a validator that is needed cannot be had.
pub fn helper_error(unbuilt: Unbuilt) -> Error {
    match unbuilt {
        Unbuilt::Error(error) => error,
        Unbuilt::Rejected(reason) | Unbuilt::Unavailable(reason) => {
            Error::new(format!("the problem's checker or validator cannot be built: {reason}"))
        }
    }
}
