// Puts the page together.

import { Workbench } from "./workbench";
import { attempt, fill, make } from "./dom";
import { rulesPane } from "./editor/pane";
import { Inbox } from "./files";
import { headerControls, visitorsBanner } from "./header";
import { hasUnsaved } from "./storage";
import { BattleView } from "./views/battle";
import { compareView } from "./views/compare";
import { importView } from "./views/import";
import { oddsView } from "./views/odds";
import { printView } from "./views/print";
import { simulateView } from "./views/simulate";
import type { View } from "./views/view";
import { TABS, type Tab } from "./work";

/** Below this, the rules take a tab of their own. The style sheet has the same figure. */
const narrow = matchMedia("(max-width: 900px)");

function tabBar(workbench: Workbench, shown: () => Tab): HTMLElement {
  const tabs = TABS.map((tab) => {
    const onclick = (): void => {
      workbench.choose({ tab });
    };
    return make(
      "button",
      { id: `tab-${tab}`, role: "tab", onclick },
      tab.charAt(0).toUpperCase() + tab.slice(1),
    );
  });
  const bar = make("div", { className: "tabs", role: "tablist", ariaLabel: "Views" }, ...tabs);
  bar.onkeydown = ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    const visible = tabs.filter((tab) => tab.offsetParent !== null);
    const next = visible.at(
      (visible.findIndex((it) => it === document.activeElement) + (step ?? 0)) % visible.length,
    );
    if (!step || !next) return;
    next.focus();
    next.click();
  };
  workbench.listen(() => {
    for (const tab of tabs) {
      const isShown = tab.id === `tab-${shown()}`;
      Object.assign(tab, { ariaSelected: String(isShown), tabIndex: isShown ? 0 : -1 });
    }
  });
  return bar;
}

async function start(): Promise<void> {
  const workbench = await Workbench.open(location.hash);
  const importing = importView(workbench, () => {
    inbox.browse(".csv,.tsv,.xlsx,.xls,.ods");
  });
  const battle = new BattleView(workbench, () => {
    inbox.browse(".battle");
  });
  const inbox: Inbox = new Inbox(workbench, {
    sheet: importing.take.bind(importing),
    battle: battle.take.bind(battle),
  });
  const views: Record<Exclude<Tab, "rules">, View> = {
    odds: oddsView(workbench),
    compare: compareView(workbench),
    print: printView(workbench),
    import: importing,
    battle,
    simulate: simulateView(workbench),
  };

  let beside: keyof typeof views = "odds";
  const shown = (): Tab => (narrow.matches ? workbench.work.tab : beside);
  workbench.listen(() => {
    if (workbench.work.tab !== "rules") beside = workbench.work.tab;
    document.body.dataset.tab = shown();
    for (const [tab, view] of Object.entries(views)) view.element.hidden = tab !== beside;
    panel.setAttribute("aria-labelledby", `tab-${beside}`);
    views[beside].refresh();
  });
  const panel = make(
    "section",
    { className: "pane panel", role: "tabpanel" },
    ...Object.values(views).map((it) => it.element),
  );
  document.querySelector("header")?.append(tabBar(workbench, shown), headerControls(workbench));
  const main = document.querySelector("main");
  main?.before(visitorsBanner(workbench));
  if (main) fill(main, rulesPane(workbench, inbox), panel);

  narrow.onchange = () => {
    workbench.choose({});
  };
  addEventListener("hashchange", () => {
    location.reload();
  });
  addEventListener("beforeunload", (event) => {
    if (hasUnsaved()) event.preventDefault();
  });
  workbench.announce();
  await workbench.analyse();
}

attempt(start);
