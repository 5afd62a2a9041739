// Nothing typed is ever lost. A form says by an attribute where its state lives:
//   data-draft    on the server. Each change is sent at once, and stays in the tab's storage until it has arrived.
//   data-address  in the page's address.
//   data-keep     in the tab's storage, until the form has been accepted.
"use strict";

const PAUSE = 250; // Milliseconds without a key, after which a form of the second kind is worked out
const draft = document.querySelector("[data-draft]");
const storageKey = (form) => `${location.pathname}#${form.getAttribute("id")}`;
const stored = (form) => JSON.parse(sessionStorage.getItem(storageKey(form)) ?? "{}");
const namesakes = (form, name) => all(`[name="${CSS.escape(name)}"]`, form);

function store(form, values) {
  try {
    sessionStorage.setItem(storageKey(form), JSON.stringify(values));
  } catch {
    // A paste of several megabytes does not fit. It is still on the page, and in Excel.
  }
}

function valueOf(control) {
  if (!control.closest("[data-list]")) return control.type === "checkbox" ? control.checked : control.value;
  const given = namesakes(control.form, control.name).filter((each) => each.type !== "checkbox" || each.checked);
  return given.map((each) => each.value);
}

function restore(form) {
  for (const [name, value] of Object.entries(stored(form))) {
    namesakes(form, name).forEach((control, place) => {
      if (control.type === "checkbox") control.checked = Array.isArray(value) ? value.includes(control.value) : value;
      else control.value = Array.isArray(value) ? value[place] : value;
    });
  }
}

function asChanges(changes, files = []) {
  const body = new FormData();
  body.set("changes", JSON.stringify(changes));
  for (const file of files) body.append("file", file);
  return body;
}

// Sends what is unsent, with a button's own change and any files, and shows the outcome.
async function sendDraft(more = {}, files = []) {
  const sent = stored(draft);
  const isUnsent = ([name, value]) => JSON.stringify(sent[name]) !== JSON.stringify(value);
  await follow(await request(draft.getAttribute("action"), asChanges({ ...sent, ...more }, files)), {
    accepted: () => store(draft, Object.fromEntries(Object.entries(stored(draft)).filter(isUnsent))),
    isTyped: (control) => control.name in stored(draft),
  });
}

const hasUnsent = () => Boolean(draft) && Object.keys(stored(draft)).length > 0;

let shownAddress = location.href;
async function showAddress() {
  const address = (shownAddress = location.href);
  const answer = await request(address);
  if (address === location.href) await follow(answer, { isTyped: (control) => control.closest("[data-address]") });
}

// Resolves once the page shows all that was typed.
async function settle() {
  if (hasUnsent()) await sendDraft();
  else if (shownAddress !== location.href && document.querySelector("[data-address]")) await showAddress();
}

const refresh = () => inTurn(async () => (hasUnsent() ? sendDraft() : follow(await request(location.href))));

let pause;
function noteTyping({ target: control }) {
  const form = control.form;
  if (!form || !control.name || control.type === "file") return;
  if (form.matches("[data-draft], [data-keep]")) store(form, { ...stored(form), [control.name]: valueOf(control) });
  if (form.matches("[data-address]")) {
    history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}`);
    clearTimeout(pause);
    pause = setTimeout(() => inTurn(settle), PAUSE);
  }
}

addEventListener("input", (event) => {
  noteTyping(event);
  const { form, name, type } = event.target;
  if (!draft || form !== draft || !name || !["text", "textarea"].includes(type)) return;
  inTurn(async () => {
    const unsent = stored(draft);
    if (name in unsent) await request(`${draft.getAttribute("action")}/typing`, asChanges({ [name]: unsent[name] }));
  });
});

addEventListener("change", ({ target: control }) => {
  if (control.type === "file") handIn(control, [...control.files]);
  else inTurn(settle);
});

function handIn(control, files) {
  control.value = "";
  if (!files.length) return;
  const body = asChanges({}, files);
  const address = control.dataset.to ? control.dataset.to + location.search : control.form.getAttribute("action");
  inTurn(async () => {
    if (control.form === draft) await sendDraft({}, files);
    else await follow(await request(address, body), { isTyped: () => true });
  });
}

addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.matches("[data-draft], [data-address], [data-filter]")) inTurn(settle);
  else if (form.getAttribute("method") !== "post") return;
  // A second click is not a second order. At the bench it would rate a part that is not on show yet.
  else if (!form.dataset.sent && (!submitter?.dataset.confirm || confirm(submitter.dataset.confirm))) {
    const body = new FormData(form, submitter);
    const accepted = (answer) => () => answer.response.ok && store(form, {});
    form.dataset.sent = "yes";
    inTurn(async () => {
      const answer = await request(form.getAttribute("action") ?? location.href, body);
      await follow(answer, { accepted: accepted(answer), isTyped: () => true });
    }).then(() => delete form.dataset.sent);
  }
  event.preventDefault();
});

// Enter applies a field. A form without a submit button would do nothing on its own.
addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.matches("[data-draft] input[name], [data-address] input")) inTurn(settle);
});

addEventListener("click", (event) => {
  const link = event.target.closest("[data-downloads] a");
  const button = event.target.closest("button[type=button]");
  if (link) {
    event.preventDefault();
    inTurn(async () => follow(await request(link.href)));
  } else if (button?.dataset.download) {
    // The button's address is read only once the page is up to date, so the file is what the page shows.
    inTurn(async () => {
      await settle();
      if (button.isConnected && !button.disabled) await follow(await request(button.dataset.download));
    });
  } else if (button?.dataset.language) {
    document.cookie = `language=${button.dataset.language}; path=/; max-age=${365 * 86400}; samesite=lax`;
    const address = new URL(location.href);
    address.searchParams.delete("lang");
    history.replaceState(null, "", address);
    inTurn(() => draft && sendDraft({ page_language: button.dataset.language })).then(() => location.reload());
  } else if (button?.name && button.form === draft) {
    const clicked = button.value;
    inTurn(async () => {
      await settle();
      await sendDraft({ [button.name]: button.name === "save" ? button.value : clicked });
    });
  }
});

all("[data-keep], [data-draft]").forEach(restore);
if (hasUnsent()) inTurn(settle);

// A page that comes back into view may be out of date: after Back, or after work in another tab.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.addEventListener("visibilitychange", () => !document.hidden && "live" in main.dataset && refresh());
