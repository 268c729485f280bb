// Building the page. Every string goes in as text, and never as markup.

/** Something to put in an element, where `null` and `false` stand for nothing. */
export type Child = Node | string | null | false;
type Properties<Element> = Partial<Omit<Element, "style" | "innerHTML" | "outerHTML">>;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== null && child !== false));
}

export function box(className: string, ...children: Child[]): HTMLDivElement {
  return make("div", { className }, ...children);
}

export function button(text: string, act: () => unknown, className = ""): HTMLButtonElement {
  const onclick = (): void => {
    // The user has moved on from whatever went wrong before.
    for (const notice of document.querySelectorAll(".notice.passing")) notice.remove();
    attempt(act);
  };
  return make("button", { type: "button", className, onclick }, text);
}

export function labelled(text: string, control: HTMLElement, className = ""): HTMLLabelElement {
  if (control.matches("input, select, textarea")) control.ariaLabel = text;
  return make("label", { className: `labelled ${className}` }, make("span", {}, text), control);
}

export function tickBox(text: string, input: HTMLInputElement): HTMLLabelElement {
  return make("label", { className: "tick" }, input, text);
}

export function codeInput(placeholder = ""): HTMLInputElement {
  const plain = { spellcheck: false, autocapitalize: "off", autocomplete: "off" } as const;
  return make("input", { type: "text", className: "code", placeholder, ...plain });
}

/** Text of a fixed width, which the keyboard can scroll. */
export function listing(text: string, className = ""): HTMLPreElement | null {
  return text === "" ? null : make("pre", { className: `listing ${className}`, tabIndex: 0 }, text);
}

/** Text of a fixed width, where a long line is folded under its own indentation, unless it is a row of a table. */
export function account(text: string): HTMLPreElement {
  const lines = text.trimEnd().split(/^/m);
  const each = lines.map((line) => {
    const span = make("span", { className: /\S {2,}\S/.test(line) ? "tabular" : "" }, line);
    const indent = line.search(/[^ ]/);
    span.style.setProperty("--indent", `${String(indent > 0 ? indent + 2 : 0)}ch`);
    return span;
  });
  return make("pre", { className: "listing prose", tabIndex: 0 }, ...each);
}

/** One option of a drop-down list: its value, and the text that it is shown as. */
export type Option = [string, string];

/** Fills `select` with groups of options, each under a heading that may be empty, unless it has them. */
export function offer(
  select: HTMLSelectElement,
  groups: [string, Option[]][],
  value: string,
): void {
  const key = JSON.stringify(groups);
  if (select.dataset.offered !== key) {
    select.dataset.offered = key;
    const parts = groups.flatMap(([label, options]): HTMLElement[] => {
      const each = options.map(([value, text]) => make("option", { value }, text));
      return label && each.length > 0 ? [make("optgroup", { label }, ...each)] : each;
    });
    fill(select, ...parts);
  }
  select.value = value;
}

/** Shows something above the page's work, until it is dismissed or, if `isPassing`, any button is pressed. */
export function notify(text: string, isPassing = false): void {
  const notices = document.getElementById("notices");
  if (!notices || [...notices.querySelectorAll("pre")].some((it) => it.textContent === text))
    return;
  const dismiss = button("Dismiss", () => {
    notice.remove();
  });
  const notice = box(isPassing ? "notice passing" : "notice", make("pre", {}, text), dismiss);
  notices.append(notice);
}

/** Runs `act`, and tells the user if it fails. Work that was cancelled has no message. */
export function attempt(act: () => unknown): void {
  (async () => {
    await act();
  })().catch((error: unknown) => {
    const message = error instanceof Error ? error.message : String(error);
    if (message !== "") notify(message, true);
  });
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}

export function debounced(milliseconds: number, act: () => unknown): () => void {
  let timer: number | undefined;
  return () => {
    clearTimeout(timer);
    timer = window.setTimeout(attempt, milliseconds, act);
  };
}

