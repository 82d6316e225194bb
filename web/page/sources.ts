// The paste and the files of one job, and their way into the worker.

import { type Child, button, element, fill } from "./dom";
import type { Engine } from "./engine";
import { type Phrase, say } from "./words";

// The words `tooLarge` and `tooMany` state these.
const MAX_SIZE = 2 ** 31;
const MAX_FILES = 100;

interface Paste {
  id: number;
  name?: undefined;
  text: string;
}

interface Added {
  id: number;
  name: string;
  blob: Blob;
  refusal?: Phrase;
}

export type Source = Paste | Added;

export class Sources {
  #paste?: Paste;
  #files: Added[] = [];
  #reading?: Added;
  #wereTooMany = false;
  #count = 0;
  #progress = element("progress");

  constructor(
    private readonly engine: Engine,
    private readonly onChange: () => void,
  ) {
    engine.onProgress = (bytes) => (this.#progress.value = bytes);
  }

  /** In the order in which the library gets them. */
  get accepted(): Source[] {
    return [this.#paste ?? [], this.#readable].flat();
  }

  get #readable(): Added[] {
    return this.#files.filter(({ refusal }) => !refusal);
  }

  /** The source that a report cites. It masks secrets in names, so those are matched by position. */
  cited(file: string | null, files: string[]): Source | undefined {
    return file === null ? this.#paste : this.#readable[files.indexOf(file)];
  }

  paste(text: string): void {
    if (text === (this.#paste?.text ?? "")) return;
    this.#paste = text.trim() ? { id: this.#count++, text } : undefined;
    this.#changed();
  }

  /** A file replaces an earlier one of its name, unless they come together. */
  add(files: File[]): void {
    const taken = files.slice(0, MAX_FILES);
    const added = taken.map((file, nth): Added => {
      const namesakes = taken.slice(0, nth).filter(({ name }) => name === file.name).length;
      return {
        id: this.#count++,
        name: namesakes ? `${namesakes + 1}/${file.name}` : file.name,
        blob: file,
        refusal: file.size > MAX_SIZE ? "tooLarge" : undefined,
      };
    });
    const kept = this.#files.filter((old) => added.every(({ name }) => name !== old.name));
    this.#files = [...kept, ...added].slice(0, MAX_FILES);
    this.#changed(kept.length + files.length > MAX_FILES);
  }

  clear(): void {
    [this.#paste, this.#files] = [undefined, []];
    this.#changed();
  }

  /** Has the worker hold these sources, and no others. */
  async sync(): Promise<void> {
    const { engine } = this;
    for (const id of engine.known) {
      if (this.accepted.some((source) => source.id === id)) continue;
      engine.known.delete(id);
      engine.tell("forget", id);
    }
    if (this.#paste && !engine.known.has(this.#paste.id)) {
      engine.known.add(this.#paste.id);
      engine.tell("paste", this.#paste.id, this.#paste.text);
    }
    const unread = () => this.#readable.find(({ id }) => !engine.known.has(id));
    try {
      while ((this.#reading = unread())) {
        const source = this.#reading;
        Object.assign(this.#progress, { max: source.blob.size, value: 0, ariaLabel: source.name });
        this.show();
        if (await engine.call("read", source.id, source.name, source.blob)) {
          engine.known.add(source.id);
        } else {
          source.refusal = "unreadable";
        }
      }
    } finally {
      this.#reading = undefined;
      this.show();
    }
  }

  show(): void {
    const excess = this.#wereTooMany && element("li", {}, problem("tooMany"));
    fill("files", ...this.#files.map((source) => this.#row(source)), excess);
  }

  #row(source: Added): HTMLElement {
    const remove = button("×", "plain", () => {
      this.#files = this.#files.filter((other) => other !== source);
      document.getElementById("pick")?.focus();
      this.#changed();
    });
    remove.ariaLabel = `${say("remove")} ${source.name}`;
    return element(
      "li",
      {},
      element("span", { className: "name" }, source.name),
      element("span", { className: "quiet" }, size(source.blob.size)),
      remove,
      source === this.#reading && this.#progress,
      problem(source.refusal ?? (source.blob.size === 0 ? "empty" : undefined)),
    );
  }

  #changed(wereTooMany = false): void {
    this.#wereTooMany = wereTooMany;
    if (this.#reading && !this.#files.includes(this.#reading)) this.engine.restart();
    this.show();
    this.onChange();
  }
}

function problem(phrase?: Phrase): Child {
  return phrase && element("p", { className: "problem", role: "alert" }, say(phrase));
}

function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 3);
  const unit = ["B", "KiB", "MiB", "GiB"][power] ?? "";
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${unit}`;
}
