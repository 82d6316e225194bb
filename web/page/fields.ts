// A group of settings as form fields. A field outlives each report, so typing is never interrupted.

import { element, find } from "./dom";
import { name, say } from "./words";
import type { Refusals, Settings } from "./worker";

/** The field that takes any settings, each as `KEY=VALUE`. */
export const MORE = "more";

export interface Field {
  key: string;
  label: string;
  /** What holds while it is blank. */
  otherwise?: string;
  choices?: string[];
  suggestions?: string[];
}

interface Shown {
  row: HTMLElement;
  label: HTMLElement;
  control: HTMLInputElement | HTMLSelectElement;
  refusal: HTMLElement;
}

export class Fields {
  readonly values = new Map<string, string>();
  readonly #shown = new Map<string, Shown>();

  constructor(
    private readonly id: string,
    private readonly onChange: () => void,
  ) {}

  get settings(): Settings {
    const settings = (key: string, value: string) =>
      key === MORE
        ? value.split(/[\s,]+/).filter((word) => word && word !== "--set")
        : [`${key}=${value}`];
    return Object.fromEntries([...this.values].map(([key, value]) => [key, settings(key, value)]));
  }

  isShown(key: string): boolean {
    return this.#shown.has(key);
  }

  /** Whether the user has filled it, or is about to. */
  isInUse(key: string): boolean {
    return this.values.has(key) || this.#shown.get(key)?.control === document.activeElement;
  }

  reset(values: Partial<Record<string, string>> = {}): void {
    this.values.clear();
    for (const [key, value] of Object.entries(values)) if (value) this.values.set(key, value);
    this.#shown.forEach(({ control }, key) => (control.value = this.values.get(key) ?? ""));
  }

  show(fields: Field[], refusals?: Refusals): void {
    const list = find(this.id, HTMLElement);
    for (const [key, { row }] of this.#shown) {
      if (fields.some((field) => field.key === key)) continue;
      row.remove();
      this.#shown.delete(key);
    }
    fields.forEach((field, nth) => {
      const shown = this.#shown.get(field.key) ?? this.#make(field);
      if (!shown.row.isConnected) list.insertBefore(shown.row, list.children[nth] ?? null);
      describe(shown, field, refusals?.get(field.key));
    });
    list.closest("fieldset")?.toggleAttribute("hidden", fields.length === 0);
  }

  #make({ key, choices = [], suggestions = [] }: Field): Shown {
    const id = `${this.id}-${key}`;
    const options = (values: string[]) => values.map((value) => element("option", { value }));
    const control = choices.length
      ? element("select", { id }, ...options(["", ...choices]))
      : element("input", { id, spellcheck: false, autocomplete: "off", autocapitalize: "off" });
    const known = element("datalist", { id: `${id}-known` }, ...options(suggestions));
    const label = element("label", { htmlFor: id });
    const refusal = element("p", { id: `${id}-refusal`, className: "problem", ariaLive: "polite" });
    if (suggestions.length) control.setAttribute("list", known.id);
    else if (key !== MORE) control.inputMode = "numeric";
    control.setAttribute("aria-describedby", refusal.id);
    control.value = this.values.get(key) ?? "";
    control.addEventListener("input", () => {
      // A Chinese keyboard types full-width digits and signs.
      const value = control.value.normalize("NFKC").trim();
      if (value) this.values.set(key, value);
      else this.values.delete(key);
      this.onChange();
    });
    const row = element(
      "div",
      { className: key === MORE ? "field wide" : "field" },
      label,
      control,
      known,
      refusal,
    );
    const shown = { row, label, control, refusal };
    this.#shown.set(key, shown);
    return shown;
  }
}

function describe({ label, control, refusal }: Shown, field: Field, expected?: string): void {
  label.textContent = field.label;
  refusal.textContent = expected ? say("enter", expected) : "";
  control.ariaInvalid = String(Boolean(expected));
  if (control instanceof HTMLInputElement) {
    control.placeholder = field.otherwise ?? "";
    return;
  }
  for (const option of control.options) {
    option.text = name(option.value || (field.otherwise ?? "unsaid"));
    option.hidden = option.value === field.otherwise && !option.selected;
  }
}
