// Memory as a bar, over a rule as long as the card. Each part has a pattern as well as a colour.

import { element } from "./dom";
import type { Picture } from "./json";

export function draw({ parts, label, room, room_label, caption }: Picture): HTMLElement {
  const total = parts.reduce((sum, part) => sum + part.bytes, 0);
  const sized = (made: HTMLElement, bytes: number) => {
    made.style.width = `${(100 * bytes) / Math.max(total, room, 1)}%`;
    return made;
  };
  const slices = parts.map(({ id, name, size, bytes }) =>
    sized(element("span", { className: `part ${id}`, title: `${name} ${size}` }), bytes),
  );
  const rows = parts.map(({ id, name, size, sum }) =>
    element(
      "li",
      {},
      element("span", { className: `part ${id}` }),
      element("span", {}, name),
      element("b", {}, size),
      element("span", { className: "quiet sum" }, sum),
    ),
  );
  const card = sized(element("span", { className: "card" }), room);
  return element(
    "figure",
    { className: "picture" },
    label && element("p", { className: "needs sentence" }, label),
    element("div", { className: "bar" }, ...slices, card),
    sized(element("p", { className: "room" }, element("span", {}, room_label)), room),
    element("ul", { className: "legend" }, ...rows),
    caption && element("figcaption", { className: "quiet sentence" }, caption),
  );
}
