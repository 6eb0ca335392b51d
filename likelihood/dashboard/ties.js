// A widget that is drawn anew, under its next key, takes over the keyboard's focus.
if (!window.likelihoodFocus) {
  const nameOf = (box) => box.className.match(/st-key-(\S+?)(--\d+)?(\s|$)/)?.[1];
  let held;
  const watcher = new MutationObserver(() => {
    if (held.target.isConnected || document.activeElement !== document.body) return;
    const box = [...held.parent.children].find((each) => nameOf(each) === held.name);
    (box?.querySelector("[aria-checked=true]") ?? box?.querySelector("input, textarea, button[aria-pressed]"))?.focus({ preventScroll: true });
  });
  window.likelihoodFocus = watcher;
  document.addEventListener("pointerdown", () => watcher.disconnect(), true);
  document.addEventListener("focusin", ({ target }) => {
    watcher.disconnect();
    const box = target.closest?.('.stElementContainer[class*="st-key-"]:not(:has(.lk-board))');
    if (!box) return;
    held = { target, name: nameOf(box), parent: box.parentElement };
    watcher.observe(held.parent, { childList: true, subtree: true });
  });
}
