// Turns this browser's notices on and off. Within [data-push], each [data-when] lists the states
// in which it shows: off, on, done (just turned on), blocked, install, unable or failed.

const root = document.body.dataset.root;
const box = document.querySelector("[data-push]");
const isOffer = box.dataset.push === "offer";
const DECLINED = `notices-declined${root}`;

function show(state, { focus = false } = {}) {
  const parts = [...box.querySelectorAll("[data-when]")];
  for (const part of parts) part.hidden = !part.dataset.when.split(" ").includes(state);
  box.hidden = parts.every((part) => part.hidden);
  if (focus) box.focus();
}

async function subscription() {
  const worker = await navigator.serviceWorker.getRegistration(`${root}/`);
  // A surrounding application may have a worker of its own.
  const isOurs = worker?.scope === new URL(`${root}/`, location).href;
  return isOurs ? worker.pushManager.getSubscription() : null;
}

async function ask(path, fields) {
  const sent = fields && { method: "POST", body: new URLSearchParams(fields) };
  const reply = await fetch(root + path, { ...sent, headers: { accept: "application/json" } });
  if (!reply.ok) throw new Error(`${path} answered ${reply.status}`);
  return reply;
}

async function state() {
  if (!("PushManager" in window && "Notification" in window && navigator.serviceWorker)) {
    // Only an iPhone or an iPad has `standalone`, and it pushes only from its home screen.
    return navigator.standalone === false && isSecureContext ? "install" : "unable";
  }
  if (Notification.permission === "denied") return "blocked";
  const own = await subscription();
  if (!own) return "off";
  const { browsers } = await (await ask("/notices/push")).json();
  return browsers.includes(own.toJSON().keys.p256dh) ? "on" : "off";
}

async function turnOn() {
  // Safari asks only as the direct result of a press, so this comes first.
  const answer = await Notification.requestPermission();
  if (answer !== "granted") return answer === "denied" ? "blocked" : "off";
  const { key } = await (await ask("/notices/push")).json();
  const worker = await navigator.serviceWorker.register(`${root}/service-worker.js`);
  const starting = worker.installing ?? worker.waiting;
  while (!worker.active && starting.state !== "redundant") {
    await new Promise((changed) => starting.addEventListener("statechange", changed, { once: true }));
  }
  await (await subscription())?.unsubscribe(); // It may be another player's, or under another key.
  const made = await worker.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const { endpoint, keys } = made.toJSON();
  await ask("/notices/push", { endpoint, ...keys });
  return "done";
}

async function turnOff() {
  const own = await subscription();
  if (own) await ask("/notices/off", { browser: own.toJSON().keys.p256dh });
  await own?.unsubscribe();
  return "off";
}

// A browser may forbid storage, and the offer then simply comes again.
function declined(now) {
  try {
    if (now) localStorage.setItem(DECLINED, "yes");
    return localStorage.getItem(DECLINED);
  } catch {
    return null;
  }
}

const ACTIONS = { on: turnOn, off: turnOff, decline: async () => (declined(true), "declined") };
let isBusy = false;

box.addEventListener("click", async (event) => {
  const action = ACTIONS[event.target.closest("[data-do]")?.dataset.do];
  if (!action || isBusy) return;
  isBusy = true;
  show(await action().catch(() => "failed"), { focus: true });
  isBusy = false;
});

if (!(isOffer && declined())) show(await state().catch(() => "off"));
