// One question, put to several games.

import type { Workbench } from "../workbench";
import {
  attempt,
  box,
  button,
  codeInput,
  debounced,
  download,
  fill,
  labelled,
  listing,
  make,
  tickBox,
} from "../dom";
import { askOnce, freshSeed } from "../engine";
import { pairIn } from "../pairs";
import type { Form } from "../protocol";
import { paper } from "./paper";
import { Query } from "./query";
import { Task } from "./task";
import { type View, optionsOf } from "./view";

const TYPING_PAUSE_MS = 400;

export function compareView(workbench: Workbench): View {
  const varied = codeInput("such as range=50yd..400yd step 50yd");
  varied.oninput = () => {
    workbench.choose({ varied: varied.value });
  };
  const query = new Query((comparison) => {
    // Values for a name that the question no longer has would only be an error.
    const name = workbench.work.varied.split("=")[0]?.trim() ?? "";
    const uses = (text: string): boolean => text.split(/\W+(?:\w+\s*:\W*)?/).includes(name);
    const isTyped = document.activeElement === query.expression;
    const isDropped = !isTyped && uses(workbench.work.comparison) && !uses(comparison);
    workbench.choose(isDropped ? { comparison, varied: "" } : { comparison });
  });
  const [games, task, seed] = [box("ticks"), new Task(), freshSeed()];
  const onTick = (): void => {
    const ticked = games.querySelectorAll<HTMLInputElement>(":checked");
    workbench.choose({ compared: [...ticked].map((input) => input.value) });
  };

  const compareSoon = debounced(TYPING_PAUSE_MS, () => {
    const { work } = workbench;
    const rules = work.compared.filter((name) => workbench.entries.some((it) => it.name === name));
    task.runFor([rules, work.comparison, work.varied, work.rules, work.sheets], async (engine) => {
      const pair = work.varied.trim() ? pairIn(work.varied, "range=100yd,200yd") : null;
      const request = { rules, expression: work.comparison, varied: pair, seed };
      const { html, csv, warnings } = await engine.ask("compare", request, work);
      const figures = button("Download the figures", () => {
        download("comparison.csv", csv);
      });
      fill(
        task.result,
        listing(warnings, "warning"),
        ...paper("The comparison", "comparison", html, figures),
      );
    });
  });

  let questions: Form[] | null = null;
  const refresh = (): void => {
    const { work, subject, entries } = workbench;
    if (entries.length === 0) return;
    if (questions === null) {
      questions = [];
      attempt(async () => {
        const { forms } = await askOnce("describe", { file: "bundled/situations.rules" });
        questions = forms?.filter((form) => form.group === "question") ?? [];
        refresh();
      });
    }
    const own = subject?.forms?.filter((form) => !questions?.some((it) => it.name === form.name));
    query.show(work.comparison, [...questions, ...(own ?? [])]);
    if (varied.value !== work.varied) varied.value = work.varied;
    const options = optionsOf(entries, "ruleset", "variant");
    if (games.dataset.offered !== (games.dataset.offered = JSON.stringify(options))) {
      const each = options.map(([value, text]) =>
        tickBox(
          text,
          make("input", {
            type: "checkbox",
            value,
            checked: work.compared.includes(value),
            onchange: onTick,
          }),
        ),
      );
      fill(games, ...each);
    }
    count.textContent = `Games: ${options
      .filter(([name]) => work.compared.includes(name))
      .map(([name]) => name)
      .join(", ")}`;
    compareSoon();
  };
  const count = make("summary");
  const element = box(
    "view",
    make("details", { className: "games" }, count, games),
    query.element,
    labelled("Try each of these values", varied, "whole"),
    task.element,
  );
  return { element, refresh };
}
