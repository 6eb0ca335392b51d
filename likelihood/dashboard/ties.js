// A widget that is drawn anew, under its next key, takes the old one's place, focus and typing.
if (!window.likelihoodTies) {
  const keyOf = (box) => box.className.match(/st-key-(\S+?)(?:--(\d+))?(?:\s|$)/)?.slice(1) ?? [];
  const typable = (node) => node.matches("textarea, input:is([type=number], [type=text]):not([role=combobox])");
  let held;

  const handOver = (box, { target, draft }) => {
    const heir = ["[aria-checked=true]", "input, textarea", "button"].map((kind) => box.querySelector(kind)).find(Boolean);
    const { selectionStart: start, selectionEnd: end, value } = target;
    // On losing the focus, the old field would send what is half typed.
    const silence = (event) => event.stopPropagation();
    addEventListener("focusout", silence, true);
    heir?.focus({ preventScroll: true });
    removeEventListener("focusout", silence, true);
    if (!heir || !typable(heir)) return;
    if (draft !== undefined) {
      heir.select();
      document.execCommand(draft ? "insertText" : "delete", false, draft);
      if (start !== null) heir.setSelectionRange(start, end);
    } else if (start === null || (start === 0 && end === value.length)) {
      // A number field tells nothing of its selection. The heir may get its text a frame late.
      heir.select();
      requestAnimationFrame(() => document.activeElement === heir && held?.draft === undefined && heir.select());
    }
  };

  const succeed = (box) => {
    const [name, edition] = keyOf(box);
    if (!edition || !box.isConnected) return;
    const focused = held?.name === name && [held.target, document.body].includes(document.activeElement);
    if (focused && !box.contains(held.target)) handOver(box, held);
    // Streamlit goes on showing a replaced widget until the run ends.
    for (const other of box.parentElement.children) {
      const [otherName, otherEdition = 0] = keyOf(other);
      if (otherName === name && +otherEdition < +edition) other.style.display = "none";
    }
  };

  window.likelihoodTies = new MutationObserver((changes) => {
    for (const { addedNodes } of changes) {
      for (const node of addedNodes) if (node.classList?.contains("stElementContainer")) succeed(node);
    }
  });
  window.likelihoodTies.observe(document.body, { childList: true, subtree: true });

  const on = (type, handle) => document.addEventListener(type, handle, true);
  on("click", () => {
    if (held?.target !== document.activeElement) held = undefined;
  });
  on("focusin", ({ target }) => {
    const box = target.closest?.(".stElementContainer");
    held = box ? { target, name: keyOf(box)[0] } : undefined;
  });
  on("input", ({ target, data }) => {
    if (target !== held?.target || !typable(target)) return;
    // A number field's value leaves out a mark that has no digit after it yet.
    const hidden = target.type === "number" && /^[-+.e]$/i.test(data ?? "") && !target.value.includes(data);
    const before = target.value || (data === "." || data === "e" ? (held.draft ?? "") : "");
    held.draft = hidden ? before + data : target.value;
  });
  on("keydown", ({ target, key, ctrlKey, metaKey }) => {
    const enters = key === "Enter" && (ctrlKey || metaKey || !target.matches("textarea"));
    const steps = target.type === "number" && /^Arrow(Up|Down)$/.test(key);
    if (enters || steps) delete held?.draft;
  });
  addEventListener("blur", () => delete held?.draft);
}
