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
  // The keys typed in a row, with their marks as they were.
  let typed = "";
  const digits = (text) => text.replace(/\D/g, "");
  document.addEventListener("focusin", () => (typed = ""));
  document.addEventListener("beforeinput", (event) => {
    const { target, data } = event;
    if (target.type !== "number") return;
    const earlier = data && digits(typed) === digits(target.value) && !String(getSelection()) ? typed : "";
    typed = earlier + (data ?? "");
    // A second mark shows that the first grouped thousands.
    const regroups = /^[.,]$/.test(data) && /[.,]/.test(earlier);
    if (!regroups && !/,|\..*\./.test(data ?? "")) return;
    event.preventDefault();
    swapped.add(target);
    const number = regroups ? plain(`${typed}000`)?.slice(0, -3) : plain(data);
    if (number) {
      if (regroups) document.execCommand("selectAll");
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
