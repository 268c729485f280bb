// What the author of a spreadsheet has said of how to read it, which is kept with the work.

import type { ImportRequest, Question } from "../protocol";
import { readChoices } from "../work";

/** A question about a word or a blank, with its answer. The engine does not ask again once it is answered. */
export interface Answer {
  question: Extract<Question, { kind: "word" | "blank" }>;
  value: string;
}

/** The answer for a word whose rows are to be left out. */
export const LEAVE_OUT = "\tleave out";

const NONE = {
  game: "",
  sheet: "",
  /** For each subject that the author has spoken of, the headings of its columns. */
  columns: [] as [string, string[]][],
  answers: [] as Answer[],
  /** The names of rows. */
  leftOut: [] as string[],
};

/** All the choices for one spreadsheet. */
export type Advice = typeof NONE;

export const adviceIn = (json: string | undefined): Advice => readChoices(json, NONE);

export const keyOf = (question: Answer["question"]): string =>
  `${question.subject}: ${"word" in question ? question.word : ""}`;

export function requestOf({
  sheet,
  columns,
  answers,
  leftOut,
}: Advice): Omit<ImportRequest, "spreadsheet" | "rules" | "file" | "title"> {
  const words = answers.flatMap(({ question, value }): [string, string][] =>
    "word" in question ? [[question.word, value]] : [],
  );
  return {
    sheet: sheet || null,
    columns: columns.map(([subject, headings]) => [
      subject,
      headings.length > 0 ? headings : ["none"],
    ]),
    defaults: answers.flatMap(({ question, value }): [string, string][] =>
      "word" in question ? [] : [[question.subject, value]],
    ),
    synonyms: words.filter(([, value]) => value !== LEAVE_OUT),
    left_out: [
      ...leftOut,
      ...words.filter(([, value]) => value === LEAVE_OUT).map(([word]) => word),
    ],
  };
}
