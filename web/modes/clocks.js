// The two clocks beside the players' names. The engine says what each has left, and the page counts down.

import { COLOURS } from "../shared/games.js";
/** @import { Viewer } from "../shared/viewer.js" */

const LOW_MILLISECONDS = 10_000;

/** @param {number} milliseconds */
function clockText(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const tenths = milliseconds < LOW_MILLISECONDS ? `.${Math.floor(milliseconds / 100) % 10}` : "";
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}${tenths}`;
}

export class Clocks {
  /** @type {Map<Colour, number>} When they were set. */
  #left = new Map();
  /** @type {Colour | null} */
  #running = null;
  #since = 0;
  #timer = 0;

  /**
   * @param {Viewer} viewer
   * @param {() => void} onTick Called each second while a clock runs, and when its flag falls.
   */
  constructor(viewer, onTick) {
    this.viewer = viewer;
    this.onTick = onTick;
  }

  /** @type {(game: Game, left: (number | null)[], running: Colour | null) => void} `left` is by side. */
  set(game, left, running) {
    this.pause();
    this.#left = new Map(left.flatMap((time, side) => time === null ? [] : [[COLOURS[game][side], time]]));
    [this.#running, this.#since] = [running, performance.now()];
    if (!running || !this.#left.size) return;
    let ticks = 0, hadFallen = false;
    this.#timer = window.setInterval(() => {
      this.draw();
      const { hasFallen } = this;
      if (++ticks % 10 === 0 || hasFallen && !hadFallen) this.onTick();
      hadFallen = hasFallen;
    }, 100);
  }

  /** The milliseconds since the clocks were set. */
  get spent() {
    return this.#left.size ? Math.round(performance.now() - this.#since) : 0;
  }

  get hasFallen() {
    return this.#running !== null && this.#timeOf(this.#running) === 0;
  }

  pause() {
    clearInterval(this.#timer);
  }

  hide() {
    this.set("chess", [], null);
    this.draw();
  }

  draw() {
    for (const colour of COLOURS.chess) {
      const [clock, time] = [this.viewer.clockOf(colour), this.#timeOf(colour)];
      clock.textContent = time === undefined ? "" : clockText(time);
      clock.classList.toggle("running", colour === this.#running);
      clock.classList.toggle("low", time !== undefined && time < LOW_MILLISECONDS);
    }
  }

  /** @param {Colour} colour */
  #timeOf(colour) {
    const left = this.#left.get(colour);
    return left === undefined || colour !== this.#running ? left : Math.max(0, left - this.spent);
  }
}
