// What failed and why, with a link from each piece of evidence to its line.

import { section, sentence } from "./advice";
import { type Child, element, fill, find } from "./dom";
import type { Cause, Estimate, Incident, Place, Report } from "./json";
import { draw } from "./picture";
import { say } from "./words";

export type Link = (place: Place) => Child;

export function showDiagnosis(report: Report | undefined, link: Link): void {
  const [root, ...others] = report?.incidents ?? [];
  const [first, ...rest] = root?.causes ?? [];
  const notes = (report?.notes ?? []).map((note) => element("p", { className: "problem" }, note));
  const opening = root
    ? [
        element(
          "h2",
          { className: root.status === "recovered" ? "good" : "bad" },
          sentence(root.headline),
        ),
        element("p", { className: "quiet" }, root.whereabouts.join(" · "), " ", link(root)),
      ]
    : [report && element("h2", {}, say("nothingFound")), report && element("p", {}, report.hint)];
  fill("failure", ...opening, ...notes, first && cause(first, link));

  fill("runners-up", ...rest.map((other) => cause(other, link)));
  find("other-causes", HTMLElement).hidden = rest.length === 0;

  const items = others.map((other) => element("li", {}, other.headline, " ", link(other)));
  section("others", say("also"), items, "ul");
}

export function showMemory(incident: Incident | undefined): void {
  const remarks = (incident?.remarks ?? []).map((text) => element("p", {}, sentence(text)));
  fill("memory", incident?.picture && draw(incident.picture), ...remarks);
}

export function showEstimate({ fits, headline, remark, picture }: Estimate): void {
  const className = fits === null ? "unsure" : fits ? "good" : "bad";
  fill(
    "memory",
    element("h3", { className }, sentence(headline)),
    remark && element("p", {}, remark),
    picture && draw(picture),
  );
}

function cause({ title, confidence, confidence_name, evidence }: Cause, link: Link): HTMLElement {
  // A reason comes once for each line that it rests on.
  const reasons = [...new Set(evidence.map(({ text }) => text))].map((text) => {
    const links = evidence.filter((own) => own.text === text).flatMap((own) => [" ", link(own)]);
    return element("li", {}, text, ...links);
  });
  const badge = element("span", { className: `badge ${confidence}` }, confidence_name);
  return element(
    "div",
    { className: "cause" },
    element("h3", {}, badge, " ", sentence(title)),
    element("ul", {}, ...reasons),
  );
}
