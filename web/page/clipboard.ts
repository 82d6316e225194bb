// Copies exactly what an element shows.

import { announce, button } from "./dom";
import { say } from "./words";

const NOTICE_MS = 2000;

export function copyButton(shown: HTMLElement): HTMLButtonElement {
  const made = button(say("copy"), "copy", () => {
    void copy(shown).then((notice) => {
      made.textContent = notice;
      announce(notice);
      setTimeout(() => (made.textContent = say("copy")), NOTICE_MS);
    });
  });
  return made;
}

async function copy(shown: HTMLElement): Promise<string> {
  try {
    await navigator.clipboard.writeText(shown.textContent);
    return say("copied");
  } catch {
    // A page that is served over plain HTTP has no clipboard.
    getSelection()?.selectAllChildren(shown);
    return say("selected");
  }
}
