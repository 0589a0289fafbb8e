// The controls. The address after `#` names the dialogue, the move and the mode.

function draw(follow = false) {
  const refocus = noteFocus();
  $("present").ariaPressed = view.presenting;
  document.body.classList.toggle("presenting", view.presenting);
  $("overview").hidden = Boolean(view.dialogue);
  $("dialogue").hidden = $("about").hidden = !view.dialogue;
  if (view.dialogue) drawDialogue(follow);
  else drawOverview();
  $("terms").hidden = !view.dialogue || $("legend").hidden;
  refocus();
}

// Drawing replaces the focused link or button, so its successor takes the focus.
function noteFocus() {
  const old = document.activeElement;
  const within = old.closest("section, #society") ?? document.body;
  return () => {
    if (old.isConnected && old.checkVisibility()) return;
    const alike = [...within.querySelectorAll(old.tagName)]
      .find((node) => node.textContent === old.textContent && node.id === old.id && node.checkVisibility());
    const otherwise = view.dialogue ? document.querySelector(".move[aria-current] > a") ?? $("next") : $("all");
    (alike ?? otherwise).focus({ preventScroll: true });
  };
}

function drawDialogue(follow) {
  const total = view.dialogue.moves.length;
  Object.assign($("slider"), { max: total, value: view.at });
  $("place").textContent = `${count(view.at)} / ${count(total)}`;
  fill($("turns"), (veiled() ? [] : [...view.dialogue.turns]).map(([at, verdict]) => {
    const mark = Object.assign(link(at, "◆"), { title: `Move ${at}: ${verdict}`, tabIndex: -1 });
    mark.style.left = `${(100 * at) / total}%`;
    return mark;
  }));
  drawSociety();
  drawVerdict();
  drawNow();
  // The stores take a column, which decides how much room the trees and tables have.
  drawStores();
  drawGraph();
  drawGrounds();
  drawPrivate();
  drawTimeline(follow);
  drawLegend();
  if (follow && view.presenting) showNews();
}

function showNews() {
  const news = $("trees").querySelector(".tag.new") ?? $("trees").querySelector(".tag");
  const node = atEnd() ? $("verdict") : view.dialogue.graph ? $("graph").querySelector(".new") : news?.closest(".node");
  if (!node) return;
  const covers = [document.querySelector("nav"), $("now")].filter((box) => getComputedStyle(box).position === "sticky");
  node.style.scrollMargin = `${covers.reduce((sum, box) => sum + box.offsetHeight, 12)}px 0 12px`;
  node.scrollIntoView({ block: "nearest" });
}

function show(number, follow = true) {
  view.at = Math.max(0, Math.min(number, view.dialogue?.moves.length ?? 0));
  for (const { number } of follow && view.dialogue ? nestsAround(view.at) : []) {
    if (number < view.at) view.folded.delete(number);
  }
  draw(follow);
}

function goTo(number, follow) {
  show(number, follow);
  settle();
}

// The address and the history's entry hold all that Back and a reload must restore.
let settling;
let followed;

function remember() {
  clearTimeout(settling);
  // A link may be followed just before the timer runs, and its address must then stand.
  if (location.hash !== followed) return;
  // An address that names no move opens at the end, or at the start once `present=1` is added.
  const plain = !view.dialogue || (atEnd() && !view.presenting);
  history.replaceState({ top: scrollY, opened: view.opened }, "", address(plain ? null : view.at));
  followed = location.hash;
}

// Browsers refuse changes of address that come as fast as a held key repeats.
function settle() {
  clearTimeout(settling);
  settling = setTimeout(remember, 100);
}

function choose(dialogue) {
  if (dialogue === view.dialogue) return;
  Object.assign(view, { dialogue: dialogue && prepared(dialogue), folded: new Set() });
  if (!dialogue) return;
  scrollTo(0, 0);
  // Where trees are rivals, as plans are, the table that compares them comes first.
  const roots = nodesOf(frameAt(Infinity)).filter(({ depth }) => !depth);
  $("tables").classList.toggle("first", roots.length > 2);
  // A third column is too narrow for long names.
  const isLong = ({ item }) => /\w{21}/.test(item.text);
  document.querySelector("main").classList.toggle("long-names", dialogue.stores.flat().some(isLong));
  const seats = dialogue.agents.slice(0, 12).map(([, strategy], seat) => [" · ", agent(seat), ` ${strategy}`]);
  const others = dialogue.agents.length - seats.length;
  fill($("about"), dialogue.about, seats, others > 0 && ` and ${count(others)} more`);
}

