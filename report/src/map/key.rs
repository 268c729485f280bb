//! Units in words.

use enfilade_runtime::battle::{Outline, Piece, Presence};
use enfilade_stdlib::plane::Footprint;

use super::{View, shapes};
use crate::battle::Audience;
use crate::layout::amount;

/// The nearest of the eight points of the compass, clockwise from north.
pub fn compass_point(footprint: Footprint) -> usize {
    (shapes::degrees(footprint) / 45.0).round() as usize % 8
}

/// A point, such as an officer, faces nowhere in particular.
pub fn arrow(footprint: Footprint) -> Option<char> {
    const ARROWS: [char; 8] = ['↑', '↗', '→', '↘', '↓', '↙', '←', '↖'];
    (footprint.width > 0 || footprint.depth > 0).then(|| ARROWS[compass_point(footprint)])
}

/// Its letter and its arrow.
pub fn badge(view: &View, place: usize) -> String {
    let piece = &view.scene.pieces[place];
    let standing = piece.footprint.filter(|_| piece.presence == Presence::InPlay);
    let mark = view.marks.of(place).unwrap_or_default();
    mark.chars().chain(standing.and_then(arrow)).collect()
}

/// Its status, and the secrets that `audience` may see.
pub fn condition(piece: &Piece, audience: Audience) -> String {
    match piece.presence {
        Presence::Expected(turn) => format!("due on turn {turn}"),
        Presence::Removed => "out of play".to_owned(),
        Presence::InPlay => {
            let secrets = audience.secrets(piece);
            let secrets =
                secrets.map(|(field, value)| format!("{}: {value}", field.to_lowercase()));
            let parts = [audience.status(piece).to_owned()].into_iter().chain(secrets);
            parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ")
        }
    }
}

/// "A↑ 21st Ohio, 500 men: in line".
pub fn summary(view: &View, outline: &Outline, place: usize, audience: Audience) -> Option<String> {
    let piece = view.scene.pieces.get(place)?;
    let mut line = format!("{} {}", badge(view, place), piece.name).trim_start().to_owned();
    line.extend(piece.hex.map(|(hex, _)| format!(" in {hex}")));
    if let Some(strength) = piece.strength {
        line += &format!(", {}", amount(strength, &outline.strength_unit));
    }
    let condition = condition(piece, audience);
    Some(if condition.is_empty() { line } else { format!("{line}: {condition}") })
}
