//! What can go wrong in an operation. The caller knows where it happened.

use enfilade_geometry as geometry;

/// The result of an operation on values, or the [`RuntimeError`] that stopped it.
pub type Fallible<T> = Result<T, Box<RuntimeError>>;

/// An error in an operation on values, which does not know where in the rules it happened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuntimeError {
    pub code: &'static str,
    pub message: String,
    pub help: Option<String>,
}

impl RuntimeError {
    #[cold]
    pub fn new(code: &'static str, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { code, message: message.into(), help: None })
    }

    pub fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }

    #[cold]
    pub fn overflow() -> Box<Self> {
        Self::new("overflow", "This overflows: the result is too large for a whole number")
            .help(format!("An Int goes up to {}. A Number can be far larger.", i64::MAX))
    }

    #[cold]
    pub fn division_by_zero() -> Box<Self> {
        Self::new("division-by-zero", "This divides by zero")
    }

    /// `what` went past the limit of `limit` `things`.
    #[cold]
    pub fn too_large(what: &str, limit: usize, things: &str) -> Box<Self> {
        Self::new("too-large", format!("{what} is too large: the limit is {limit} {things}"))
    }

    /// Whether a value simply grew too large, as one in an open-ended loop must in the end.
    pub fn is_growth(&self) -> bool {
        matches!(self.code, "overflow" | "too-large")
    }
}

impl From<Box<geometry::Error>> for Box<RuntimeError> {
    #[cold]
    fn from(error: Box<geometry::Error>) -> Self {
        match *error {
            geometry::Error::Invalid { code, message, help } => {
                Box::new(RuntimeError { code, message, help })
            }
            geometry::Error::TooLarge { what, limit, things } => {
                RuntimeError::too_large(what, limit, things)
            }
        }
    }
}
