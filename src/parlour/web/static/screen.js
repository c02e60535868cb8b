// What the big screen adds: nobody is there to scroll it, or to open the next game on it.

const region = document.querySelector("[data-live]");

function fit() {
  const board = region.querySelector(".stage > .board");
  if (!board) return;
  const room = board.parentElement.clientHeight;
  board.style.scale = innerWidth > innerHeight && board.scrollHeight > room ? room / board.scrollHeight : "";
}

const hostsLanguage = () => region?.querySelector("[data-language]")?.dataset.language;
const loadedIn = hostsLanguage();

function follow() {
  if (hostsLanguage() !== loadedIn) return location.reload();
  const next = region.querySelector("a[data-next]");
  if (next) location.replace(next.href);
}

// A game with no spectators shuts the screen's socket out, so the screen asks when it is over.
async function askAgain() {
  const reply = await fetch(location.href).catch(() => null);
  if (reply?.redirected || (region && reply?.status === 403)) location.replace(reply.url);
}

if (document.body.classList.contains("phones-only")) setInterval(askAgain, 3000);
if (region) {
  region.addEventListener("parlour:update", fit);
  region.addEventListener("parlour:update", follow);
  addEventListener("resize", fit);
  addEventListener("load", fit);
}
