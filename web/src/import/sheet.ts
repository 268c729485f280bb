// A spreadsheet on the page, with a list at the top of each column to say what it holds.

import { type Option, capitalised, make, picker } from "../dom";
import type { Reading, SheetColumn } from "../protocol";
import type { Advice } from "./advice";

const TITLES: Record<string, string | undefined> = {
  name: "Unit's name",
  arm: "Arm of service",
  parent: "Its superior",
  level: "Level of command",
  id: "Code for it",
};

/** The subjects that a count of strength may be in. The engine says `men` for them all. */
const isAStrength = (subject: string, { subjects }: Reading): boolean =>
  subject === "men" || subjects.indexOf(subject) > subjects.indexOf("id");

export const titleOf = (subject: string): string => TITLES[subject] ?? capitalised(subject);

function subjectOf({ heading, subject }: SheetColumn, advice: Advice): string {
  return advice.columns.find(([, headings]) => headings.includes(heading))?.[0] ?? subject ?? "";
}

/** The columns after one has been given a subject, or with `""` none. A name or a count may have several columns. */
export function assigned(
  reading: Reading,
  advice: Advice,
  heading: string,
  wanted: string,
): Advice["columns"] {
  const now = new Map(reading.columns.map((it) => [it.heading, subjectOf(it, advice)]));
  const old = now.get(heading) ?? "";
  const isShared = ["name", "men", "guns"].includes(wanted);
  const displaced = [...now].filter(
    ([, it]) =>
      it !== "" &&
      (it === wanted ? !isShared : isAStrength(it, reading) && isAStrength(wanted, reading)),
  );
  for (const [other] of displaced) now.set(other, "");
  now.set(heading, wanted);
  const spoken = new Set(
    [...advice.columns.map(([subject]) => subject), old, wanted].filter(Boolean),
  );
  const columns = [...spoken].map((subject): [string, string[]] => [
    subject,
    [...now].filter(([, it]) => it === subject).map(([it]) => it),
  ]);
  const hasStrength = columns.some(
    ([subject, all]) => isAStrength(subject, reading) && all.length > 0,
  );
  return columns.filter(
    ([subject, all]) =>
      all.length > 0 || !isAStrength(subject, reading) || (subject === "men" && !hasStrength),
  );
}

export function sheetTables(
  reading: Reading,
  advice: Advice,
  change: (changes: Partial<Advice>) => void,
): HTMLElement[] {
  const options: Option[] = [
    ["", "Not read"],
    ...reading.subjects.map((it): Option => [it, titleOf(it)]),
  ];
  return [...new Set(reading.columns.map((it) => it.sheet))].map((sheet) => {
    const columns = reading.columns.filter((it) => it.sheet === sheet);
    const names = columns.filter((it) => subjectOf(it, advice) === "name");
    const top = (column: SheetColumn): HTMLElement => {
      const select = picker(options, subjectOf(column, advice), (it) => {
        change({ columns: assigned(reading, advice, column.heading, it) });
      });
      select.ariaLabel = `What ${column.heading} holds${sheet && columns.length < reading.columns.length ? ` in ${sheet}` : ""}`;
      return make("th", { scope: "col" }, select, make("div", {}, column.heading));
    };
    const rows = (columns[0]?.cells ?? []).flatMap((_, row) => {
      if (columns.every((it) => !it.cells[row])) return [];
      const [name, number] = [
        names
          .map((it) => it.cells[row])
          .filter(Boolean)
          .join(" "),
        String((columns[0]?.heading_row ?? 0) + row + 1),
      ];
      const isKept = !advice.leftOut.includes(name);
      const tick = make("input", {
        type: "checkbox",
        checked: isKept,
        disabled: name === "",
        ariaLabel: `Read row ${number}`,
      });
      tick.onchange = () => {
        change({
          leftOut: tick.checked
            ? advice.leftOut.filter((it) => it !== name)
            : [...advice.leftOut, name],
        });
      };
      const cells = columns.map((it) =>
        make("td", { className: subjectOf(it, advice) ? "" : "unread" }, it.cells[row] ?? ""),
      );
      return [
        make(
          "tr",
          { className: isKept ? "" : "left-out" },
          make("th", { scope: "row" }, make("label", { className: "tick" }, tick, number)),
          ...cells,
        ),
      ];
    });
    const head = make(
      "thead",
      {},
      make("tr", {}, make("th", { scope: "col" }, sheet ?? "Row"), ...columns.map(top)),
    );
    return make(
      "div",
      { className: "sheet-holder", tabIndex: 0 },
      make("table", { className: "spreadsheet" }, head, make("tbody", {}, ...rows)),
    );
  });
}
