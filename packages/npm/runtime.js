// The host of the WebAssembly module: its imports, and the tasks that take turns on this thread.
//
// A static host cannot give a page shared memory, so a message reaches a search only if the search returns
// to the event loop. Binaryen's Asyncify lets it do that and go on later, from a stack of its own.

import { download } from "./download.js";

/** How long a task runs before the messages and the other tasks have their turn. */
const TURN_MILLISECONDS = 5;
const SLEEP_MILLISECONDS = 4;
/** `STACK_BYTES` in engines/search. */
const STACK_BYTES = 16 << 20;
/** Above the stack, for the locals of a paused task. */
const LOCALS_BYTES = 4 << 20;
const [UNWINDING, REWINDING] = [1, 2];

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** @type {(() => void)[]} */
const waitingForTurn = [];
/** @type {MessageChannel | undefined} */
let turns;

/** Waits for the event loop to go round. In a browser, a timer would take four milliseconds. */
const nextTurn = () => new Promise(resolve => {
  if (typeof setImmediate === "function") return setImmediate(resolve);
  turns ??= new MessageChannel();
  turns.port1.onmessage = () => waitingForTurn.shift()?.();
  waitingForTurn.push(() => resolve(null));
  turns.port2.postMessage(null);
});

/**
 * @typedef {object} Task
 * @property {number} top Where its stack ends, and its saved locals begin.
 * @property {number} turnEnds
 * @property {Promise<unknown>} [awaited] What the import that paused it will return.
 * @property {unknown} [result]
 * @property {Uint8Array} [reply] The bytes whose length it was last given.
 */

export class Program {
  /** @type {any} */
  #exports;
  /** @type {Task} The one that is running. */
  #task = { top: 0, turnEnds: 0 };
  #taskCount = 0;
  /** @type {number[]} */
  #spareStacks = [];
  /** @type {Uint8Array[]} The last message comes first. */
  #unread = [];
  /** @type {Uint8Array[]} Those that have come since. */
  #arrived = [];
  #inputHasEnded = false;
  #hasFailed = false;
  #onInput = () => {};
  #onEnd = () => {};
  /** @type {(error: unknown) => void} */
  #onFailure = () => {};

