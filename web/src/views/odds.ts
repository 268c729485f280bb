// The odds of an expression under the open rules, and a roll of it.

import type { Workbench } from "../workbench";
import { account, attempt, box, codeInput, debounced, fill, labelled, listing, make } from "../dom";
import { Cancelled, Engine, freshSeed } from "../engine";
import type { Form } from "../protocol";
import { firstCall, takesUnits } from "../forms/calls";
import { Query } from "../forms/query";
import { pictureButtons } from "../pictures/download";
import { plotPicture } from "../pictures/plot";
import { ODDS_SEED } from "../work";
import { chart, plotOf } from "./chart";
import { Task } from "./task";
import { type View, gamePicker } from "./view";

const TYPING_PAUSE_MS = 150;

export function oddsView(workbench: Workbench): View {
  const suggesting = new Engine();
  /** Asks about one of `forms`, unless `current` will do or the user asks something else first. */
  const suggest = (forms: Form[], current: string | null): void => {
    const [{ subject, work }, before] = [workbench, workbench.work.expression];
    const request = {
      rules: subject?.name ?? null,
      names: forms.map((it) => it.name),
      current,
      chart: null,
    };
    isSuggesting = true;
    odds.outdate();
    attempt(async () => {
      const found = await suggesting.ask("suggest", request, work).catch((error: unknown) => {
        if (error instanceof Cancelled) throw error;
        return null;
      });
      isSuggesting = false;
      const expression =
        found ?? (forms[0] && subject?.forms ? firstCall(forms[0], subject.forms) : "2d6");
      unasked = forms.length > 1 && expression !== current ? expression : null;
      workbench.choose(work.expression === before ? { expression } : {});
    });
  };
  let isSuggesting = false;
  /** A question that we chose. Only the user's own follows them from game to game. */
  let unasked: string | null = null;
  const query = new Query(
    (expression) => {
      workbench.choose({ expression });
    },
    (form, forms) => {
      workbench.choose({ expression: firstCall(form, forms) });
      if (!takesUnits(form)) suggest([form], null);
    },
  );
  const [odds, roll] = [new Task(), new Task()];
  const game = gamePicker(workbench);
  const dice = codeInput("1, 4, 5");
  const rolling = make(
    "form",
    { className: "fields rolling" },
    make("button", {}, "Roll it"),
    labelled("or use your own dice", dice, "inline"),
  );
  rolling.onsubmit = (event) => {
    event.preventDefault();
    const request = {
      rules: workbench.subject?.name ?? null,
      expression: workbench.work.expression,
    };
    roll.run(async (engine) => {
      const rolled = await engine.ask(
        "roll",
        { ...request, dice: dice.value, seed: freshSeed() },
        workbench.work,
      );
      fill(
        roll.result,
        rolled.value === null ? listing(rolled.account, "problem") : account(rolled.account),
      );
      roll.result.scrollIntoView({ block: "nearest" });
    });
  };

  let asked = "";
  const solveSoon = debounced(TYPING_PAUSE_MS, () => {
    const { subject, work } = workbench;
    if (!subject || isSuggesting) return;
    const request = { rules: subject.name, expression: work.expression, seed: ODDS_SEED };
    const inputs = [request, work.rules, work.sheets];
    if (asked !== (asked = JSON.stringify(inputs))) roll.clear();
    if (work.expression.trim() === "") {
      odds.clear(
        make("p", { className: "hint" }, "Pick a rule, or type some dice, such as 4d6.highest(3)."),
      );
      return;
    }
    odds.runFor(inputs, async (engine) => {
      const title = query.inWords();
      const found = await engine.ask("odds", request, work);
      const picture = plotPicture(plotOf(found), title, [found.chart.guesses]);
      fill(odds.result, ...chart(found), pictureButtons(picture));
    });
  });

  let last = workbench.subject;
  // The game may have changed since this tab was last in sight, even before the page was loaded.
  const beganElsewhere = workbench.work.tab !== "odds";
  const askedOf = new Map<string, string>();
  return {
    element: box(
      "view",
      box("fields narrow-only", game.element),
      query.element,
      odds.element,
      rolling,
      roll.element,
    ),
    refresh() {
      const [before, { subject, work }] = [last, workbench];
      game.refresh();
      if (!subject) return;
      last = subject;
      // A question about one game's rule may mean nothing in the next.
      const called = (it: Form): boolean => work.expression.includes(`${it.name}(`);
      const hasTurned = before
        ? before.root !== subject.root && before.forms?.rules.some(called)
        : beganElsewhere;
      if (hasTurned && subject.forms) {
        const own = work.expression === unasked ? null : work.expression;
        if (before && own !== null) askedOf.set(before.root, own);
        const plain = subject.forms.rules.filter((it) => !takesUnits(it));
        const rolling = plain.filter((it) => ["dice", "question"].includes(it.group));
        const follows = own !== null && subject.forms.rules.some(called);
        const earlier = follows ? null : askedOf.get(subject.root);
        suggest(rolling.length > 0 ? rolling : plain, earlier ?? own);
      }
      query.show(work.expression, subject.forms);
      solveSoon();
    },
  };
}
