// The address holds all the state: the `view`, the search `q`, and what is `open`.
const [search, choice, found, scope] = ["search", "part", "found", "scope"].map((id) => document.getElementById(id));
const sections = [...document.querySelectorAll("main > section")];
const title = document.title;
const state = () => new URLSearchParams(location.hash.slice(1));

// "cafe" finds "Café", "wifi" finds "Wi-Fi", and "broke" finds "breaks".
const fold = (text) => text.normalize("NFKD").replace(/[\p{M}\p{Pd}'’]/gu, "").toLowerCase();
const lemma = (word) => lemmas.get(word) ?? word.replace(/(?<=\p{L}{2}[^s])s$/u, "");
const lemmatize = (text) => fold(text.toLowerCase().replace(/[\p{L}\p{N}]+/gu, lemma));
const forms = new WeakMap();

function searchable(element) {
  const text = element.textContent;
  if (!forms.has(element)) forms.set(element, [fold(text), ` ${lemmatize(text).replace(/[^\p{L}\p{N}]+/gu, " ")} `]);
  return forms.get(element);
}

function filter(section, query) {
  const words = query.split(/\s+/).filter(fold).map((word) => [fold(word), ` ${lemmatize(word)} `]);
  const holds = (...elements) =>
    words.every(([typed, base]) => elements.map(searchable).some(([text, bases]) => text.includes(typed) || bases.includes(base)));
  const matches = [];
  for (const topic of section.querySelectorAll(".topic")) {
    const name = topic.querySelector("summary b");
    const isNamed = holds(name);
    for (const side of topic.querySelectorAll(".side")) {
      for (const item of side.querySelectorAll(".quote, .chip")) item.hidden = !isNamed && !holds(name, item.querySelector("bdi"));
      side.hidden = !isNamed && !side.querySelector(":is(.quote, .chip):not([hidden])");
    }
    topic.hidden = !isNamed && !topic.querySelector(".side:not([hidden])");
    topic.classList.toggle("searching", !isNamed);
    if (!topic.hidden && words.length) matches.push(topic);
  }
  for (const list of section.querySelectorAll(".topics")) list.hidden = !list.querySelector(".topic:not([hidden])");
  document.body.classList.toggle("filtered", words.length > 0);
  found.hidden = words.length === 0;
  found.firstElementChild.textContent = matches.length === 1 ? "1 match" : `${matches.length || "No"} matches`;
  return matches;
}

function show({ scroll }) {
  const now = state();
  const query = now.get("q") ?? "";
  const section = sections.find((each) => each.dataset.view === now.get("view")) ?? sections[0];
  for (const each of sections) each.hidden = each !== section;
  if (choice) choice.value = section.dataset.view;
  if (search.value !== query) search.value = query;
  const matches = filter(section, query);
  const opened = now.getAll("open").map((id) => document.getElementById(id)).filter(Boolean);
  const wanted = now.has("open") ? opened : matches.slice(0, 10);
  for (const topic of section.querySelectorAll(".topic")) topic.open = wanted.includes(topic);
  for (const each of opened) each.classList.remove("late");
  scope.textContent = [section.dataset.view, query.trim() && `Search: “${query.trim()}”`].filter(Boolean).join(" · ");
  scope.hidden = !scope.textContent;
  document.title = [title, scope.textContent].filter(Boolean).join(" · ");
  document.documentElement.style.scrollPaddingTop = `${search.parentElement.offsetHeight + 8}px`;
  if (scroll) opened.at(-1)?.scrollIntoView();
}

function go(changes, { replace = false } = {}) {
  const next = state();
  for (const [name, values] of Object.entries(changes)) {
    next.delete(name);
    for (const value of values) next.append(name, value);
  }
  history[replace ? "replaceState" : "pushState"](null, "", `#${next}`);
  show({ scroll: false });
}

// Typing adds one step to the history, and not one for each letter.
search.addEventListener("input", () => go({ q: search.value ? [search.value] : [], open: [] }, { replace: state().has("q") }));
choice?.addEventListener("change", () => go({ view: choice.value ? [choice.value] : [], open: [] }));
window.addEventListener("pageshow", () => show({ scroll: true }));
window.addEventListener("hashchange", () => show({ scroll: true }));

document.addEventListener("click", (event) => {
  const topic = event.target.closest(".topic > summary")?.parentElement;
  if (topic) {
    event.preventDefault();
    const others = [...topic.closest("section").querySelectorAll(".topic[open]")].filter((each) => each !== topic);
    const ids = (topic.open ? others : [...others, topic]).map((each) => each.id);
    go({ open: ids.length ? ids : [""] });
  }
  const link = event.target.closest("a[href^='#']");
  if (link?.hash === location.hash) show({ scroll: true });
  if (link && !link.hash.includes("open=")) window.scrollTo(0, 0);
  if (event.target.matches(".more")) {
    const card = event.target.closest(".card");
    card.classList.remove("short");
    (card.querySelector(".late :is(summary, a)") ?? card.querySelector("summary, a")).focus();
  }
});

// Several quotes share one graph, which enters the page when the first of them is opened.
document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".quote[open]") && !target.querySelector(".graph")) {
    target.append(document.getElementById(target.dataset.graph).content.cloneNode(true));
  }
}, true);
