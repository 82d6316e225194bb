// The ways in: typing, pasting, dropping and picking.

import { find } from "./dom";
import type { Sources } from "./sources";

/** A text box lays out all that it holds, so a longer paste is taken as a file. */
const MAX_SHOWN = 50_000;

export function offerIntake(sources: Sources): void {
  const [box, picker] = [find("paste", HTMLTextAreaElement), find("picker", HTMLInputElement)];
  const veil = find("veil", HTMLElement);

  box.addEventListener("input", () => sources.paste(box.value));
  find("pick", HTMLElement).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    sources.add([...(picker.files ?? [])]);
    picker.value = "";
  });

  document.addEventListener("paste", (event) => {
    if (!event.clipboardData || event.target instanceof HTMLInputElement) return;
    const text = event.clipboardData.getData("text/plain");
    const files = [...event.clipboardData.files];
    if (text.length > MAX_SHOWN) {
      sources.add([new File([text], "pasted.log")]);
    } else if (files.length > 0 && !text.includes("\n")) {
      // Office programs put a picture beside their text, and file managers a name beside a file.
      sources.add(files);
    } else if (event.target !== box && text) {
      box.value = text;
      sources.paste(box.value);
    } else {
      return;
    }
    event.preventDefault();
  });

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
    sources.add([...(event.dataTransfer?.files ?? [])]);
  });
}
