// The one file that knows where the engine is: behind the server's WebSocket.

/**
 * Gives the function that sends a message.
 * @param {(message: string) => void} onMessage
 * @param {() => void} onClose
 * @returns {Promise<(message: string | ArrayBuffer) => void>}
 */
export function connect(onMessage, onClose) {
  const socket = new WebSocket(new URL("socket", document.baseURI).href.replace(/^http/, "ws"));
  socket.onmessage = event => onMessage(event.data);
  socket.onclose = onClose;
  return new Promise(resolve => socket.onopen = () => resolve(message => socket.send(message)));
}