function followAddress() {
  clearTimeout(settling);
  followed = location.hash;
  const keys = new URLSearchParams(location.hash.slice(1));
  const [asked, name] = [Number.parseInt(keys.get("move")), keys.get("dialogue")];
  const named = dialogues.find((dialogue) => dialogue.name === name);
  fill($("unknown"), "This run has no dialogue named ", el("code", name), ".").hidden = !name || Boolean(named);
  // A move with no dialogue named is one of the first.
  choose(named ?? (dialogues[0]?.name === "" || (keys.has("move") && !name) ? dialogues[0] : null));
  view.presenting = keys.has("present") && !/^(0|false|no|off)$/i.test(keys.get("present"));
  const search = keys.get("search") ?? "";
  const isNewSearch = search !== view.search;
  Object.assign(view, { search, kind: keys.get("verdict"), opened: history.state?.opened ?? view.opened });
  $("search").value = search;
  $("argument").close();
  show(Number.isNaN(asked) ? (view.presenting ? 0 : Infinity) : asked);
  if (history.state) scrollTo(0, history.state.top);
  else if (!view.dialogue && isNewSearch) reveal($("list"));
  else if (view.dialogue && !view.presenting && !Number.isNaN(asked)) reveal(document.querySelector("main"));
}

// Scrolls to a part of the page, unless its top is in plain sight.
function reveal(part) {
  const { top } = part.firstElementChild.getBoundingClientRect();
  if (top < 0 || top > 0.6 * innerHeight) part.scrollIntoView();
}

function togglePresenting() {
  view.presenting = !view.presenting;
  goTo(view.dialogue && view.presenting && atEnd() ? 0 : view.at);
  // Were the focus left on the button, Enter would give away the ending.
  if (view.dialogue && view.presenting) $("next").focus({ preventScroll: true });
}

function toTurn(forward) {
  const turns = [...view.dialogue.turns.keys()];
  goTo(forward ? turns.find((at) => at > view.at) ?? Infinity : turns.findLast((at) => at < view.at) ?? 0);
}

const KEYS = {
  ArrowLeft: () => goTo(view.at - 1),
  ArrowRight: () => goTo(view.at + 1),
  PageUp: () => goTo(view.at - 1),
  PageDown: () => goTo(view.at + 1),
  Home: () => goTo(0),
  End: () => goTo(Infinity),
  "[": () => toTurn(false),
  "]": () => toTurn(true),
  p: togglePresenting,
  f: () => nestsAround(view.at).slice(-1).forEach(toggleFold),
};

document.onkeydown = (event) => {
  const space = view.presenting && event.key === " " && (event.shiftKey ? KEYS.PageUp : KEYS.PageDown);
  const action = space || (KEYS[event.key] ?? KEYS[event.key.toLowerCase()]);
  const busy = $("argument").open || !view.dialogue;
  if (!action || busy || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};
$("first").onclick = KEYS.Home;
$("back").onclick = KEYS.ArrowLeft;
$("next").onclick = KEYS.ArrowRight;
$("last").onclick = KEYS.End;
$("present").onclick = togglePresenting;
$("terms").onclick = () => $("legend").scrollIntoView();
$("fold-all").onclick = toggleAllFolds;
$("slider").oninput = () => goTo($("slider").valueAsNumber);
$("argument").onclick = (event) => event.target.closest("a") && $("argument").close();
$("theme").onclick = () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  theme.colorScheme = (theme.colorScheme || system) === "dark" ? "light" : "dark";
  withStorage((storage) => storage.setItem("argusim-theme", theme.colorScheme));
};

// A browser may refuse storage, as in a sandboxed frame. The theme then lasts until a reload.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function setPrinting(printing) {
  view.printing = printing;
  draw(!printing);
}

const theme = document.documentElement.style;
theme.colorScheme = withStorage((storage) => storage.getItem("argusim-theme")) ?? "";
window.onbeforeprint = () => setPrinting(true);
window.onafterprint = () => setPrinting(false);
let width = innerWidth;
window.onresize = () => {
  // A phone's height changes as it scrolls, and that needs no drawing.
  if (width !== innerWidth) draw();
  width = innerWidth;
};
// A link to the address that is already shown raises no event.
document.addEventListener("click", ({ target }) => {
  const to = target.closest("a")?.getAttribute("href");
  if (!to) return;
  remember();
  if (to === (location.hash || "#")) followAddress();
});
history.scrollRestoration = "manual";
window.onscroll = settle;
window.onhashchange = followAddress;
followAddress();
