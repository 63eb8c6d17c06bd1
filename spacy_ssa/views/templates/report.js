const search = document.getElementById("search");
const choice = document.getElementById("part");
const found = document.getElementById("found");
const sections = [...document.querySelectorAll("main > section")];

// "cafe" finds "Café", and "wifi" finds "Wi-Fi".
const fold = (text) => text.normalize("NFKD").replace(/[\p{M}\p{Pd}'’]/gu, "").toLowerCase();

function refresh() {
  const section = sections[choice ? choice.selectedIndex : 0];
  for (const each of sections) each.hidden = each !== section;
  const words = fold(search.value).split(/\s+/).filter(Boolean);
  const holds = (text) => {
    const folded = fold(text);
    return words.every((word) => folded.includes(word));
  };
  let count = 0;
  for (const topic of section.querySelectorAll(".topic")) {
    const name = topic.querySelector("summary b").textContent;
    const isNamed = holds(name);
    for (const side of topic.querySelectorAll(".side")) {
      for (const item of side.querySelectorAll(".quote, .chip")) {
        item.hidden = !isNamed && !holds(`${name} ${item.querySelector("bdi").textContent}`);
      }
      side.hidden = !isNamed && !side.querySelector(":is(.quote, .chip):not([hidden])");
    }
    topic.hidden = !isNamed && !topic.querySelector(".side:not([hidden])");
    topic.open = words.length > 0 && !topic.hidden && count < 10;
    if (!topic.hidden) count += 1;
  }
  for (const list of section.querySelectorAll(".topics")) {
    list.hidden = !list.querySelector(".topic:not([hidden])");
  }
  document.body.classList.toggle("searching", words.length > 0);
  found.hidden = words.length === 0;
  found.firstElementChild.textContent = count === 1 ? "1 match" : `${count || "No"} matches`;
}

search.addEventListener("input", refresh);
choice?.addEventListener("change", refresh);
// A browser puts back what was typed and chosen when the reader returns to the page.
window.addEventListener("pageshow", refresh);

document.addEventListener("click", ({ target }) => {
  const bar = target.closest("a.bar");
  if (bar) document.getElementById(bar.hash.slice(1)).open = true;
  if (target.matches(".more")) target.closest(".topics").classList.remove("short");
  const part = target.closest("[data-part]");
  if (part) {
    choice.selectedIndex = Number(part.dataset.part);
    refresh();
    window.scrollTo(0, 0);
  }
});

// Several quotes share one graph, which enters the page when the first of them is opened.
document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".quote[open]") && !target.querySelector(".graph")) {
    target.append(document.getElementById(target.dataset.graph).content.cloneNode(true));
  }
}, true);
