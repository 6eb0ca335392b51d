// A browser's number field drops a comma, which would turn 12,5 into 125. Here it becomes a point.
if (!window.likelihoodCommas) {
  window.likelihoodCommas = true;
  const swapped = new WeakSet();
  // Of two kinds of mark the last is the decimal one, and a repeated mark groups thousands.
  const plain = (text) => {
    if (text.match(/[.,]/g).length === 1) return text.replace(",", ".");
    const grouped = text.trim().match(/^([-+]?[1-9]\d{0,2}([.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/);
    return grouped && grouped[1].replaceAll(grouped[2], "") + (grouped[3] ? `.${grouped[3]}` : "");
  };
  document.addEventListener("beforeinput", (event) => {
    const { target, data } = event;
    if (target.type !== "number" || !/,|\..*\./.test(data ?? "")) return;
    event.preventDefault();
    swapped.add(target);
    const number = plain(data);
    if (number) {
      document.execCommand("insertText", false, number);
    } else {
      target.setCustomValidity("The commas and points in this text do not make one number.");
      target.reportValidity();
    }
  });
  document.addEventListener("input", ({ target }) => {
    if (!swapped.has(target)) return;
    const unclear = /^-?[1-9]\d{0,2}\.\d{3}$/.test(target.value);
    target.setCustomValidity(unclear ? "The comma is read as a decimal point. For thousands, leave it out." : "");
    if (unclear) target.reportValidity();
  });
  document.addEventListener("focusout", ({ target }) => swapped.delete(target) && target.setCustomValidity(""));
}
