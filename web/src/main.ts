// Puts the page together.

import { Workbench } from "./workbench";
import { BattleView } from "./battle/view";
import { ChartsView } from "./charts/view";
import { attempt, button, fill, fromEngine, make } from "./dom";
import { rulesPane } from "./editor/pane";
import { Inbox } from "./files";
import { headerControls, visitorsBanner, welcome } from "./header";
import { ImportView } from "./import/view";
import { MapEditor } from "./mapping/view";
import { PlaytestView } from "./playtest/view";
import { hasUnsaved } from "./storage";
import { compareView } from "./views/compare";
import { oddsView } from "./views/odds";
import { printView } from "./views/print";
import type { View } from "./views/view";
import { TABS, type Tab } from "./work";

/** Below this, the rules take a tab of their own. The style sheet has the same figure. */
const narrow = matchMedia("(max-width: 900px)");

function tabBar(workbench: Workbench, shown: () => Tab): HTMLElement {
  const tabs = Object.entries(TABS).map(([tab, title]) => {
    const onclick = (): void => {
      workbench.choose({ tab: tab as Tab });
    };
    return make("button", { id: `tab-${tab}`, role: "tab", onclick }, title);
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

/** Shows or hides the text beside each tab. Most of them need the room more. */
function textToggle(workbench: Workbench, shown: () => Tab): HTMLElement {
  const withText = new Set<Tab>(["odds", "charts"]);
  const toggle = button(
    "Text",
    () => {
      if (!withText.delete(shown())) withText.add(shown());
      workbench.announce();
    },
    "text-toggle",
  );
  toggle.title = "Show the text of the rules beside this";
  workbench.listen(() => {
    toggle.ariaPressed = String(withText.has(shown()));
    document.body.classList.toggle("with-text", withText.has(shown()));
  });
  return toggle;
}

async function start(): Promise<void> {
  if (/Mac|iP/.test(navigator.userAgent)) document.body.classList.add("mac");
  const workbench = await Workbench.open(location.hash);
  const browse = (accept: string) => (): void => {
    inbox.browse(accept);
  };
  const importing = new ImportView(workbench, browse(".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods"));
  const map = new MapEditor(workbench, browse("image/*"));
  const battle = new BattleView(workbench, browse(""));
  const inbox: Inbox = new Inbox(workbench, {
    sheet: importing.take.bind(importing),
    picture: map.trace.bind(map),
    battle: battle.take.bind(battle),
  });
  const views: Record<Exclude<Tab, "rules">, View> = {
    odds: oddsView(workbench),
    charts: new ChartsView(workbench),
    compare: compareView(workbench),
    import: importing,
    map,
    battle,
    simulate: new PlaytestView(workbench),
    print: printView(workbench),
  };

  let beside: keyof typeof views = "odds";
  const shown = (): Tab => (narrow.matches ? workbench.work.tab : beside);
  const patterns = make("div");
  workbench.listen(() => {
    if (workbench.work.tab !== "rules") beside = workbench.work.tab;
    document.body.dataset.tab = shown();
    for (const [tab, view] of Object.entries(views)) view.element.hidden = tab !== beside;
    panel.setAttribute("aria-labelledby", `tab-${beside}`);
    // Nothing can be asked until it is known what the files are.
    panel.inert = workbench.entries.length === 0;
    if (panel.inert) return;
    if (!patterns.hasChildNodes()) fromEngine(patterns, workbench.catalogue.patterns);
    views[beside].refresh();
  });
  const panel = make(
    "section",
    { className: "pane panel", role: "tabpanel" },
    ...Object.values(views).map((it) => it.element),
  );
  const controls = headerControls(workbench, browse(""));
  controls.prepend(textToggle(workbench, shown));
  document.querySelector("header")?.append(tabBar(workbench, shown), controls);
  const main = document.querySelector("main");
  main?.before(visitorsBanner(workbench), welcome(workbench), patterns);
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
