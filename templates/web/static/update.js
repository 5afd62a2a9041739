// Talking to the server, and bringing the page in line with its answer. Every figure and word comes from the server.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const main = document.querySelector("main");
const statusBar = document.getElementById("status");
const SLOW = 400; // Milliseconds, after which a request shows that it is being worked on

function tell(text, kind = "") {
  statusBar.textContent = text;
  statusBar.className = kind;
}

// Requests go one after the other, so that the server sees changes in the order in which they were made.
let queue = Promise.resolve();
let waiting = 0;
function inTurn(work) {
  main.ariaBusy = String(++waiting > 0);
  queue = queue
    .then(work)
    .catch((error) => (error instanceof Unreachable ? tell(statusBar.dataset.unsent, "failed") : reportError(error)))
    .finally(() => (main.ariaBusy = String(--waiting > 0)));
  return queue;
}

class Unreachable extends Error {}

async function request(address, body) {
  const slow = setTimeout(() => statusBar.textContent || tell(statusBar.dataset.working, "working"), SLOW);
  try {
    const response = await fetch(address, { method: body ? "POST" : "GET", body, headers: { "X-Script": "1" } });
    return { response, content: await response.blob() };
  } catch {
    throw new Unreachable();
  } finally {
    clearTimeout(slow);
    if (statusBar.className === "working") tell("");
  }
}

// Does what an answer asks for: go elsewhere, save a file, tell of a refusal, or update the page.
// `accepted` runs first, unless the server has refused. `isTyped` tells the controls that must keep their values.
async function follow({ response, content }, { accepted = () => {}, isTyped = () => false } = {}) {
  const disposition = response.headers.get("Content-Disposition");
  const isPage = !disposition && response.status !== 204;
  const page = isPage && new DOMParser().parseFromString(await content.text(), "text/html");
  const fresh = page && page.querySelector("main");
  if (page && (!fresh || "message" in fresh.dataset)) return refused(response, page);
  accepted();
  if (response.headers.has("X-Go-To")) {
    location.assign(response.headers.get("X-Go-To"));
    await new Promise((resolve) => addEventListener("pagehide", resolve, { once: true }));
  } else if (disposition) save(content, disposition);
  else if (page) {
    document.title = page.title;
    adoptLanguage(page);
    update(fresh, isTyped);
  }
}

// Another tab may have changed the language. What surrounds the content follows, so that languages never mix.
function adoptLanguage(page) {
  if (page.documentElement.lang === document.documentElement.lang) return;
  document.documentElement.lang = page.documentElement.lang;
  document.querySelector("body > header").replaceWith(page.querySelector("body > header"));
  Object.assign(statusBar.dataset, page.getElementById("status").dataset);
}

async function refused(response, page) {
  if (response.status === 409) await follow(await request(location.href));
  const fresh = page.querySelector("main");
  if (fresh && "poll" in main.dataset) return update(fresh);
  tell((page.getElementById("error") ?? page.body).textContent, "failed");
  if (fresh?.dataset.message) main.querySelector(`[name="${CSS.escape(fresh.dataset.message)}"]`)?.focus();
}

function save(content, disposition) {
  const encoded = disposition.match(/filename\*=UTF-8''([^;]+)/);
  const download = encoded ? decodeURIComponent(encoded[1]) : disposition.match(/filename="?([^"]+)/)[1];
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The control that is being worked on keeps the focus, and its place on the screen.
function update(fresh, isTyped = () => false) {
  const focused = document.activeElement;
  const top = focused.getBoundingClientRect().top;
  const isHeld = main.contains(focused) && scrollY > 0 && top > 0 && top < innerHeight;
  merge(main, fresh, isTyped);
  const hold = () => isHeld && focused.isConnected && scrollBy(0, focused.getBoundingClientRect().top - top);
  hold();
  for (const chart of all("img", main)) if (!chart.complete) chart.addEventListener("load", hold, { once: true });
  const notice = document.getElementById("notice");
  tell(notice?.textContent ?? "", notice ? "failed" : "");
  dispatchEvent(new Event("updated"));
}

function merge(old, fresh, isTyped) {
  const isControl = old.matches("input:not([type=file], [type=hidden]), select, textarea");
  const holder = isControl && (isTyped(old) || !old.name) ? old : fresh;
  const { value, checked } = holder;
  // What the user has folded or unfolded stays so, unless the server asks about something inside.
  const open = old.open || (fresh.open && fresh.matches(".asked, :has(.asked, .error)"));
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const each of fresh.attributes) if (old.getAttribute(each.name) !== each.value) old.setAttribute(each.name, each.value);
  if (old.matches("details")) old.open = open;
  mergeChildren(old, fresh, isTyped);
  if (isControl && old.type === "checkbox") old.checked = checked;
  else if (isControl && old.value !== value) old.value = value;
}

// Nodes are matched by kind, id and name, and stay where they are: a node that is moved loses the focus.
function mergeChildren(old, fresh, isTyped) {
  if (!fresh.childElementCount && !old.childElementCount && old.textContent === fresh.textContent) return;
  const keyOf = (node) => [node.nodeName, node.getAttribute?.("id"), node.getAttribute?.("name")].join("#");
  const spare = Map.groupBy(old.children, keyOf);
  const pairs = [...fresh.childNodes].map((node) => [node, spare.get(keyOf(node))?.shift()]);
  const kept = new Set(pairs.map(([, match]) => match));
  for (const node of [...old.childNodes]) if (!kept.has(node)) node.remove();
  let next = old.firstChild;
  for (const [node, match] of pairs) {
    if (match && match === next) next = next.nextSibling;
    else old.insertBefore(match || node, next);
    if (match) merge(match, node, isTyped);
  }
}
