//! A roster is the same whatever the secrets are.

use super::*;

const GAME: &str = r#"
    sides blue, red
    enum Order { hold, ambush }
    unit Scouts {
      secret var order: Order = hold
      secret var size: Int = 2
      var stands: Int = 4
      strength stands * 10 men
      footprint 4in by 1in
    }"#;

fn roster(format: &str, order: &str, size: u32) -> String {
    let house = format!(
        r#"map table 48in by 24in {{}}
        side red {{
          picket = Scouts "Picket" (order: {order}, size: {size}) at (10in, 10in)
          Scouts "Patrol" (order: picket.order) at (20in, 10in)
        }}"#
    );
    printed(&format!("roster house --format {format}"), GAME, &house)
}

#[test]
fn no_format_gives_away_a_secret() {
    for format in ["md", "html", "csv"] {
        let open = roster(format, "hold", 2);
        assert_eq!(open, roster(format, "ambush", 9), "as {format}");
        assert_has(&open, &["Picket", "Patrol", "40"]);
    }
}
