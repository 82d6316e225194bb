// Joins the inputs to the worker, and its answers to the page.

import { showFixes, showPlan } from "./advice";
import { copyButton } from "./clipboard";
import { type Link, showDiagnosis, showEstimate, showMemory } from "./diagnosis";
import { announce, button, fill, find, holdingFocusStill } from "./dom";
import { Engine, Interrupted } from "./engine";
import { Forms } from "./forms";
import { offerIntake } from "./intake";
import type { Line } from "./json";
import { offerPreferences } from "./preferences";
import { Sources } from "./sources";
import { type View, consult } from "./view";
import { closeViewer, openViewer } from "./viewer";
import { say } from "./words";

const output = find("output", HTMLElement);
const engine = new Engine();
const forms = new Forms(refresh);
const sources = new Sources(engine, () => {
  forms.yieldToFiles();
  closeViewer();
  refresh();
});
let isStale = false;

/** Changes that come while the worker is busy are answered once, together. */
function refresh(): void {
  isStale = true;
  if (output.ariaBusy !== "true") void catchUp();
}

async function catchUp(): Promise<void> {
  output.ariaBusy = "true";
  while (isStale) {
    isStale = false;
    await update().catch(complain);
  }
  output.ariaBusy = "false";
}

async function update(): Promise<void> {
  await sources.sync();
  const query = forms.query(sources.accepted.map(({ id }) => id));
  const view = await consult(engine, query);
  if (forms.turnTo(view.root)) isStale = true;
  if (!isStale) holdingFocusStill(() => show(view));
}

function complain(error: unknown): void {
  if (error instanceof Interrupted) return;
  fill("trouble", `${say("crashed")} ${String(error)}`);
}

function show(view: View): void {
  const { report, root, estimate, json } = view;
  fill("trouble");
  find("intro", HTMLElement).hidden = Boolean(report);
  showDiagnosis(report, links(report?.files ?? []));
  forms.show(view);
  if (estimate) showEstimate(estimate);
  else showMemory(root);
  showPlan((estimate ?? root)?.plan, Boolean(estimate && report && forms.altersJob));
  showFixes(estimate ? undefined : root);

  find("sharing", HTMLElement).hidden = !(root ?? estimate);
  find("share", HTMLElement).onclick = () => void share(view).catch(complain);
  fill("json", json);
  announce((estimate ?? root)?.headline ?? (report ? say("nothingFound") : ""));
}

function links(files: string[]): Link {
  return (place) => {
    const source = sources.cited(place.file, files);
    if (place.line === null || !source) return null;
    const jump = async () => {
      const lines = JSON.parse(await engine.call("lines", source.id)) as Line[];
      openViewer(source.name ?? say("pasted"), lines, place);
    };
    const file = sources.accepted.length > 1 && source.name;
    const label = file ? `${file}:${place.line}` : say("line", place.line);
    return button(label, "cite", () => void jump().catch(complain));
  };
}

async function share({ query, root }: View): Promise<void> {
  const preview = find("markdown", HTMLElement);
  preview.textContent = (await engine.call("bugReport", query, Boolean(root))) ?? "";
  fill("copy-report", Object.assign(copyButton(preview), { autofocus: true }));
  find("bug-report", HTMLDialogElement).showModal();
}

offerPreferences(() => {
  sources.show();
  closeViewer();
  refresh();
});
offerIntake(sources, (settings) => forms.planned.reset(settings));
find("dismiss", HTMLElement).addEventListener("click", () =>
  find("bug-report", HTMLDialogElement).close(),
);
