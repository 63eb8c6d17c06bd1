const [form, button, section, status, graph] = ["form", "button", "section", "h2", ".graph"].map(
  (selector) => document.querySelector(selector),
);

async function ask() {
  const { review, token } = form.elements;
  const answer = await fetch(`graphs?width=${Math.max(form.clientWidth - 40, 200)}`, {
    method: "POST",
    headers: token ? { Authorization: `Bearer ${token.value}` } : {},
    body: JSON.stringify({ texts: [review.value] }),
  });
  const { detail, graphs, results } = await answer.json();
  if (!answer.ok) return [answer.status === 401 ? "That token is wrong." : detail, ""];
  const { opinions, text_polarity, problem } = results[0];
  if (problem) return [`The text was not analysed: ${problem}.`, ""];
  if (!opinions.length) return ["No opinion was found.", ""];
  return [`${text_polarity}: ${opinions.length} opinion${opinions.length > 1 ? "s" : ""}`, graphs[0]];
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = true;
  // The service has escaped the text in its picture.
  [status.textContent, graph.innerHTML] = await ask().catch(() => ["The service did not answer.", ""]);
  section.hidden = button.disabled = false;
});
