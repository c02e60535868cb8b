// A socket that connects again for as long as it takes, and notices when it only looks open.

import { catchUpWith, noteRoundTrip, setServerNow, showClocksAsStopped, stopClocks } from "./clock.js";
import { showConnection } from "./speech.js";
import { _ } from "./words.js";

const REFUSED_FOR_GOOD = 1008;
const TRY_AGAIN_LATER = 1013;
const SHORTEST_PAUSE = 250;
const LONGEST_PAUSE = 2000;
const LONGEST_SILENCE = 12_000; // The server sends a pulse every five seconds.
const LONGEST_HIDING = 30_000;
const UNMENTIONED_LOSS = 600;

// A page cannot tell the server's outage from its own bad connection, which stops no clock.
const LOST_WITH_A_CLOCK = _("Reconnecting… Time may be running.");
const SERVER_HAS_STOPPED = _("Server trouble. The game is paused.");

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
  let isCurrent; // Whether the page is up to date. It is undefined until a socket has made it so.
  let isServerStopped = false;
  let mention;

  // Stops or starts the page's clocks, and says why they stand still.
  function showState() {
    // Where sockets never get through, forms keep the page up to date, and its clocks are right.
    const isStopped = isServerStopped || isCurrent === false;
    stopClocks(url, isStopped);
    if (isCurrent && !isStopped) {
      clearTimeout(mention);
      mention = undefined;
      showClocksAsStopped(false);
      return showConnection("");
    }
    mention ??= setTimeout(() => {
      mention = undefined;
      const hasClock = [...document.querySelectorAll('[role="timer"]')].some((each) => each.getClientRects().length);
      showClocksAsStopped(isServerStopped || isCurrent === false);
      if (isRefused) showConnection(patience ? _("This page has stopped. Reload it.") : "");
      else showConnection(isServerStopped ? SERVER_HAS_STOPPED : hasClock ? LOST_WITH_A_CLOCK : whileLost);
    }, UNMENTIONED_LOSS);
  }

  function after(milliseconds, act) {
    clearTimeout(timer);
    timer = setTimeout(act, milliseconds);
  }

  function connect() {
    socket?.close();
    const own = (socket = new WebSocket(url));
    const read = readChanges?.();
    const began = performance.now();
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

    function feel(pulse) {
      const wasStopped = isServerStopped;
      isServerStopped = Boolean(pulse.stopped);
      // Once the server has given time back after an outage, the deadlines on the page are wrong.
      if (!isServerStopped && Math.abs(pulse.downtime - downtime) >= 1) {
        isCurrent &&= false;
        connect();
      }
      if (isServerStopped || wasStopped) showState();
    }

    own.binaryType = "arraybuffer";
    after(LONGEST_SILENCE, loseToSilence);
    own.onopen = inTurn(() => {
      clearTimeout(timer); // Until there has been a pulse: not every server sends them.
      noteRoundTrip((performance.now() - began) / 2); // Opening a socket takes two at least.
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
      if (downtime !== undefined) after(LONGEST_SILENCE, loseToSilence);
      if (message.type === "pulse") return feel(message);
      if (message.type !== "error") {
        pause = SHORTEST_PAUSE;
        refusals = 0;
        isCurrent = true;
        showState();
      }
      await onMessage(message);
    });
    own.onclose = inTurn(({ code }) => {
      isRefused = code === REFUSED_FOR_GOOD && ++refusals > patience;
      // In an outage the server turns a new socket away, but only after a pulse that says why.
      isServerStopped &&= code === TRY_AGAIN_LATER;
      lose();
    });
  }

  function loseToSilence() {
    isServerStopped = false; // It may have gone on since it last spoke.
    lose();
  }

  function lose() {
    socket.close();
    socket = undefined;
    onLost();
    isCurrent &&= false;
    showState();
    if (isRefused) return clearTimeout(timer);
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
