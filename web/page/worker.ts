// Runs the library off the page's thread, and keeps what it has read.

import init, { Job, type Log, Scanner, expected, questions } from "whyoom-web";
import packed from "../../target/web/whyoom_web_bg.wasm.gz";
import sample from "../../fixtures/quickstart.log";
import type { Lang } from "./words";

const PIECE = 1 << 20;

/** Each field's settings, as `KEY=VALUE`. */
export type Settings = Record<string, string[]>;

export type Refusals = Map<string, string | undefined>;

export interface Query {
  sources: number[];
  lang: Lang;
  /** Facts of the run that failed. */
  answers: Settings;
  /** What would be different in its next run. */
  changes: Settings;
  /** A job that has not run, and its card. */
  planned: Settings;
}

export type Calls = typeof calls;
export interface Request {
  id: number;
  name: keyof Calls;
  args: unknown[];
}
export type Reply = { id: number; result: unknown } | { read: number } | { error: string };

const logs = new Map<number, Log>();

const reply = (message: Reply) => postMessage(message);

const refusal = (settings: string[], lang: Lang) =>
  settings.map((setting) => expected(setting, lang)).find(Boolean);

const accepted = (settings: Settings) =>
  Object.values(settings)
    .flat()
    .filter((setting) => !expected(setting, "en"));

function scan(text: string): Log {
  const scanner = new Scanner();
  scanner.feed(new TextEncoder().encode(text));
  return scanner.finish();
}

function job({ sources, lang }: Query, settings: Settings, asMarkdown = false): Job {
  const whole = new Job(accepted(settings), lang, asMarkdown);
  sources.flatMap((id) => logs.get(id) ?? []).forEach((log) => whole.add(log));
  return whole;
}

function fit(query: Query, asMarkdown = false): string | undefined {
  const card = accepted(query.planned).findLast((setting) => setting.startsWith("card="));
  return card && job(query, query.planned, asMarkdown).fit(card.slice("card=".length));
}

const calls = {
  paste(id: number, text: string): void {
    logs.set(id, scan(text));
  },

  /** False if the browser cannot read it. */
  async read(id: number, name: string, blob: Blob): Promise<boolean> {
    const scanner = new Scanner();
    for (let at = 0; at < blob.size; at += PIECE) {
      const piece = await blob
        .slice(at, at + PIECE)
        .arrayBuffer()
        .catch(() => null);
      if (!piece) {
        scanner.free();
        return false;
      }
      scanner.feed(new Uint8Array(piece));
      reply({ read: at + piece.byteLength });
    }
    logs.set(id, scanner.finish(name));
    return true;
  },

  forget(id: number): void {
    logs.get(id)?.free();
    logs.delete(id);
  },

  diagnose: (query: Query) => job(query, query.answers).diagnose(),
  refit: (query: Query) => job(query, query.answers).refit(accepted(query.changes)),
  fit: (query: Query) => fit(query),
  bugReport: (query: Query, hasRun: boolean) =>
    hasRun ? job(query, query.answers, true).diagnose() : fit(query, true),
  /** For each field that is refused, what it should hold. */
  refusals: (settings: Settings, lang: Lang): Refusals =>
    new Map(Object.entries(settings).map(([key, own]) => [key, refusal(own, lang)])),
  lines: (id: number) => logs.get(id)?.lines() ?? "[]",
  questions,
};

async function start(): Promise<void> {
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  await init({ module_or_path: await new Response(unpacked).arrayBuffer() });
  // Code is compiled, and the library's tables are built, on first use. This spares the first paste.
  const rehearsal = new Job([], "en", false);
  rehearsal.add(scan(sample));
  rehearsal.diagnose();
}

const started = start();

addEventListener("message", ({ data: { id, name, args } }: MessageEvent<Request>) => {
  started
    .then(() => (calls[name] as (...args: unknown[]) => unknown)(...args))
    .then((result) => reply({ id, result }))
    .catch((error: unknown) => reply({ error: String(error) }));
});
