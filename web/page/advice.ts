// What to change: the plan, the other fixes, and what will not help.

import { copyButton } from "./clipboard";
import { type Child, element, fill } from "./dom";
import type { Edit, Fix, Incident, Plan } from "./json";
import { say } from "./words";

export function showPlan(plan: Plan | null | undefined, isAltered: boolean): void {
  const caveat = plan?.fits && isAltered && element("p", {}, say("alsoAbove"));
  fill("plan", ...(plan ? describe(plan) : []), caveat);
}

export function showFixes(incident: Incident | undefined): void {
  const { plan, fixes = [], ruled_out = [], causes = [], next_check } = incident ?? {};
  const leads = !plan?.fits;
  const others = fixes
    .filter(({ id }) => !plan?.fixes.includes(id))
    .map((fix, nth) =>
      element("li", {}, action(fix), ...edit(fix), ...command(leads && !nth ? fix.command : null)),
    );
  section("fixes", say(leads ? "try" : "or"), others, "ol");

  const useless = ruled_out.map(({ name, why }) =>
    element("li", {}, element("b", {}, sentence(name)), element("p", {}, why)),
  );
  section("useless", say("noHelp"), useless, "ul");

  const isDoubtful = (causes[0]?.confidence ?? "possible") === "possible";
  const heading = element("h2", {}, say(isDoubtful ? "findOut" : "confirm"));
  // A plan that fits is its own check.
  fill("check", ...(leads && next_check ? [heading, element("p", {}, next_check)] : []));
}

export function section(id: string, title: string, items: HTMLElement[], list: "ol" | "ul"): void {
  fill(id, ...(items.length ? [element("h2", {}, title), element(list, {}, ...items)] : []));
}

/** The style sheet gives it a capital. */
export function sentence(text: string): HTMLElement {
  return element("span", { className: "sentence" }, text);
}

function describe({ fits, verdict, outlook, steps, edits, command: whole }: Plan): Child[] {
  const heading = element("h2", { className: fits ? "good" : "bad" }, sentence(verdict));
  if (!fits) return [heading, outlook && element("p", {}, sentence(outlook))];
  const items = steps.map((step) => element("li", {}, action(step)));
  const list = element("ul", { className: "steps" }, ...items);
  return [heading, list, ...edits.flatMap(edit), ...command(whole)];
}

function action({ action, worth }: Fix): HTMLElement {
  const cost = element("span", { className: "worth" }, worth);
  return element("div", { className: "action" }, sentence(action), cost);
}

function edit({ goes_in, code }: Edit): Child[] {
  return [goes_in && element("p", { className: "quiet" }, goes_in), code && snippet(code)];
}

function command(whole: string | null): Child[] {
  return whole ? edit({ goes_in: say("command"), code: whole }) : [];
}

function snippet(code: string): HTMLElement {
  // A browser would break a flag after its dashes.
  const words = code.split(/(\s+)/).map((word) => (word.trim() ? element("span", {}, word) : word));
  const text = element("pre", { translate: false }, ...words);
  return element("div", { className: "snippet" }, text, copyButton(text));
}
