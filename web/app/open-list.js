// The games or the puzzles that are open, and the menu of where they may come from.

import { control, counted, element, html } from "../shared/dom.js";
import { Latest, host, request } from "./engine.js";
import { Refusal, tell } from "./messages.js";
import { Store } from "./storage.js";
import { saveWorkspace, workspace } from "./workspace.js";
/** @import { Source } from "./workspace.js" */

const COMPLAINTS_SHOWN = 200;

/** @type {Store<{ name: string, content: Blob | any[] }>} A file, or items that the page has made itself. */
const uploads = new Store("uploads");

/** @template Item */
export class OpenList {
  /** @type {Item[]} */
  items = [];
  /** More items may come. That includes the wait for a file that was open before a reload. */
  isLoading = false;
  unreadable = 0;
  /** Called as the items arrive. */
  onChange = () => {};
  /** @type {{ name: string, content: Blob | Item[] } | undefined} */
  #upload;
  /** @type {string[]} */
  #complaints = [];
  #loading = new Latest();

  /**
   * @param {"games" | "puzzles"} kind
   * @param {string} noFile What the menu says for none.
   * @param {(first: Item) => unknown} onOpen The user has opened a file, and its first item is there.
   */
  constructor(kind, noFile, onOpen) {
    this.kind = kind;
    this.noFile = noFile;
    this.onOpen = onOpen;
    this.menu = control(`${kind}-source`);
    this.menu.onchange = () => this.#choose(this.#sources[Number(this.menu.value)]);
  }

  get source() {
    return workspace.sources[this.kind];
  }

  /** Opens what the tab had open before. */
  async restore(opensSource = true) {
    this.isLoading = true;
    this.#upload = await uploads.get(workspace.id + this.kind);
    const source = this.#sources.find(it => opensSource && isSame(it, this.source));
    this.#begin(source);
    if (source) await this.#read(source, this.#upload?.content, () => {});
  }

  /** @param {string} name A file of the command line's. */
  openNamed(name) {
    return this.#choose({ name, isUpload: false });
  }

  /**
   * @param {string} name
   * @param {Blob | Item[]} content
   */
  async upload(name, content) {
    if (content instanceof Blob && content.size > host.uploadLimit) {
      throw new Refusal(`${name} is larger than the ${host.uploadLimit >> 20} MiB that the page takes. ` +
        "The installed program opens a larger one that is named on its command line.");
    }
    await this.#read({ name, isUpload: true }, content, first => {
      this.#upload = { name, content };
      uploads.put(workspace.id + this.kind, this.#upload);
      this.#drawMenu();
      this.onOpen(first);
    });
  }

  /** @returns {(Source | undefined)[]} */
  get #sources() {
    const upload = this.#upload ? [{ name: this.#upload.name, isUpload: true }] : [];
    return [undefined, ...host.files.map(name => ({ name, isUpload: false })), ...upload];
  }

  /** @param {Source | undefined} source */
  async #choose(source) {
    this.#loading.stop();
    if (source) await this.#read(source, this.#upload?.content, this.onOpen).finally(() => this.#drawMenu());
    else this.#begin(undefined);
  }

  /**
   * The list that is open stays so unless the new one has something to show.
   * @param {Source} source
   * @param {Blob | Item[] | undefined} content The upload's.
   * @param {(first: Item) => unknown} onFirst
   */
  async #read(source, content, onFirst) {
    const signal = this.#loading.start();
    let hasBegun = false;
    /** @type {string[]} */
    const early = [];
    /** @param {{ items: Item[], complaints: string[] }} batch */
    const onProgress = ({ items, complaints }) => {
      if (!hasBegun && !items.length) return void complaints.forEach(complaint => early.push(complaint));
      if (!hasBegun) this.#begin(source, early);
      for (const item of items) this.items.push(item);
      for (const complaint of complaints) this.#complaints.push(complaint);
      if (!hasBegun) onFirst(items[0]);
      hasBegun = true;
      this.#draw();
    };
    try {
      const upload = source.isUpload ? content : undefined;
      if (Array.isArray(upload)) return onProgress({ items: upload, complaints: [] });
      const message = { type: "open", name: source.name, puzzles: this.kind === "puzzles", game: presumedGame(source.name) };
      const { unreadable, cutAt } = await request(message, { signal, onProgress, upload });
      if (!hasBegun) throw new Refusal(early[0] ?? `${source.name} holds no ${this.kind}.`);
      this.unreadable = unreadable;
      if (cutAt) tell(`Only the first ${cutAt.toLocaleString("en")} ${this.kind} of ${source.name} are shown.`);
    } finally {
      if (!signal.aborted) this.isLoading = false;
      this.#draw();
    }
  }

  /** @type {(source: Source | undefined, complaints?: string[]) => void} */
  #begin(source, complaints = []) {
    [this.items, this.#complaints, this.unreadable, this.isLoading] = [[], complaints, 0, Boolean(source)];
    workspace.sources[this.kind] = source;
    saveWorkspace();
    this.#drawMenu();
    this.#draw();
  }

  #drawMenu() {
    const sources = this.#sources;
    const label = (/** @type {Source | undefined} */ source) =>
      source?.isUpload ? source.name : source?.name.replace(/.*[/\\]/, "") ?? this.noFile;
    this.menu.replaceChildren(...sources.map((source, value) => html("option", { value }, [label(source)])));
    this.menu.value = String(sources.findIndex(source => isSame(source, this.source)));
  }

  #draw() {
    const [details, complaints] = [element(`${this.kind}-complaints`), this.#complaints];
    details.hidden = !complaints.length;
    const which = complaints.length > COMPLAINTS_SHOWN ? `; the first ${COMPLAINTS_SHOWN}` : "";
    details.replaceChildren(html("summary", {}, [`${counted(complaints.length, "problem")} in the file${which}`]),
      ...complaints.slice(0, COMPLAINTS_SHOWN).map(complaint => html("p", {}, [complaint])));
    this.onChange();
  }
}

/** @type {(a: Source | undefined, b: Source | undefined) => boolean} */
const isSame = (a, b) => a?.name === b?.name && a?.isUpload === b?.isUpload;

/** @param {string} name The engine goes by the extension where there is one. */
const presumedGame = name => /\.p[gd]n\b/i.test(name) ? null : workspace.game;
