// Tells the user what went wrong, and asks before what cannot be undone.

import { element } from "../shared/dom.js";

/** Something that cannot be done, with the cause in words for the user. Whoever throws it need not show it. */
export class Refusal extends Error {}

/** @param {string} text An empty one takes the message away. */
export function tell(text) {
  element("message").hidden = !text;
  element("message-text").textContent = text;
}

/**
 * Shows a dialog, and gives the value of the button that closed it.
 * @param {string} id
 * @returns {Promise<string>}
 */
export function showDialog(id) {
  const dialog = /** @type {HTMLDialogElement} */ (element(id));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise(resolve => dialog.onclose = () => resolve(dialog.returnValue));
}

/** @param {string} id */
export const closeDialog = id => /** @type {HTMLDialogElement} */ (element(id)).close();

/** @param {string} question */
export async function confirmed(question) {
  element("question").textContent = question;
  return await showDialog("confirm-dialog") === "yes";
}

element("dismiss").onclick = () => tell("");

addEventListener("unhandledrejection", event => {
  const wasCalledOff = event.reason?.name === "AbortError";
  if (wasCalledOff || event.reason instanceof Refusal) event.preventDefault();
  if (!wasCalledOff) tell(event.reason?.message ?? String(event.reason));
});
