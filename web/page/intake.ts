// The ways in: typing, pasting, dropping, picking, and the examples.

import { button, fill, find } from "./dom";
import { EXAMPLES, type Example } from "./examples";
import type { Sources } from "./sources";
import { say } from "./words";

/** A text box lays out all that it holds, so a longer paste is taken as a file. */
const MAX_SHOWN = 50_000;

const box = find("paste", HTMLTextAreaElement);
/** Whether the box holds an untouched example, which gives way to the user's own input. */
let isExample = false;

export function offerIntake(sources: Sources, plan: (settings?: Example["planned"]) => void): void {
  const read = (example = false) => {
    isExample = example;
    sources.paste(box.value);
    document.body.classList.toggle("in-use", sources.accepted.length > 0 && !isExample);
  };
  const add = (files: File[]) => {
    if (isExample) box.value = "";
    sources.add(files);
    read();
  };
  const startWith = ({ title, log = "", planned }: Partial<Example>) => {
    box.value = log;
    sources.clear();
    read(title !== undefined);
    plan(planned);
  };

  box.addEventListener("input", () => read());
  find("clear", HTMLElement).addEventListener("click", () => startWith({}));
  offerExamples(startWith);
  offerPasting(add);
  offerPicking(add);
  offerDropping(add);
  // Something may have been pasted before this script ran.
  startWith({ log: box.value });
}

function offerExamples(start: (example: Example) => void): void {
  const offer = (example: Example) => {
    const made = button(say(example.title), "example", () => {
      start(example);
      // On a phone the report is below the fold.
      const output = find("output", HTMLElement);
      if (output.getBoundingClientRect().top > innerHeight / 3) output.scrollIntoView();
    });
    made.dataset.say = example.title;
    return made;
  };
  fill("examples", ...EXAMPLES.map(offer));
}

/** The browser itself puts text in the box, so that it can be undone. */
function offerPasting(add: (files: File[]) => void): void {
  document.addEventListener("paste", (event) => {
    if (!event.clipboardData || event.target instanceof HTMLInputElement) return;
    const text = event.clipboardData.getData("text/plain");
    const files = [...event.clipboardData.files];
    // Office programs put a picture beside their text, and file managers a name beside a file.
    if (files.length > 0 && !text.includes("\n")) {
      event.preventDefault();
      add(files);
      return;
    }
    if (event.target !== box || isExample) {
      box.focus();
      box.select();
    }
    if (text.length > MAX_SHOWN) {
      event.preventDefault();
      box.setRangeText("");
      add([new File([text], "pasted.log")]);
    }
  });
}

function offerPicking(add: (files: File[]) => void): void {
  const picker = find("picker", HTMLInputElement);
  find("pick", HTMLElement).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    add([...(picker.files ?? [])]);
    picker.value = "";
  });
}

function offerDropping(add: (files: File[]) => void): void {
  const veil = find("veil", HTMLElement);
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    veil.hidden = false;
  });
  veil.addEventListener("dragleave", () => (veil.hidden = true));
  document.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    veil.hidden = true;
    add([...(event.dataTransfer?.files ?? [])]);
  });
}
