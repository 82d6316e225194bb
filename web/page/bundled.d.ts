// What bundle.js puts into the scripts.

declare const WORKER_SOURCE: string;

declare module "*.log" {
  const text: string;
  export default text;
}

declare module "*.gz" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
