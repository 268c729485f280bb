//! Reaching the members of any declaration, and those inside them.

use super::{Body, Member, MemberBody};

/// The same match serves for a shared and for a mutable reference.
macro_rules! members_of {
    ($body:expr) => {
        match $body {
            Body::Enum(members)
            | Body::Record(members)
            | Body::Measure(members)
            | Body::Unit(members)
            | Body::Sequence(members)
            | Body::Muster(members)
            | Body::Modifiers { lines: members, .. }
            | Body::Decision { lines: members, .. }
            | Body::Map { features: members, .. }
            | Body::Forces { forces: members, .. } => Some(members),
            _ => None,
        }
    };
}

impl Body {
    pub fn members(&self) -> Option<&Vec<Member>> {
        members_of!(self)
    }

    pub fn members_mut(&mut self) -> Option<&mut Vec<Member>> {
        members_of!(self)
    }
}

impl Member {
    /// The lines of a `first of`, the phases of a group, or a unit's subordinates.
    pub fn inner(&self) -> &[Member] {
        match &self.body {
            MemberBody::FirstOf(inner) | MemberBody::Group(_, inner) => inner,
            MemberBody::Force(force) => force.subordinates.as_deref().unwrap_or_default(),
            _ => &[],
        }
    }

    pub fn inner_mut(&mut self) -> Option<&mut Vec<Member>> {
        match &mut self.body {
            MemberBody::FirstOf(inner) | MemberBody::Group(_, inner) => Some(inner),
            MemberBody::Force(force) => force.subordinates.as_mut(),
            _ => None,
        }
    }

    /// Whether its name is only its title, which others may share.
    pub fn is_named_by_title(&self) -> bool {
        match &self.body {
            MemberBody::Force(force) => force.known_as.is_none(),
            MemberBody::Feature(feature) => feature.known_as.is_none(),
            _ => false,
        }
    }
}

/// Each member and then those inside it, in the order of the page.
pub fn all_members(members: &[Member]) -> impl Iterator<Item = &Member> {
    let mut pending: Vec<&Member> = members.iter().rev().collect();
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(next.inner().iter().rev());
        Some(next)
    })
}
