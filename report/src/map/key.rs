//! Units in words.

use enfilade_geometry::plane::Footprint;
use enfilade_play::history::Audience;
use enfilade_play::situation::Situation;
use enfilade_runtime::battle::{Outline, Piece, Presence, SecretValue};

use super::shapes;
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
pub fn badge(situation: &Situation, place: usize) -> String {
    let piece = &situation.scene.pieces[place];
    let standing = piece.footprint.filter(|_| piece.presence == Presence::InPlay);
    let mark = situation.marks.of(place).unwrap_or_default();
    mark.chars().chain(standing.and_then(arrow)).collect()
}

/// Its status, and the secrets that `audience` may see.
pub fn condition(piece: &Piece, audience: Audience) -> String {
    match piece.presence {
        Presence::Expected(turn) => format!("due on turn {turn}"),
        Presence::InReserve => "in reserve, off the table".to_owned(),
        Presence::Exited => "has left by an exit".to_owned(),
        Presence::Removed => "out of play".to_owned(),
        Presence::Unseen => String::new(),
        Presence::InPlay => {
            let secrets = audience.secrets(piece);
            let secrets =
                secrets.map(|(field, value)| format!("{}: {value}", field.to_lowercase()));
            let hidden = piece.is_hidden.then(|| "hidden".to_owned());
            let parts =
                hidden.into_iter().chain([audience.status(piece).to_owned()]).chain(secrets);
            parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ")
        }
    }
}

/// "Hand (Blue): rally, charge", or "Deck: 12 unseen". `None` if nothing of it can be seen.
pub fn secret_line(secret: &SecretValue, outline: &Outline) -> Option<String> {
    let unseen = |size| if size == 0 { "none".to_owned() } else { format!("{size} unseen") };
    let value = secret.value.clone().or(secret.size.map(unseen))?;
    let keeper = secret.side.map(|side| format!(" ({})", outline.sides[side].title));
    Some(format!("{}{}: {value}", secret.title, keeper.unwrap_or_default()))
}

/// "A↑ 21st Ohio, 500 men: in line".
pub fn summary(
    situation: &Situation,
    outline: &Outline,
    place: usize,
    audience: Audience,
) -> Option<String> {
    let piece = situation.scene.pieces.get(place)?;
    let mut line = format!("{} {}", badge(situation, place), piece.name).trim_start().to_owned();
    line.extend(piece.hex.map(|(hex, _)| format!(" in {hex}")));
    if let Some(strength) = piece.strength {
        line += &format!(", {}", amount(strength, &outline.strength_unit));
    }
    let condition = condition(piece, audience);
    Some(if condition.is_empty() { line } else { format!("{line}: {condition}") })
}
