// Puts a note where it can be seen: above every sheet and dialog, and clear of the controls.

const CONTROLS = 'a[href], button, input, select, textarea, summary, label, [role="timer"], .connection';
const WORDS = "h1, h2, h3, p, [data-say]";
const SHEETS = "[popover]:not(.masthead, .seats), dialog";
const MARGIN = 6;

// An empty note leaves the top layer, but not the page, so screen readers keep listening to it.
export function raise(note) {
  // Whatever is outside a modal dialog is inert: it can be neither pressed nor heard.
  const modal = note.textContent && [...document.querySelectorAll("dialog:modal")].at(-1);
  const home = modal || document.body;
  if (note.parentNode !== home) home.append(note);
  note.popover = null;
  if (!note.textContent) return;
  note.popover = "manual";
  note.showPopover?.();
}

// To the height at which it hides least, and of those the highest.
export function moveAside(note) {
  if (!note.textContent) return;
  const { left, right, height } = note.getBoundingClientRect();
  const obstacles = [...document.querySelectorAll(`${CONTROLS}, ${WORDS}`)]
    .filter((each) => !note.contains(each) && each.checkVisibility?.() !== false)
    .map((each) => ({ box: each.getBoundingClientRect(), worth: worthOf(each) }))
    .filter(({ box }) => box.height > 1 && box.left < right && box.right > left);
  const hiddenAt = (top) => obstacles.reduce((sum, { box, worth }) => {
    return sum + worth * Math.max(0, Math.min(box.bottom, top + height) - Math.max(box.top, top));
  }, 0);

  // The visual viewport leaves out what a phone's keyboard covers.
  const first = visualViewport.offsetTop + MARGIN;
  const last = first + visualViewport.height - height - 2 * MARGIN;
  let [best, least] = [first, Infinity];
  for (let top = first; top <= last && least; top += 2) {
    const hidden = hiddenAt(top);
    if (hidden < least) [best, least] = [top, hidden];
  }
  note.style.top = `${best}px`;
}

function worthOf(element) {
  const byPlace = element.closest(SHEETS) ? 100 : element.closest("main") ? 1 : 0.1;
  return byPlace * (element.matches(CONTROLS) ? 100 : 1);
}
