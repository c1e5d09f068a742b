// The one file that knows where the engine is: behind the server's WebSocket.

const STOPPED = "diarch has stopped. Your games are kept: start diarch board again to go on.";

/**
 * Gives the function that sends a message.
 * @param {(message: string) => void} onMessage
 * @param {(advice: string) => void} onClose
 * @returns {Promise<(message: string | ArrayBuffer) => void>}
 */
export function connect(onMessage, onClose) {
  const socket = new WebSocket(new URL("socket", document.baseURI).href.replace(/^http/, "ws"));
  socket.onmessage = event => onMessage(event.data);
  socket.onclose = () => onClose(STOPPED);
  return new Promise(resolve => socket.onopen = () => resolve(message => socket.send(message)));
}