  /**
   * @param {string} name One of those in engines/wasm/src/lib.rs.
   * @param {(text: string) => void} onOutput It may get several lines at once.
   * @param {(game: string, download: Promise<unknown>) => void} [onDownload]
   */
  constructor(name, onOutput, onDownload) {
    this.onOutput = onOutput;
    this.onDownload = onDownload;
    this.send(name);
    /** @type {Promise<void>} Settles when the last task has ended, or one has failed. */
    this.ended = new Promise((resolve, reject) => [this.#onEnd, this.#onFailure] = [resolve, reject]);
    this.#start().catch(this.#onFailure);
  }

  /** @param {string | ArrayBuffer} message */
  send(message) {
    if (this.#inputHasEnded) return;
    this.#arrived.push(typeof message === "string" ? encoder.encode(message) : new Uint8Array(message));
    this.#onInput();
  }

  /** What has been sent is still obeyed. */
  endInput() {
    this.#inputHasEnded = true;
    this.#onInput();
  }

  async #start() {
    const { instance } = await WebAssembly.instantiate(await download("module"), { host: this.#imports() }).catch(error => {
      throw new Error(`cannot start diarch, which needs WebAssembly with SIMD: ${error.message}`);
    });
    this.#exports = instance.exports;
    this.#spawn(0);
  }

  #imports() {
    /** @type {(start: number, length: number) => Uint8Array} A pointer comes as a signed number. */
    const bytes = (start, length) => new Uint8Array(this.#exports.memory.buffer, start >>> 0, length);
    /** @type {(start: number, length: number) => string} */
    const text = (start, length) => decoder.decode(bytes(start, length));
    /** @type {Record<string, (start: number, length: number) => unknown>} */
    const imports = {
      now: () => performance.now(),
      random: () => Math.random() * 2 ** 32,
      send: (start, length) => this.onOutput(text(start, length)),
      spawn: task => this.#spawn(task),
      copy_reply: target => {
        const { reply = new Uint8Array() } = this.#task;
        bytes(target, reply.length).set(reply);
        delete this.#task.reply;
      },
      close_input: () => {
        this.#unread = [];
        this.#arrived = [];
        this.endInput();
      },
      fail: (start, length) => {
        throw new Error(text(start, length));
      },
      // scripts/wasm.py names these four to Asyncify.
      pause: () => this.#await(task => performance.now() < task.turnEnds ? null : nextTurn()),
      sleep: () => this.#await(() => new Promise(resolve => setTimeout(resolve, SLEEP_MILLISECONDS))),
      receive: () => this.#await(task => this.#receive(task)),
      download_network: (start, length) => this.#await(task => this.#downloadNetwork(task, text(start, length))),
    };
    return imports;
  }

  /** @param {Task} task */
  async #receive(task) {
    while (!this.#unread.length) {
      if (this.#arrived.length) this.#unread = this.#arrived.splice(0).reverse();
      else if (this.#inputHasEnded) return -1;
      else await new Promise(resolve => this.#onInput = () => resolve(null));
    }
    task.reply = this.#unread.pop();
    return task.reply?.length;
  }

  /** @type {(task: Task, game: string) => Promise<number>} */
  async #downloadNetwork(task, game) {
    const network = download(game === "chess" ? "chess" : "checkers");
    this.onDownload?.(game, network);
    return network.then(bytes => (task.reply = bytes).length, error => -(task.reply = encoder.encode(error.message)).length);
  }

  /**
   * Pauses the running task until a promise is kept, if `start` gives one. The module then calls the same
   * import again, to get the result.
   * @param {(task: Task) => Promise<unknown> | null} start
   */
  #await(start) {
    const [exports, task] = [this.#exports, this.#task];
    if (exports.asyncify_get_state() === REWINDING) {
      exports.asyncify_stop_rewind();
      return task.result;
    }
    const promise = start(task);
    if (!promise) return;
    task.awaited = promise;
    new Uint32Array(exports.memory.buffer, task.top, 2).set([task.top + 8, task.top + LOCALS_BYTES]);
    exports.asyncify_start_unwind(task.top);
  }

  /** @param {number} pointer */
  #spawn(pointer) {
    this.#taskCount++;
    // It starts once the running task has left the module.
    Promise.resolve(pointer).then(pointer => this.#run(pointer)).then(() => --this.#taskCount || this.#onEnd(), error => {
      this.#hasFailed = true;
      const isTrap = error instanceof WebAssembly.RuntimeError;
      this.#onFailure(isTrap ? new Error(`diarch ran out of memory, or met a fault of its own (${error.message})`) : error);
    });
  }

  /** @param {number} pointer */
  async #run(pointer) {
    const { run_task, allocate_stack, __stack_pointer: stackPointer } = this.#exports;
    const stack = this.#spareStacks.pop() ?? allocate_stack(STACK_BYTES + LOCALS_BYTES) >>> 0;
    if (!stack) throw new Error("there is no memory left for a search");
    /** @type {Task} */
    const task = { top: stack + STACK_BYTES, turnEnds: 0 };
    const idlePlace = stackPointer.value;
    let place = task.top;
    while (!this.#hasFailed) {
      if (task.awaited) this.#exports.asyncify_start_rewind(task.top);
      this.#task = task;
      task.turnEnds = performance.now() + TURN_MILLISECONDS;
      stackPointer.value = place;
      run_task(pointer);
      [place, stackPointer.value] = [stackPointer.value, idlePlace];
      if (this.#exports.asyncify_get_state() !== UNWINDING) break;
      this.#exports.asyncify_stop_unwind();
      task.result = await task.awaited;
    }
    this.#spareStacks.push(stack);
  }
}
