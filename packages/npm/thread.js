// worker.js on a thread of Node's.

/** Node 20 can give each call of the search 40 KB of stack, so its main thread has room for only 25 plies. */
const STACK_MEGABYTES = 64;

/** @param {string} name The program to run. */
export function startThread(name) {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  return new Worker(new URL("worker.js", import.meta.url), {
    workerData: name,
    // A worker refuses some of the flags that it would inherit, such as --input-type.
    execArgv: [],
    resourceLimits: { stackSizeMb: STACK_MEGABYTES },
  });
}
