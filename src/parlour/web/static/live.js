// Keeps a region up to date over a socket, and connects again for as long as it takes.

import { setServerNow } from "./clock.js";
import { parse, patch } from "./patch.js";
import { showConnection, toast } from "./speech.js";

const REFUSED_FOR_GOOD = 1008;

export function goLive(region) {
  let pause = 250;
  let chips;
  let socket;

  function connect() {
    const url = new URL(region.dataset.live, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    socket = new WebSocket(url);
    socket.onopen = () => {
      const after = region.dataset.seq ? Number(region.dataset.seq) : undefined;
      socket.send(JSON.stringify({ type: "hello", html: true, after }));
    };
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = ({ code }) => {
      region.removeAttribute("data-connected");
      if (code === REFUSED_FOR_GOOD) return;
      if (pause > 250) showConnection("Reconnecting… Nothing is lost.");
      setTimeout(connect, pause * (0.75 + Math.random() / 2));
      pause = Math.min(pause * 2, 2000);
    };
  }

  function receive(message) {
    if (message.type === "error") return toast(message.detail);
    pause = 250;
    showConnection("");
    setServerNow(message.now);
    if (message.html !== undefined) patch(region, parse(message.html));
    if (message.seq !== undefined) region.dataset.seq = message.seq;
    if (message.title) document.title = message.title;
    if (message.chips && String(message.chips) !== chips) {
      if (chips !== undefined || message.chips[1]) showChips();
      chips = String(message.chips);
    }
    region.setAttribute("data-connected", "");
    for (const event of message.events ?? []) play(region, event);
    region.dispatchEvent(new CustomEvent("parlour:update", { detail: message, bubbles: true }));
  }

  // After a change of network or a long sleep, a socket can look open and be dead.
  function connectAfresh() {
    if (socket.readyState !== WebSocket.OPEN) return;
    socket.onclose = socket.onmessage = null;
    socket.close();
    connect();
  }

  let hiddenAt;
  addEventListener("online", connectAfresh);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) hiddenAt = Date.now();
    else if (Date.now() - hiddenAt > 30_000) connectAfresh();
  });
  connect();
}

// Where forms get through and sockets do not, as behind some proxies, a move still shows.
export async function refreshIfOffline() {
  const region = document.querySelector("[data-live][data-seq]:not([data-connected])");
  if (!region) return;
  const options = { headers: { accept: "text/html" }, signal: AbortSignal.timeout(5000) };
  const html = await fetch(location.href, options).then((reply) => reply.text()).catch(() => "");
  const fresh = parse(html).querySelector("[data-live]");
  if (fresh && !region.hasAttribute("data-connected")) patch(region, fresh);
}

function play(region, event) {
  for (const element of region.querySelectorAll(`[data-on~="${CSS.escape(event.type)}"]`)) {
    element.removeAttribute("data-playing");
    element.getBoundingClientRect(); // Forces a layout, so that the animation starts over.
    element.setAttribute("data-playing", event.type);
  }
  region.dispatchEvent(new CustomEvent("parlour:event", { detail: event, bubbles: true }));
}

async function showChips() {
  const reply = await fetch(`${document.body.dataset.root}/api/me`).catch(() => null);
  if (!reply?.ok) return;
  const { chips } = await reply.json();
  for (const purse of document.querySelectorAll("[data-chips]")) purse.textContent = chips.toLocaleString("en");
}
