// Chimes when the turn comes round, for a player who has asked. The browser remembers the choice.

const KEY = "parlour-sound";
const NOTES = [659.3, 987.8];

const toggle = () => document.getElementById(KEY);
const isMyTurn = () => Boolean(toggle()?.hasAttribute("data-my-turn"));
const show = () => toggle()?.setAttribute("aria-pressed", isOn);

let isOn = false;
let audio;

export function watchTurns() {
  isOn = stored((storage) => storage.getItem(KEY)) === "on";
  show();
  document.addEventListener("click", ({ target }) => {
    if (!toggle()?.contains(target)) return;
    isOn = !isOn;
    stored((storage) => storage.setItem(KEY, isOn ? "on" : "off"));
    show();
    if (isOn) chime();
  });
  // A browser lets a page start its sound only in answer to a press.
  for (const press of ["click", "keydown"]) document.addEventListener(press, () => isOn && toggle() && wake(), true);
  document.addEventListener("parlour:before-update", () => {
    const wasMyTurn = isMyTurn();
    queueMicrotask(() => {
      show();
      if (isOn && isMyTurn() && !wasMyTurn) chime();
    });
  });
}

function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // Storage is blocked, so the choice lasts as long as the page.
  }
}

function wake() {
  audio ??= new AudioContext();
  return audio.resume();
}

async function chime() {
  const asked = performance.now();
  await wake();
  if (performance.now() - asked > 2000) return; // It had to wait for a press, and is no longer news.
  NOTES.forEach((frequency, index) => {
    const start = audio.currentTime + index * 0.14;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
    volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.2, start + 0.015).exponentialRampToValueAtTime(0.001, start + 0.7);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.7);
  });
}
