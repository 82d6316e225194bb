// Which fields go with a report: its questions, what could change, or a job that has not run.

import { find } from "./dom";
import { type Field, Fields, MORE } from "./fields";
import type { Budget, Incident, Question } from "./json";
import type { View } from "./view";
import { lang, name, say } from "./words";
import type { Query } from "./worker";

const USUAL_TASK = "training";
const SWITCHES = ["lora", "quantized", "gradient_checkpointing"];
const INPUTS = ["batch_size", "seq_len", "context_len", "resolution"];

export class Forms {
  readonly answers: Fields;
  readonly changes: Fields;
  readonly planned: Fields;
  /** The message of the failure that the answers and changes are about. */
  #subject?: string;

  constructor(onChange: () => void) {
    this.answers = new Fields("answers", onChange);
    this.changes = new Fields("changes", onChange);
    this.planned = new Fields("planned", onChange);
    find("undo", HTMLElement).addEventListener("click", () => {
      this.changes.reset();
      document.querySelector<HTMLElement>("#changes input")?.focus();
      onChange();
    });
  }

  /** Whether an estimate is of a job that differs from the input in more than its card. */
  get altersJob(): boolean {
    const { values } = this.#subject === undefined ? this.planned : this.changes;
    return [...values.keys()].some((key) => key !== "card");
  }

  /** What was said of one failure would overrule the next. Tells whether anything was forgotten. */
  turnTo(root?: Incident): boolean {
    if (root?.message === this.#subject) return false;
    this.#subject = root?.message;
    const filled = [this.answers, this.changes].filter(({ values }) => values.size > 0);
    filled.forEach((fields) => fields.reset());
    return filled.length > 0;
  }

  /** A job that was described in fields would overrule one that is pasted later. */
  yieldToFiles(): void {
    this.planned.reset({ card: this.planned.values.get("card") });
  }

  query(sources: number[]): Query {
    // Files tell their own task, and a setting would overrule them.
    const task = sources.length ? [] : [`task=${USUAL_TASK}`];
    // Once the job is described, a blank card is refused like a wrong one.
    const card = this.planned.values.size ? ["card="] : [];
    return {
      sources,
      lang,
      answers: this.answers.settings,
      changes: this.changes.settings,
      planned: { task, card, ...this.planned.settings },
    };
  }

  show(view: View): void {
    const { root, refusals } = view;
    this.answers.show(root ? this.#questions(root, view) : [], refusals.answers);
    this.changes.show(root ? changeable(root, view) : [], refusals.changes);
    this.planned.show(root ? [] : this.#description(view), refusals.planned);
    find("undo", HTMLElement).hidden = this.changes.values.size === 0;
  }

  /** A question that was answered is no longer asked, and its field has to stay. */
  #questions(root: Incident, { questions }: View): Field[] {
    const isOpen = (key: string) =>
      this.answers.isInUse(key) || root.questions.some((asked) => asked.key === key);
    const isNew = ({ key }: Field) => Number(!this.answers.isShown(key));
    const fields = questions
      .filter(({ key }) => isOpen(key))
      .map((question) => ({ ...question, label: question.text }))
      .sort((one, other) => isNew(one) - isNew(other));
    return fields.length > 0 || this.answers.isInUse(MORE) ? [...fields, more()] : [];
  }

  #description({ questions, estimate, report }: View): Field[] {
    const known = inputs(estimate?.budget);
    const sizes = INPUTS.flatMap(
      (key) =>
        known.find((own) => own.key === key) ??
        (this.planned.isInUse(key) ? { key, label: name(key) } : []),
    );
    return [
      field(questions, "model"),
      field(questions, "card"),
      field(questions, "task", report ? undefined : USUAL_TASK),
      ...SWITCHES.map((key) => ({ key, label: name(key), choices: ["on", "off"] })),
      ...sizes,
      more(),
    ];
  }
}

/** A budget with no plan does not explain the failure. */
function changeable({ budget, plan, resource }: Incident, { questions }: View): Field[] {
  if (!budget || !plan) return [];
  if (resource !== "device") return inputs(budget);
  return [...inputs(budget), field(questions, "card", (budget.capacity / 2 ** 30).toFixed(1))];
}

function field(questions: Question[], key: string, otherwise?: string): Field {
  return { ...questions.find((known) => known.key === key), key, label: name(key), otherwise };
}

function inputs(budget?: Budget | null): Field[] {
  const all = budget?.inputs ?? [];
  return all.map(({ key, value }) => ({ key, label: name(key), otherwise: String(value) }));
}

function more(): Field {
  return { key: MORE, label: name(MORE), otherwise: say("moreHint") };
}
