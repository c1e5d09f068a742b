// Starts the page, and opens what the user gives it.

import "../modes/analyse.js";
import "../modes/play.js";
import "../modes/review.js";
import "../modes/set-up.js";
import { puzzleFile } from "../modes/puzzle-list.js";
import "../modes/practise.js";
import { control, element } from "../shared/dom.js";
import { host } from "./engine.js";
import { gameFile } from "./game-list.js";
import { closeDialog, showDialog, tell } from "./messages.js";
import { showMode } from "./stage.js";
import { openStudy } from "./study.js";
import { workspace } from "./workspace.js";
/** @import { ModeName } from "./workspace.js" */

/** @param {string} name */
const holdsPuzzles = name => /\.(epd|csv)(\.zst)?$/i.test(name);

/** @type {(name: string, content: Blob) => Promise<void>} */
function upload(name, content) {
  tell("");
  return (holdsPuzzles(name) || workspace.mode === "practise" ? puzzleFile : gameFile).upload(name, content);
}

/** @param {string} text */
const paste = text => upload("Pasted text", new Blob([text]));

async function askWhatToOpen() {
  const choice = await showDialog("open-dialog");
  if (choice === "text") {
    await paste(control("pasted").value);
    control("pasted").value = "";
  } else if (choice === "blank") {
    await openStudy({ game: workspace.game, text: "" });
    await showMode("analyse");
  }
}

function listen() {
  for (const choice of document.querySelectorAll("header button")) {
    const { toMode, toGame } = /** @type {HTMLElement} */ (choice).dataset;
    if (!toMode && !toGame) continue;
    choice.addEventListener("click", () =>
      showMode(/** @type {ModeName} */ (toMode ?? workspace.mode), /** @type {Game | undefined} */ (toGame)));
  }
  addEventListener("enginestop", () => document.querySelector("main")?.setAttribute("inert", ""));
  element("open").onclick = askWhatToOpen;
  control("file").onchange = () => {
    const [file] = control("file").files ?? [];
    closeDialog("open-dialog");
    if (file) upload(file.name, file);
    control("file").value = "";
  };
  document.onpaste = event => {
    const isForField = event.target instanceof Element && event.target.closest("input, textarea");
    if (!isForField) paste(event.clipboardData?.getData("text") ?? "");
  };
  document.ondragover = event => event.preventDefault();
  document.ondrop = event => {
    const [file] = event.dataTransfer?.files ?? [];
    if (!file) return;
    event.preventDefault();
    upload(file.name, file);
  };
}

/** The command line has its say when a tab first meets this run of the server, and not at each reload. */
async function start() {
  const isNewLaunch = workspace.launch !== document.baseURI + location.search;
  workspace.launch = document.baseURI + location.search;
  const named = document.querySelector("meta[name=game]")?.getAttribute("content") ?? new URLSearchParams(location.search).get("game");
  const namedGame = named === "chess" || named === "checkers" ? named : undefined;
  const file = isNewLaunch ? host.files[0] : undefined;
  const list = file && (holdsPuzzles(file) ? puzzleFile : gameFile);
  const mode = file || workspace.mode === "setUp" ? "analyse" : workspace.mode;
  if (isNewLaunch && namedGame) workspace.game = namedGame;
  listen();
  const restored = [gameFile, puzzleFile].map(each => each.restore(each !== list));
  document.querySelector("main")?.removeAttribute("hidden");
  if (!list) return showMode(mode);
  await restored[list === gameFile ? 0 : 1];
  await list.openNamed(file).catch(async error => {
    if (error.name !== "AbortError") await showMode(mode);
    throw error;
  });
}

start();
