// All that the page shows at one moment, as the worker answers it.

import type { Engine } from "./engine";
import type { Estimate, Incident, Question, Report } from "./json";
import type { Query, Refusals } from "./worker";

export interface View {
  query: Query;
  questions: Question[];
  refusals: Record<"answers" | "changes" | "planned", Refusals>;
  report?: Report;
  root?: Incident;
  /** Of the failed job with its changes, or of one that has not run. */
  estimate?: Estimate;
  /** As the command would print it: the estimate of a job that has not run, or else the report. */
  json?: string;
}

export async function consult(engine: Engine, query: Query): Promise<View> {
  const { lang, sources } = query;
  const [questions, answers, changes, planned, json] = await Promise.all([
    engine.call("questions", lang),
    engine.call("refusals", query.answers, lang),
    engine.call("refusals", query.changes, lang),
    engine.call("refusals", query.planned, lang),
    sources.length ? engine.call("diagnose", query) : undefined,
  ]);
  const report = json ? (JSON.parse(json) as Report) : undefined;
  const view: View = {
    query,
    questions: JSON.parse(questions) as Question[],
    refusals: { answers, changes, planned },
    report,
    root: report?.incidents[0],
    json,
  };

  // Leaving a refused value out would give a verdict on some other job.
  const isRefused = (refusals: Refusals) => [...refusals.values()].some(Boolean);
  if (view.root) {
    const isChanged = view.root.plan && changes.size > 0 && !isRefused(changes);
    return { ...view, estimate: read(isChanged ? await engine.call("refit", query) : undefined) };
  }
  const fit = isRefused(planned) ? undefined : await engine.call("fit", query);
  return { ...view, estimate: read(fit), json: fit ?? json };
}

function read(json?: string): Estimate | undefined {
  return json ? (JSON.parse(json) as Estimate) : undefined;
}
