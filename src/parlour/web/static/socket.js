// A socket that connects again for as long as it takes, and notices when it only looks open.

import { catchUpWith, setServerNow } from "./clock.js";
import { showConnection } from "./speech.js";

const REFUSED_FOR_GOOD = 1008;
const SHORTEST_PAUSE = 250;
const LONGEST_PAUSE = 2000;
const LONGEST_SILENCE = 12_000; // The server sends a pulse every five seconds.
const LONGEST_HIDING = 30_000;

// Gives `send`, which says whether it could, and `connectAfresh`, which opens another socket at once.
// `patience` is how many refusals in a row to try past.
export function keepConnected(path, { flags = [], hello, readChanges, onMessage, onLost, onAgain, whileLost, patience = 0 }) {
  const url = new URL(path, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  url.search = [url.search.slice(1), "pulse", ...flags].filter(Boolean).join("&");
  let pause = SHORTEST_PAUSE;
  let isRefused = false;
  let refusals = 0;
  let hasBeenOpen = false;
  let socket;
  let timer; // For the next try, or for the silence that ends this one.

  function after(milliseconds, act) {
    clearTimeout(timer);
    timer = setTimeout(act, milliseconds);
  }

  function connect() {
    socket?.close();
    const own = (socket = new WebSocket(url));
    const read = readChanges?.();
    let downtime;
    let isFirst = true;
    let earlier = Promise.resolve();
    // Inflating takes a moment, and nothing may overtake it or outlive its socket.
    const inTurn = (act) => (event) => (earlier = earlier.then(() => own === socket && act(event)).catch(reportError));

    // Each change builds on the last, so after one that cannot be read there is no going on.
    function giveUp(error) {
      if (own === socket) lose();
      throw error;
    }

    own.binaryType = "arraybuffer";
    after(LONGEST_SILENCE, lose);
    own.onopen = inTurn(() => {
      clearTimeout(timer); // Until there has been a pulse: not every server sends them.
      if (hasBeenOpen) onAgain?.();
      hasBeenOpen = true;
      if (hello) own.send(JSON.stringify(hello()));
    });
    own.onmessage = inTurn(async ({ data }) => {
      const message = typeof data === "string" ? JSON.parse(data) : await read(data).catch(giveUp);
      if (own === socket && message.now) (isFirst ? setServerNow : catchUpWith)(message.now);
      if (own !== socket) return; // Reading the clock may also have shown a sleep.
      isFirst = false;
      if (message.type === "pulse") downtime ??= message.downtime;
      if (downtime !== undefined) after(LONGEST_SILENCE, lose);
      if (message.type === "pulse") {
        // The server has given time back after an outage, so the deadlines on the page are wrong.
        if (Math.abs(message.downtime - downtime) >= 1) connect();
        return;
      }
      if (message.type !== "error") {
        pause = SHORTEST_PAUSE;
        refusals = 0;
        showConnection("");
      }
      onMessage(message);
    });
    own.onclose = inTurn(({ code }) => {
      isRefused = code === REFUSED_FOR_GOOD && ++refusals > patience;
      lose();
    });
  }

  function lose() {
    socket.close();
    socket = undefined;
    onLost();
    if (isRefused && patience) showConnection("This page has stopped. Reload it.");
    if (isRefused) return clearTimeout(timer);
    if (pause > SHORTEST_PAUSE) showConnection(whileLost);
    after(pause * (0.75 + Math.random() / 2), connect);
    pause = Math.min(pause * 2, LONGEST_PAUSE);
  }

  // After a change of network or a sleep, a socket can look open and be dead.
  const connectAfresh = () => isRefused || connect();
  let hiddenAt;
  addEventListener("online", connectAfresh);
  document.addEventListener("parlour:woke", connectAfresh);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) hiddenAt = Date.now();
    else if (Date.now() - hiddenAt > LONGEST_HIDING) connectAfresh();
  });
  connect();

  function send(message) {
    const isOpen = socket?.readyState === WebSocket.OPEN;
    if (isOpen) socket.send(JSON.stringify(message));
    return isOpen;
  }

  return { send, connectAfresh };
}
