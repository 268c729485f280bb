// One question, put to several games.

import type { Workbench } from "../workbench";
import {
  type Child,
  attempt,
  box,
  button,
  debounced,
  download,
  fill,
  fromEngine,
  labelled,
  listing,
  make,
  picker,
  refill,
  tickBox,
} from "../dom";
import { askOnce } from "../engine";
import { firstCall, firstValue, readQuestion, writeQuestion } from "../forms/calls";
import { Query } from "../forms/query";
import { valuesAround, valuesForm } from "../forms/values";
import { plotFigure } from "../pictures/plot";
import type { Comparison, Forms, Input } from "../protocol";
import { ODDS_SEED } from "../work";
import { Task } from "./task";
import { type View, optionsOf } from "./view";

const TYPING_PAUSE_MS = 400;

const choicesOf = ({ control }: Input): string[] =>
  control.kind === "choice" ? control.options : [];

export function compareView(workbench: Workbench): View {
  const [games, count, varying, task] = [box("ticks"), make("summary"), box("fields"), new Task()];
  /** The questions that every game can be asked, and then those of the open rules. */
  let [questions, forms]: (Forms | null)[] = [null, null];

  /** The values are kept while a question has no use for them, in case the next one has. */
  const varied = (): { name: string; values: string; isUsed: boolean } => {
    const [, name = "", values = ""] = /^\s*([^=]*?)\s*=\s*(.*)$/.exec(workbench.work.varied) ?? [];
    const isAnInput = forms?.rules.some((form) => form.inputs.some((it) => it.name === name));
    const isNamed = workbench.work.comparison.split(/\W+(?:\w+\s*:\W*)?/).includes(name);
    return { name, values, isUsed: name !== "" && (isNamed || !isAnInput) };
  };
  const query = new Query(
    (comparison) => {
      workbench.choose({ comparison });
    },
    (form, all) => {
      const { name } = varied();
      const call = readQuestion(firstCall(form, all), all);
      if (form.inputs.some((it) => it.name === name)) call?.values.set(name, name);
      if (call) workbench.choose({ comparison: writeQuestion(call, all) });
    },
    ["question", "dice", "chart", "other"],
  );

  const vary = (name: string): void => {
    const call = forms && readQuestion(workbench.work.comparison, forms);
    if (!call || !forms) {
      workbench.choose({ varied: "" });
      return;
    }
    const old = varied();
    let values = old.values;
    for (const input of call.callee.inputs) {
      const given = call.values.get(input.name);
      const now = given && given !== input.name ? given : (input.usual ?? firstValue(input, forms));
      if (input.name === name && name !== old.name) values = valuesAround(now, choicesOf(input));
      if (input.name === name || given === input.name)
        call.values.set(input.name, input.name === name ? name : now);
    }
    workbench.choose({
      comparison: writeQuestion(call, forms),
      varied: name && `${name}=${values}`,
    });
  };

  const showVarying = (): void => {
    const { name, values, isUsed } = varied();
    const inputs = (forms && readQuestion(workbench.work.comparison, forms))?.callee.inputs ?? [];
    const variable = inputs.filter(({ control }) =>
      ["whole", "measure", "choice"].includes(control.kind),
    );
    const options = new Map([["", "Nothing"], ...(isUsed ? [[name, name] as const] : [])]);
    for (const input of variable) options.set(input.name, input.title);
    const key = JSON.stringify([
      [...options],
      isUsed && name,
      varying.contains(document.activeElement) || values,
    ]);
    if (varying.dataset.shown === key) return;
    varying.dataset.shown = key;
    const onChange = (values: string): void => {
      workbench.choose({ varied: `${name}=${values}` });
    };
    refill(
      varying,
      labelled("Vary", picker([...options], isUsed ? name : "", vary)),
      ...(isUsed ? valuesForm(values, onChange) : []),
    );
  };

  /** A game keeps its colour, whichever others are ticked. */
  const allGames = (): [string, string][] => {
    const { bundled, own } = workbench.catalogue;
    return [
      ...optionsOf(bundled, "ruleset"),
      ...optionsOf(bundled, "variant"),
      ...optionsOf(own, "ruleset", "variant"),
    ];
  };
  const compareSoon = debounced(TYPING_PAUSE_MS, () => {
    const [{ work }, { name, values, isUsed }] = [workbench, varied()];
    const names = allGames().map(([name]) => name);
    const rules = work.compared.filter((name) => names.includes(name));
    const pair: [string, string] | null = isUsed ? [name, values] : null;
    const request = { rules, expression: work.comparison, varied: pair, seed: ODDS_SEED };
    task.runFor([request, workbench.files], async (engine) => {
      const title = query.inWords();
      const looks = rules.map((name) => names.indexOf(name));
      fill(task.result, ...shown(await engine.ask("compare", request, work), title, looks));
    });
  });

  let hasAsked = false;
  const refresh = (): void => {
    const { work, subject } = workbench;
    if (!hasAsked) {
      hasAsked = true;
      attempt(async () => {
        questions = (await askOnce("describe", { file: "bundled/situations.rules" })).forms;
        refresh();
      });
    }
    if (!questions) return;
    const shared = questions.rules.filter((form) => form.group === "question");
    const own = subject?.forms?.rules.filter((form) => !shared.some((it) => it.name === form.name));
    forms = { ...(subject?.forms ?? questions), rules: [...shared, ...(own ?? [])] };
    query.show(work.comparison, forms);
    showVarying();
    const options = allGames();
    if (games.dataset.offered !== (games.dataset.offered = JSON.stringify(options))) {
      const onchange = (): void => {
        const ticked = games.querySelectorAll<HTMLInputElement>(":checked");
        workbench.choose({ compared: [...ticked].map((input) => input.value) });
      };
      const tick = (value: string): HTMLInputElement =>
        make("input", {
          type: "checkbox",
          value,
          checked: work.compared.includes(value),
          onchange,
        });
      fill(games, ...options.map(([value, text]) => tickBox(text, tick(value))));
    }
    count.textContent = `Games to compare: ${String(options.filter(([name]) => work.compared.includes(name)).length)} ticked`;
    compareSoon();
  };
  const element = box(
    "view page",
    make("details", { className: "games" }, count, games),
    query.element,
    varying,
    task.element,
  );
  return { element, refresh };
}

function shown(
  { parts, html, csv, warnings }: Comparison,
  title: string,
  looks: number[],
): Child[] {
  const keep = (text: string, name: string, content: string): HTMLElement =>
    button(text, () => {
      download(name, content);
    });
  return [
    listing(warnings, "warning"),
    ...parts.tables.flatMap(([plots, table]) => [
      ...plots.map((plot) => plotFigure(plot, title, parts.notes, looks)),
      fromEngine(make("div", { className: "report wide", tabIndex: 0 }), table),
    ]),
    ...parts.notes.map((note) => make("p", { className: "hint" }, note)),
    make(
      "details",
      {},
      make("summary", {}, "All that the figures rest on"),
      fromEngine(box("report"), parts.basis),
    ),
    box(
      "row",
      keep("Download the page", "comparison.html", html),
      keep("Download the figures", "comparison.csv", csv),
    ),
  ];
}