/** A list to choose from, which tells `onPick` of each choice. */
export function picker(
  options: Option[],
  chosen: string,
  onPick?: (value: string) => unknown,
): HTMLSelectElement {
  const select = make("select");
  offer(select, [["", options]], chosen);
  select.onchange = () => {
    attempt(() => onPick?.(select.value));
  };
  return select;
}

/** The boxes that have been typed in since they last told of their text. */
const halfTyped = new WeakSet<HTMLInputElement>();

/** A box that tells `onEnter` of its text when the user has finished with it. */
export function field(
  properties: Properties<HTMLInputElement>,
  onEnter: (input: HTMLInputElement) => unknown,
): HTMLInputElement {
  const input = make("input", { autocomplete: "off", ...properties });
  input.oninput = () => halfTyped.add(input);
  input.onchange = ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    halfTyped.delete(target);
    attempt(() => onEnter(target));
  };
  return input;
}

/** Text in which whatever is between backticks is code. */
export function withCode(text: string): Child[] {
  return text.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part));
}

/** A name of the rules' as words, such as `stone wall`. */
export const inWords = (name: string): string => name.replaceAll("_", " ");

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Puts into `element` some markup that the engine wrote, and so escaped. Nothing else may be given. */
export function fromEngine<Holder extends Element>(element: Holder, markup: string): Holder {
  element.innerHTML = markup;
  return element;
}

/** Fills `element` afresh, and puts the keyboard back on the control that has the same `name` or label. */
export function refill(element: HTMLElement, ...children: Child[]): void {
  const identity = (it: Element): string =>
    it.tagName + (it.getAttribute("name") ?? it.ariaLabel ?? it.textContent);
  const focused = document.activeElement;
  const was = focused && element.contains(focused) ? identity(focused) : null;
  // A box that is taken away while it has the keyboard would tell of its text again.
  if (was !== null && focused instanceof HTMLInputElement) focused.onchange = focused.onblur = null;
  fill(element, ...children);
  const controls =
    was === null ? [] : [...element.querySelectorAll<HTMLElement>("input, select, button")];
  const fresh = controls.find((it) => identity(it) === was);
  if (fresh) withTyping(fresh, focused).focus({ preventScroll: true });
}

/** What is being typed in a `field` must outlast the reply to an earlier change, so its `old` box stays. */
function withTyping(fresh: HTMLElement, old: Element | null): HTMLElement {
  if (!(old instanceof HTMLInputElement && fresh instanceof HTMLInputElement)) return fresh;
  const isAField = fresh.oninput !== null && fresh.onchange !== null && fresh.type !== "range";
  if (!isAField || (!halfTyped.has(old) && old.value !== fresh.value)) return fresh;
  // A box that has been moved has forgotten that it was changed.
  const finish = (): boolean => halfTyped.has(old) && old.dispatchEvent(new Event("change"));
  old.onchange = fresh.onchange;
  old.onblur = finish;
  old.onkeyup = ({ key }) => key !== "Enter" || finish();
  fresh.replaceWith(old);
  return old;
}

export function menu(title: string, ...items: HTMLElement[]): HTMLElement {
  const summary = make("summary", {}, title);
  const details = make("details", { className: "menu" }, summary, box("items", ...items));
  addEventListener("click", ({ target }) => {
    if (target !== summary) details.open = false;
  });
  details.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    details.open = false;
    summary.focus();
  };
  return details;
}

/** Shows something over the page until it is closed. */
export function dialog(title: string, content: Child[], ...buttons: Child[]): HTMLDialogElement {
  const close = button("Close", () => {
    shown.close();
  });
  const shown = make(
    "dialog",
    { ariaLabel: title },
    make("h2", {}, title),
    ...content,
    box("row", ...buttons, close),
  );
  shown.onclose = () => {
    shown.remove();
  };
  document.body.append(shown);
  shown.showModal();
  return shown;
}
