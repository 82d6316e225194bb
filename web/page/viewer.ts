// The log around a cited line.

import { button, element, fill, find } from "./dom";
import type { Line, Place } from "./json";
import { say } from "./words";

/** Lines on each side. A log can have tens of thousands, which would take seconds to lay out. */
const REACH = 150;

const viewer = find("viewer", HTMLElement);
let opener: Element | null = null;

export function openViewer(title: string, lines: Line[], { line, quote }: Place): void {
  // Lines that were packed into one share a number, and very short ones may have lost theirs.
  const quoted = lines.findIndex(
    ([number, text]) => number === line && quote && text.includes(quote),
  );
  const cited = quoted >= 0 ? quoted : lines.findLastIndex(([number]) => number <= (line ?? 0));
  opener = document.activeElement;
  viewer.hidden = false;
  find("viewer-title", HTMLElement).textContent = title;

  const showAround = (middle: number) => {
    const [from, to] = [Math.max(middle - REACH, 0), middle + REACH];
    const rows = lines
      .slice(from, to)
      .map((own, nth) => (from + nth === cited ? citedRow(own, quote ?? "") : row(own)));
    fill(
      "lines",
      from > 0 && button(say("earlierLines"), "", () => showAround(from)),
      ...rows,
      to < lines.length && button(say("laterLines"), "", () => showAround(to)),
    );
    const [target, list] = [rows[middle - from], find("lines", HTMLElement)];
    if (!target) return;
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    list.scrollTop = (target.querySelector("mark") ?? target).offsetTop - list.clientHeight / 3;
  };
  showAround(Math.max(cited, 0));
}

export function closeViewer(): void {
  const hadFocus = viewer.contains(document.activeElement);
  viewer.hidden = true;
  fill("lines");
  if (hadFocus && opener instanceof HTMLElement) opener.focus();
}

function row([number, text]: Line, ...shown: (Node | string)[]): HTMLElement {
  return element(
    "div",
    { className: "line" },
    element("span", { className: "number" }, String(number)),
    element("span", {}, ...(shown.length ? shown : [text])),
  );
}

/** A flattened traceback is one line, so the quoted part is marked within it. */
function citedRow(line: Line, quote: string): HTMLElement {
  const [, text] = line;
  const at = quote ? text.indexOf(quote) : -1;
  const [start, end] = at < 0 ? [0, text.length] : [at, at + quote.length];
  const mark = element("mark", {}, text.slice(start, end));
  return Object.assign(row(line, text.slice(0, start), mark, text.slice(end)), {
    ariaCurrent: "true",
  });
}

find("viewer-close", HTMLElement).addEventListener("click", closeViewer);
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeViewer();
});
