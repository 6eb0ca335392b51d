// The browser's side of tab.py: this tab's storage, its history, and a lost connection.

const PREFIX = "likelihood:";
const ORDER = "likelihood-order";
const MOST_KEPT = 20;

function start() {
  const tab = { held: new Map(), run: null, follows: false, send: null };

  // Streamlit adds a history entry for each new query. Only a new page deserves one.
  const [push, replace] = [history.pushState.bind(history), history.replaceState.bind(history)];
  let query = location.search;
  history.replaceState = (...entry) => {
    replace(...entry);
    query = location.search;
  };
  history.pushState = (state, title, url) => {
    if (new URL(url, location.href).pathname !== location.pathname) push(state, title, url);
    history.replaceState(state, title, url);
  };

  // Back changes the page and keeps the work, so the entry takes the current query. This listener
  // captures, to run before Streamlit's.
  addEventListener("popstate", () => {
    if (tab.follows) history.replaceState(history.state, "", location.pathname + query + location.hash);
  }, true);

  // A link to another page takes the query when it is about to be used, so that it opens the same
  // work in a new tab.
  for (const type of ["pointerover", "pointerdown", "focusin", "keydown"]) {
    addEventListener(type, ({ target }) => {
      const link = target.closest?.(".st-key-links a");
      if (link) link.search = location.search;
    }, true);
  }

  // A restarted server knows nothing of this tab, and would drop the user's next change. A run
  // straight away lets it read the address first.
  const app = document.querySelector("[data-test-connection-state]");
  if (app) {
    new MutationObserver(() => {
      if (app.dataset.testConnectionState === "CONNECTED") tab.send({});
    }).observe(app, { attributeFilter: ["data-test-connection-state"] });
  }
  return tab;
}

// Older entries make room for a new one, except those in use. Returns whether it was stored.
function store(name, text, inUse) {
  try {
    const order = JSON.parse(sessionStorage.getItem(ORDER) ?? "[]").filter((n) => n !== name);
    const spare = order.filter((n) => !inUse.includes(n));
    const evict = () => {
      const oldest = spare.shift();
      order.splice(order.indexOf(oldest), 1);
      sessionStorage.removeItem(PREFIX + oldest);
    };
    sessionStorage.removeItem(PREFIX + name);
    if (!text) return true;
    while (spare.length >= MOST_KEPT) evict();
    for (;;) {
      try {
        sessionStorage.setItem(ORDER, JSON.stringify([...order, name]));
        sessionStorage.setItem(PREFIX + name, text);
        return true;
      } catch {
        if (!spare.length) return false;
        evict();
      }
    }
  } catch {
    return false; // Storage is switched off, as in some embedded frames.
  }
}

function read(tab, name) {
  try {
    return tab.held.get(name) ?? sessionStorage.getItem(PREFIX + name);
  } catch {
    return null;
  }
}

export default function ({ data: bytes, setTriggerValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const tab = (window.likelihoodTab ??= start());
  tab.send = (news) => setTriggerValue("news", news);
  tab.follows = data.follows;

  const news = { found: {}, lacking: [], refused: [] };
  for (const [name, text] of Object.entries(data.put)) {
    if (tab.held.get(name) === text) continue;
    tab.held.set(name, text);
    if (!store(name, text, data.kept)) news.refused.push(name);
  }
  for (const name of data.kept) {
    const text = read(tab, name);
    if (text === null) news.lacking.push(name);
    else tab.held.set(name, text);
  }
  for (const [name, awaited] of Object.entries(data.asked)) {
    const text = read(tab, name);
    if (text || awaited) news.found[name] = text ?? "";
  }
  for (const name of tab.held.keys()) {
    if (!data.kept.includes(name) && !(name in data.asked)) tab.held.delete(name);
  }

  // Streamlit may draw one run's data twice.
  if (tab.run !== data.run && Object.values(news).some((part) => Object.keys(part).length)) {
    tab.run = data.run;
    tab.send(news);
  }
}
