//! What operations keep from one use to the next.

use crate::chart::PricedMaps;
use crate::hex::LastSearch;
use crate::memo::Memo;
use crate::nearby::Index;
use crate::plane::LastMap;

/// Results and indexes that only save time, and that may be dropped at any moment. They know objects by
/// their handles, so they belong with one heap, and must go when its garbage is collected.
#[derive(Debug, Default)]
pub struct Caches {
    pub(crate) memo: Memo,
    pub(crate) nearby: Index,
    pub(crate) map: LastMap,
    pub(crate) search: LastSearch,
    pub(crate) steps: PricedMaps,
}
