"use strict";
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  // Safari marks a key that an IME has taken only by 229.
  const isComposing = (event) => event.isComposing || event.keyCode === 229;

  // The token is in a cookie by now, and must not be bookmarked or passed on with the address.
  const address = new URL(location);
  if (address.searchParams.has("token")) {
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }

  // A key leads to what has it as `data-key`. A button only takes the focus, so that Enter confirms.
  document.addEventListener("keydown", (event) => {
    if (isComposing(event) || event.altKey) return;
    const field = event.target.closest("textarea, select, input:not([type=checkbox])");
    if (event.ctrlKey || event.metaKey) {
      if (field && event.key === "Enter") field.form?.requestSubmit();
    } else if (event.key === "Escape" && (field || document.querySelector(".menu[open]"))) {
      for (const menu of all(".menu[open]")) menu.open = false;
      if (field?.closest(".editor")) field.form.reset();
      else field?.closest(".card")?.focus();
    } else if (!field) {
      const keyed = all("[data-key]").filter((each) => each.dataset.key === event.key.toLowerCase());
      const target = keyed.findLast((each) => each.checkVisibility());
      if (!target) return;
      event.preventDefault();
      if (target.matches("a, summary")) target.click();
      else target.focus();
    }
  });
  document.addEventListener("click", (event) => {
    for (const menu of all(".menu[open]")) menu.open = menu.contains(event.target);
  });

  // A sentence is edited where it stands, with its passage still beside it.
  for (const details of all("details.edit")) {
    const form = details.querySelector("form");
    const pieces = all(`.sentence[data-card="${details.closest(".card").id}"]`);
    details.firstElementChild.addEventListener("click", (event) => {
      if (!pieces.length) return;
      event.preventDefault();
      pieces.at(-1).after(form);
      for (const piece of pieces) piece.hidden = true;
      form.text.focus({ preventScroll: true });
      form.scrollIntoView({ block: "nearest" });
    });
    form.addEventListener("reset", () => {
      details.open = false;
      details.append(form);
      for (const piece of pieces) piece.hidden = false;
      pieces[0]?.focus();
    });
  }

  // A second click would be refused as stale, or order a second article.
  for (const form of all("form[data-working]")) {
    const button = form.querySelector("button:not([type=reset])");
    const label = button.textContent;
    form.addEventListener("submit", (event) => {
      if (form.ariaBusy) event.preventDefault();
      form.ariaBusy = "true";
      button.textContent = form.dataset.working;
    });
    window.addEventListener("pageshow", () => {
      form.ariaBusy = null;
      button.textContent = label;
    });
  }

  for (const input of all("input[type=file]")) {
    input.addEventListener("change", () => {
      const megabytes = [...input.files].map((file) => file.size / 2 ** 20);
      const { mostEach, mostInAll, tooLarge } = input.dataset;
      const isOver = megabytes.some((size) => size > mostEach) || megabytes.reduce((a, b) => a + b, 0) > mostInAll;
      input.setCustomValidity(isOver ? tooLarge : "");
      input.reportValidity();
    });
  }

  const progress = document.getElementById("progress");
  async function follow() {
    const [state, events, text, lost] = ["state", "events", "text", "lost"].map((id) => document.getElementById(id));
    try {
      const reply = await fetch(`${progress.dataset.address}?seen=${progress.dataset.seen}`);
      if (!reply.ok) return location.reload();
      const news = await reply.json();
      if (news.next) return location.replace(news.next);
      progress.dataset.seen = news.seen;
      // Both are the server's own templates, in which all text is escaped.
      events.insertAdjacentHTML("beforeend", news.events);
      if (state.innerHTML !== news.state) state.innerHTML = news.state;
      text.textContent = news.text;
      lost.hidden = true;
    } catch {
      lost.hidden = false;
    }
    setTimeout(follow, 700);
  }
  if (progress) follow();
})();
