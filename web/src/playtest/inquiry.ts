// What a playtest is to find out, as a form and as a request.

import type { Workbench } from "../workbench";
import {
  type Child,
  type Option,
  box,
  button,
  field,
  labelled,
  make,
  offer,
  picker,
  tickBox,
} from "../dom";
import { valuesAround, valuesForm } from "../forms/values";
import type { Figure, Inquiry, PlayerKind, PlaytestRequest } from "../protocol";
import { playerPicker, skillPicker } from "../views/players";
import { chosenScenario, optionsOf } from "../views/view";
import { readChoices } from "../work";

const QUESTIONS = {
  verdict: "Is it fair?",
  vary: "What if a figure changes?",
  fair: "What would make it fair?",
  rank: "Which settings matter most?",
  games: "How does it go under each game?",
};

const USUAL = {
  question: "verdict" as keyof typeof QUESTIONS,
  figure: "",
  values: "",
  /** The figures to rank. With none, every setting is. */
  ranked: [] as string[],
  games: ["ccc", "jr3", "fire_and_fury", "glory"],
  runs: 100,
  player: "builtin" as PlayerKind,
  skill: 3,
};

/** The choices of the Playtest tab. */
export type Choices = typeof USUAL;

/** A search shares its battles among many values, and so has this many times as many. */
const SEARCH_RUNS = 4;

function isHistory({ entries, work }: Workbench): boolean {
  return entries.some((it) => it.name === work.scenario && it.kind === "history");
}

export function choicesOf(workbench: Workbench): Choices {
  const choices = readChoices(workbench.work.playtest, USUAL);
  const question = Object.hasOwn(QUESTIONS, choices.question) ? choices.question : USUAL.question;
  return { ...choices, question: isHistory(workbench) ? "games" : question };
}

export function askIfFair(workbench: Workbench): void {
  workbench.choose({ playtest: JSON.stringify({ ...choicesOf(workbench), question: "verdict" }) });
}

function hasHistory(workbench: Workbench): boolean {
  const { entries, work } = workbench;
  return isHistory(workbench) || entries.some((it) => it.name === `${work.scenario}_history`);
}

export const canBeAnswered = (workbench: Workbench): boolean =>
  choicesOf(workbench).question !== "games" || hasHistory(workbench);

/** The figure that is chosen and its values, or else the first that the scenario has. */
export function figureOf(
  { figure, values }: Choices,
  figures: Figure[],
): [Figure | undefined, string] {
  const chosen = figures.find((it) => it.name === figure);
  const [first] = figures;
  return chosen ? [chosen, values] : [first, first ? valuesAround(first.now, first.choices) : ""];
}

/** Its seed is as it was typed, and may be empty. */
export function requestOf(workbench: Workbench, figures: Figure[]): PlaytestRequest {
  const choices = choicesOf(workbench);
  const { question, runs, player, skill, ranked, games } = choices;
  const [figure, values] = figureOf(choices, figures);
  const tried = figures.filter((it) => ranked.includes(it.name));
  const inquiries: Record<typeof question, Inquiry> = {
    verdict: "verdict",
    vary: { vary: [figure?.name ?? "", values] },
    fair: { fair: [figure?.name ?? "", values] },
    rank: { rank: tried.map((it) => [it.name, alternatives(it)]) },
    games: { games: games.filter((name) => workbench.entries.some((it) => it.name === name)) },
  };
  const { scenario, seed } = workbench.work;
  const scenarios =
    question === "verdict"
      ? [...new Set([scenario, chosenScenario(workbench)])]
      : [question === "games" ? scenario : chosenScenario(workbench)];
  return {
    scenarios,
    inquiry: inquiries[question],
    runs: question === "fair" ? runs * SEARCH_RUNS : runs,
    seed,
    player,
    skill,
  };
}

/** About a quarter either way, or each of its other cases. */
function alternatives({ now, choices, name }: Figure): string {
  const [, amount, unit = ""] = /^(-?[\d.]+)(.*)$/.exec(now) ?? [];
  if (amount === undefined) return choices.filter((it) => it !== now).join(", ") || now;
  if (name.endsWith(".arrives")) return now;
  const size = Number(amount);
  const step = Number.isInteger(size) ? Math.max(1, Math.round(size / 4)) : size / 4;
  return [size - step, size + step]
    .map((it) => String(Number(it.toPrecision(6))) + unit)
    .join(", ");
}

