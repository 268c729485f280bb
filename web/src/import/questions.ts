// The questions that a spreadsheet raises, each with a list of the answers that the game allows.

import {
  type Child,
  type Option,
  box,
  button,
  field,
  inWords,
  labelled,
  make,
  picker,
} from "../dom";
import type { Question, Reading } from "../protocol";
import { type Advice, type Answer, LEAVE_OUT, keyOf } from "./advice";
import { assigned, titleOf } from "./sheet";

type Asked = Answer["question"];

const isAsked = (question: Question): question is Asked =>
  question.kind === "word" || question.kind === "blank";

/** The levels of command that the game needs, and that the sheet does not have. */
export function missingLevels(
  { columns, errors, questions }: Reading,
  { answers }: Advice,
): string[] {
  const spokenOf = [...columns, ...questions.filter(isAsked), ...answers.map((it) => it.question)];
  return ["division", "brigade"].filter(
    (level) =>
      spokenOf.every((it) => it.subject !== level) && errors.some((it) => it.includes(level)),
  );
}

export function questions(
  reading: Reading,
  advice: Advice,
  change: (changes: Partial<Advice>) => void,
): Child[] {
  const open = reading.questions.filter(isAsked);
  // An answer stays in sight, so that it can be changed.
  const all = new Map(
    [...advice.answers.map((it) => it.question), ...open].map((it) => [keyOf(it), it]),
  );
  const sorted = [...all.keys()].sort().flatMap((key) => all.get(key) ?? []);
  const answer = (given: Answer[]): void => {
    const others = advice.answers.filter((old) =>
      given.every((it) => keyOf(it.question) !== keyOf(old.question)),
    );
    change({ answers: [...others, ...given.filter((it) => it.value !== "")] });
  };
  const control = (question: Asked): HTMLElement => {
    const now = advice.answers.find((it) => keyOf(it.question) === keyOf(question))?.value ?? "";
    const set = (value: string): void => {
      answer([{ question, value }]);
    };
    const input =
      question.choices.length > 0
        ? picker(optionsFor(question), now, set)
        : field({ value: now }, (it) => {
            set(it.value.trim());
          });
    const isASecondWay = question.kind === "blank" && question.rows.length === 0;
    return labelled(
      wording(question),
      input,
      open.includes(question) && !isASecondWay ? "unanswered" : "",
    );
  };
  const guesses = open.flatMap((question) =>
    "guess" in question && question.guess ? [{ question, value: question.guess }] : [],
  );
  const group = (title: string, kind: Asked["kind"], extra: Child = null): Child => {
    const each = sorted.filter((it) => it.kind === kind).map(control);
    return each.length > 0 && box("lists", make("h3", {}, title), box("fields", ...each, extra));
  };
  const pooling = (subject: string): Child =>
    box(
      "row",
      make(
        "p",
        { className: "caution" },
        `This game needs a ${subject} for its troops, and no column gives one. Say which does, or`,
      ),
      button(
        `Make each side one ${subject}`,
        () => {
          answer([
            {
              question: { kind: "blank", subject, rows: [], choices: [] },
              value: `The ${subject}`,
            },
          ]);
        },
        "primary",
      ),
    );
  return [
    ...reading.questions.map((question) => aboutColumns(question, reading, advice, change)),
    group(
      "What the words mean",
      "word",
      guesses.length > 0 &&
        button("Take the likely ones", () => {
          answer(guesses);
        }),
    ),
    group("What a blank stands for", "blank"),
    ...missingLevels(reading, advice).map(pooling),
  ];
}

function wording(question: Asked): string {
  const subject = titleOf(question.subject);
  if (question.kind === "word") return `${subject} “${question.word}”`;
  const { rows } = question;
  return rows.length === 0
    ? `${subject}, if it has no column and is the same for all`
    : `${subject}, in row${rows.length > 1 ? "s" : ""} ${rows.slice(0, 4).join(", ")}${rows.length > 4 ? "…" : ""}`;
}

function optionsFor(question: Asked): Option[] {
  const guess = "guess" in question ? question.guess : null;
  // The guess may be another of the game's words for one of its choices.
  const choices = [...new Set(question.choices.concat(guess ?? []))].map((it): Option => [
    it,
    inWords(it) + (it === guess ? " (likely)" : ""),
  ]);
  const isEssential = ["arm", "side"].includes(question.subject);
  const other: Option[] =
    question.kind === "blank"
      ? []
      : isEssential
        ? [[LEAVE_OUT, "Leave those rows out"]]
        : [["none", "Leave it to the game"]];
  return [["", "Choose…"], ...choices, ...other];
}

function aboutColumns(
  question: Question,
  reading: Reading,
  advice: Advice,
  change: (changes: Partial<Advice>) => void,
): Child {
  const assign = (heading: string, subject: string): void => {
    change({ columns: assigned(reading, advice, heading, subject) });
  };
  if (question.kind === "counting") {
    const options = question.choices.map((it): Option => [it, it]);
    return box(
      "fields",
      labelled(
        `“${question.heading}” counts`,
        picker([["", "Choose…"], ...options], "", (it) => {
          assign(question.heading, it);
        }),
        "unanswered",
      ),
    );
  }
  if (question.kind !== "column") return null;
  const headings = [...new Set(reading.columns.map((it) => it.heading))].map((it): Option => [
    it,
    it,
  ]);
  const select = picker([["", "Choose…"], ...headings], "", (it) => {
    assign(it, question.subject);
  });
  return box(
    "fields",
    labelled(
      `Which column has the ${titleOf(question.subject).toLowerCase()}?`,
      select,
      "unanswered",
    ),
  );
}
