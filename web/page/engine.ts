// The page's end of the worker.

import type { Calls, Reply, Request } from "./worker";

/** What a call ends in if the worker is replaced under it. */
export class Interrupted extends Error {}

const address = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

export class Engine {
  /** The sources that the worker has read. */
  readonly known = new Set<number>();
  onProgress?: (bytes: number) => void;
  #worker = this.#start();
  #waiting = new Map<number, { resolve: (result: never) => void; reject: (why: Error) => void }>();
  #count = 0;

  call<Name extends keyof Calls>(
    name: Name,
    ...args: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    return new Promise((resolve, reject) => {
      const id = this.#count++;
      this.#waiting.set(id, { resolve, reject });
      this.#worker.postMessage({ id, name, args } satisfies Request);
    });
  }

  /** Calls are made in order, so nothing has to wait for this one. If it fails, so do the next. */
  tell<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>): void {
    this.#worker.postMessage({ id: this.#count++, name, args } satisfies Request);
  }

  /** Only this stops a worker at once, and only this mends WebAssembly that has trapped. */
  restart(why: Error = new Interrupted()): void {
    this.#worker.terminate();
    this.#worker = this.#start();
    this.known.clear();
    this.#fail(why);
  }

  #start(): Worker {
    const worker = new Worker(address);
    worker.addEventListener("error", (event) => this.#fail(new Error(event.message)));
    worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
      if ("read" in data) {
        this.onProgress?.(data.read);
      } else if ("error" in data) {
        this.restart(new Error(data.error));
      } else {
        this.#waiting.get(data.id)?.resolve(data.result as never);
        this.#waiting.delete(data.id);
      }
    });
    return worker;
  }

  #fail(why: Error): void {
    this.#waiting.forEach(({ reject }) => reject(why));
    this.#waiting.clear();
  }
}