function ticks(
  options: Option[],
  ticked: string[],
  onChange: (ticked: string[]) => void,
): HTMLElement {
  const element = box(
    "ticks",
    ...options.map(([value, text]) =>
      tickBox(
        text,
        make("input", { type: "checkbox", name: value, value, checked: ticked.includes(value) }),
      ),
    ),
  );
  element.onchange = () => {
    onChange([...element.querySelectorAll<HTMLInputElement>(":checked")].map((it) => it.value));
  };
  return element;
}

/** The fields that depend on the question, and then those of how it is to be fought. */
export function inquiryFields(workbench: Workbench, figures: Figure[]): [Child[], Child[]] {
  const choices = choicesOf(workbench);
  const change = (changes: Partial<Choices>): void => {
    workbench.choose({ playtest: JSON.stringify({ ...choicesOf(workbench), ...changes }) });
  };
  const questions = Object.entries(QUESTIONS).filter(
    ([name]) => name === "games" || !isHistory(workbench),
  );
  const question = picker(questions, choices.question, (it) => {
    change({ question: it as Choices["question"] });
  });
  const runs = field(
    { type: "number", min: "1", required: true, value: String(choices.runs) },
    (it) => {
      change({ runs: it.valueAsNumber || 1 });
    },
  );
  return [
    [labelled("Question", question, "wide"), ...particulars(workbench, choices, figures, change)],
    [
      labelled(
        "Played by",
        playerPicker(
          choices.player,
          (player) => {
            change({ player });
          },
          (kind) => kind !== "human",
        ),
      ),
      labelled(
        "Skill",
        skillPicker(choices.skill, (skill) => {
          change({ skill });
        }),
      ),
      labelled("Battles", runs),
    ],
  ];
}

function particulars(
  workbench: Workbench,
  choices: Choices,
  figures: Figure[],
  change: (changes: Partial<Choices>) => void,
): Child[] {
  const { entries } = workbench;
  const titled = (all: Figure[]): Option[] =>
    all.map((it) => [it.name, it.group === "Arrivals" ? it.title : `${it.title} (${it.now})`]);
  switch (choices.question) {
    case "verdict":
      return [];
    case "rank": {
      const count = figures.filter((it) => choices.ranked.includes(it.name)).length;
      const summary = make(
        "summary",
        {},
        count > 0
          ? `Try the ${String(count)} that are ticked`
          : "Try every setting, which takes long, or tick a few figures",
      );
      return [
        make(
          "details",
          { className: "whole" },
          summary,
          ticks(titled(figures), choices.ranked, (ranked) => {
            change({ ranked });
            summary.textContent = "Try those that are ticked";
          }),
        ),
      ];
    }
    case "games": {
      if (hasHistory(workbench)) {
        return [
          box(
            "whole",
            ticks(optionsOf(entries, "ruleset", "variant"), choices.games, (games) => {
              change({ games });
            }),
          ),
        ];
      }
      const sample = entries.find((it) => it.kind === "history");
      const turn =
        sample &&
        button(`Try ${sample.title ?? sample.name}`, () => {
          workbench.choose({ scenario: sample.name, houseRule: "" });
        });
      return [
        box(
          "row whole",
          make(
            "p",
            { className: "hint" },
            "That needs a battle that is written in history's terms, in men and yards. This one is for a single game.",
          ),
          turn ?? null,
        ),
      ];
    }
    default: {
      const [figure, values] = figureOf(choices, figures);
      const select = make("select");
      const groups = [...new Set(figures.map((it) => it.group))];
      offer(
        select,
        groups.map((group) => [group, titled(figures.filter((it) => it.group === group))]),
        figure?.name ?? "",
      );
      select.onchange = () => {
        const {
          name = "",
          now = "",
          choices: cases = [],
        } = figures.find((it) => it.name === select.value) ?? {};
        change({ figure: name, values: valuesAround(now, cases) });
      };
      return [
        labelled("Figure", select, "wide"),
        ...valuesForm(values, (values) => {
          change({ figure: figure?.name ?? "", values });
        }),
      ];
    }
  }
}
