// A key of the real keyboard presses the control that names it in `data-key`, or has its
// character in `data-other-keys`.

const TAKES_TEXT = 'textarea, select, input:not([type="checkbox"], [type="radio"]), [contenteditable]';

// É presses E, where there is no key for É itself.
const bare = (key) => key.normalize("NFD").replace(/\p{M}/gu, "");

export function watchKeys() {
  document.addEventListener("keydown", (event) => {
    // Escape leaves a board's text box, so that the keys press buttons again.
    if (event.key === "Escape" && !event.isComposing && event.target.matches(`.board :is(${TAKES_TEXT})`)) return event.target.blur();
    if (event.ctrlKey || event.metaKey || event.altKey || !event.key || event.target.matches(TAKES_TEXT)) return;
    const controls = [...document.querySelectorAll("[data-key]")].filter((each) => !each.closest("[data-frozen]"));
    const named = (key) => controls.find((each) => each.dataset.key.toLowerCase() === key.toLowerCase());
    const listed = (key) => controls.find((each) => [...(each.dataset.otherKeys ?? "")].includes(key.toLowerCase()));
    const control = named(event.key) ?? listed(event.key) ?? named(bare(event.key));
    if (!control) return;
    event.preventDefault();
    // A key that is held down must not answer the next question too.
    if (!event.repeat || control.matches("a")) control.click();
  });
}
