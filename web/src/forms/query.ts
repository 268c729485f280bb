// An expression, and a form that writes it. The expression is all that is kept: the form is read
// back from it, so that the two cannot disagree.

import { type Option, box, codeInput, fill, inWords, labelled, make, offer } from "../dom";
import type { Form, FormGroup, Forms } from "../protocol";
import { readQuestion, writeQuestion } from "./calls";
import { fieldsFor } from "./controls";

const HEADINGS: Record<FormGroup, string> = {
  dice: "Rules that roll dice",
  chart: "Tables and modifiers",
  question: "Questions in real terms",
  other: "Other rules",
};

const NO_FORMS: Forms = { rules: [], makers: {}, units: [], has_hexes: false };

/** A box for an expression, with a form that writes it for the chosen rule. */
export class Query {
  private readonly chooser = make("select");
  private readonly fields = box("fields");
  private readonly docs = make("p", { className: "hint" });
  private readonly expression = codeInput("such as 2d6 >= 8");
  readonly element = box(
    "query",
    box("fields", labelled("Rule", this.chooser, "wide"), this.fields),
    this.docs,
    labelled("Expression", this.expression, "whole"),
  );

  private forms = NO_FORMS;
  /** The form and expression that the fields now stand for. */
  private shown = "";

  /** `pick` is told when the user chooses a rule, and must find inputs for it. `groups` is the order of the list. */
  constructor(
    private readonly onChange: (expression: string) => void,
    pick: (form: Form, forms: Forms) => void,
    private readonly groups: FormGroup[] = ["dice", "question", "chart", "other"],
  ) {
    this.expression.oninput = () => {
      onChange(this.expression.value);
    };
    this.chooser.onchange = () => {
      const form = this.forms.rules.find((it) => it.name === this.chooser.value);
      if (form) pick(form, this.forms);
      else this.expression.select();
    };
  }

  show(expression: string, given: Forms | null): void {
    const forms = (this.forms = given ?? NO_FORMS);
    if (this.expression.value !== expression) this.expression.value = expression;
    const call = readQuestion(expression, forms);
    const groups = this.groups.map((group): [string, Option[]] => [
      HEADINGS[group],
      forms.rules.filter((it) => it.group === group).map((it) => [it.name, it.title]),
    ]);
    offer(this.chooser, [["", [["", "Type an expression"]]], ...groups], call?.callee.name ?? "");
    this.chooser.parentElement?.toggleAttribute("hidden", forms.rules.length === 0);
    this.docs.textContent = call?.callee.docs?.split("\n\n")[0]?.replaceAll("`", "") ?? "";
    const key = (text: string): string => JSON.stringify([call?.callee, forms.units, text]);
    if (this.shown === key(expression)) return;
    this.shown = key(expression);
    const tell = (): void => {
      const written = call ? writeQuestion(call, forms) : "";
      this.shown = key(written);
      this.onChange(written);
    };
    fill(this.fields, ...(call ? fieldsFor(call, forms, tell) : []));
  }

  /** The question as the title of a picture: "Volley: pieces 5, weapon rifle". */
  inWords(): string {
    const call = readQuestion(this.expression.value, this.forms);
    if (!call) return `The odds of ${this.expression.value}`;
    const given = call.callee.inputs.flatMap(({ name, title }) => {
      const value = call.values.get(name) ?? "";
      const words =
        this.forms.units.find(([unit]) => unit === value)?.[1] ??
        inWords(value).replaceAll(":", "");
      return value === "" || value === name ? [] : [`${title.toLowerCase()} ${words}`];
    });
    return [call.callee.title, given.join(", ")].filter(Boolean).join(": ");
  }
}
