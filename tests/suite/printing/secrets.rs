//! A roster is the same whatever the secrets are.

use super::*;

const GAME: &str = r#"
    sides blue, red
    enum Order { hold, ambush }
    rule bold(unit: Scouts) -> Bool { unit.order is ambush }
    rule left(unit: Horde) -> Int { unit.stands }
    unit Scouts {
      secret var order: Order = hold
      var hiding: Bool = order is ambush
      var posture: Int = if hiding { 7 } else { 3 }
      var stands: Int = 4
      strength stands * 10 men
      footprint 4in by 1in
    }
    unit Horde {
      secret var size: Int = 2
      var stands: Int = size
      men: Men = stands * 30 men
      strength left(self) * 30 men
      footprint stands * 1in by 1in
      status "{stands} strong"
    }
    unit Reserve { var alert: Bool = false }"#;

fn roster(format: &str, order: &str, size: u32) -> String {
    let house = format!(
        r#"map table 48in by 24in {{}}
        side red {{
          picket = Scouts "Picket" (order: {order}) at (10in, 10in)
          Scouts "Patrol" (hiding: true, posture: 5) at (20in, 10in)
          Horde "Host" (size: {size}) at (30in, 10in)
          Reserve "Near" (alert: picket.order is ambush) at (5in, 5in)
          Reserve "Far" (bold(picket)) at (40in, 5in)
        }}"#
    );
    printed(&format!("roster house --format {format}"), GAME, &house)
}

#[test]
fn no_format_gives_away_a_secret_or_a_copy_of_one() {
    for format in ["md", "html", "csv"] {
        let open = roster(format, "hold", 2);
        assert_eq!(open, roster(format, "ambush", 9), "as {format}");
        assert_has(&open, &["Picket", "Host", "40"]);
    }
}

#[test]
fn what_rests_on_no_secret_is_kept() {
    let total = "| **In all** | 2 units, 8 stands; not counting 1 horde and 2 reserves | 80 |";
    assert_has(&roster("md", "ambush", 9), &[total, "| Picket |  | 40 | ☐☐☐☐ 4 stands |"]);
}
