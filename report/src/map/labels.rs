//! Finding room on a drawing for names.

use unicode_width::UnicodeWidthStr;

use super::shapes::{Bounds, Spot, spot};

/// The size of a name's letters in the style sheet.
const HEIGHT: f64 = 12.0;

/// No font is at hand to measure, so this errs on the wide side.
const LETTER_WIDTH: f64 = 0.56 * HEIGHT;

/// The slant of ordinary writing.
pub const LEVEL: Spot = spot(1.0, 0.0);

/// A map's page, and the parts of it that a new label must keep off.
pub struct LabelSpace {
    page: Bounds,
    taken: Vec<Bounds>,
}

impl LabelSpace {
    pub fn new(size: Spot) -> Self {
        Self { page: Bounds { low: Spot::default(), high: size }, taken: Vec::new() }
    }

    pub fn take(&mut self, area: Bounds) {
        self.taken.push(area);
    }

    /// The middle of a free place for `text` beside `body`, as nearly towards `away` as may be.
    pub fn beside(&mut self, text: &str, body: &[Spot], away: Spot) -> Option<Spot> {
        const GAP: f64 = 3.0;
        let size = size(text);
        let middle = Bounds::around(body.iter().copied())?.middle();
        let mut ways = [away, spot(0.0, 1.0), spot(0.0, -1.0), spot(1.0, 0.0), spot(-1.0, 0.0)];
        ways.sort_by(|a, b| b.dot(away).total_cmp(&a.dot(away)));
        let places = ways.map(|way| {
            let body = body.iter().map(|&corner| (corner - middle).dot(way)).fold(0.0, f64::max);
            let half = (way.x.abs() * size.x + way.y.abs() * size.y) / 2.0;
            middle + way * (body + GAP + half)
        });
        self.among(text, places.map(|at| (at, LEVEL))).map(|(at, _)| at)
    }

    /// The first of `places` at which there is room for `text`. Each is a middle and a slant.
    pub fn among(
        &mut self,
        text: &str,
        places: impl IntoIterator<Item = (Spot, Spot)>,
    ) -> Option<(Spot, Spot)> {
        let size = Some(size(text)).filter(|size| size.x < self.page.size().x / 2.0)?;
        let area = |(at, slant): (Spot, Spot)| {
            let slope = spot(slant.x.abs(), slant.y.abs());
            let size = spot(size.dot(slope), size.dot(spot(slope.y, slope.x)));
            (Bounds::centred(at, size).within(self.page), slant)
        };
        let is_free = |(area, _): &(Bounds, _)| !self.taken.iter().any(|it| it.overlaps(*area));
        let (free, slant) = places.into_iter().map(area).find(is_free)?;
        self.take(free);
        Some((free.middle(), slant))
    }
}

fn size(text: &str) -> Spot {
    spot(text.width() as f64 * LETTER_WIDTH + 4.0, HEIGHT + 1.0)
}
