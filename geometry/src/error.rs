//! What geometry refuses.

/// Why a question of geometry has no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The question makes no sense, as when it names a hex that is off the map.
    Invalid { code: &'static str, message: String, help: Option<String> },
    /// `what` went past the limit of `limit` `things`.
    TooLarge { what: &'static str, limit: usize, things: &'static str },
}

impl Error {
    #[cold]
    pub(crate) fn invalid(code: &'static str, message: String, help: Option<String>) -> Box<Self> {
        Box::new(Self::Invalid { code, message, help })
    }

    #[cold]
    pub(crate) fn too_large(what: &'static str, limit: usize, things: &'static str) -> Box<Self> {
        Box::new(Self::TooLarge { what, limit, things })
    }
}

/// An answer or an [`Error`], which is boxed so that the answer comes back in registers.
pub type Result<T> = std::result::Result<T, Box<Error>>;
