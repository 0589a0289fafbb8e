// What every panel is built from. Users' text only ever enters the page as text nodes.

const $ = (id) => document.getElementById(id);

// In the page's data, a list or a record names its items by their places. Equal values are one object.
const values = [];
function unpacked([form, ...items]) {
  if (form === "list") return items;
  if (form === "batches") return items.flat();
  return Object.fromEntries(form.map((key, place) => [key, items[place]]));
}
for (const entry of JSON.parse($("data").textContent)) {
  values.push(Array.isArray(entry) ? unpacked(entry.map((place) => values[place])) : entry);
}
const run = values.at(-1);
const { dialogues } = run;
// With no dialogue, the page shows the run's overview. `opened` holds what the reader expanded.
const view = {
  dialogue: null, at: 0, search: "", kind: null,
  presenting: false, printing: false, folded: new Set(), opened: new Map(),
};
const LISTED = 40;

function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  node.className = classes.join(" ");
  return fill(node, ...children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(3)) if (child) node.append(child);
  return node;
}

function button(spec, action, ...children) {
  return Object.assign(el(`button${spec}`, ...children), { onclick: action });
}

function panel(id, title, ...children) {
  $(id).hidden = !children.flat(3).some(Boolean);
  fill($(id), title && el("h2", title), ...children);
}

const count = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const clipped = (text) => (text.length > 1500 && !view.printing ? `${text.slice(0, 300)} … ${text.slice(-300)}` : text);
const overflows = (box) => !view.printing && box.scrollWidth > box.clientWidth + 1;
const atEnd = () => view.at === view.dialogue.moves.length;
// While presenting, nothing that tells how it ends is shown before the last move.
const veiled = () => view.presenting && !atEnd();
const reached = (number) => !view.presenting || number <= view.at;
const moveOf = (number) => view.dialogue.moves[number - 1];
const frameAt = (number) => view.dialogue.frames.findLast(([at]) => at <= number)?.[1];

// Adds what follows from a dialogue's moves and frames.
function prepared(dialogue) {
  if (dialogue.stores) return dialogue;
  // Each stay of an item in a store, from the move that added it to the one that took it out.
  dialogue.stores = dialogue.agents.map(() => []);
  const held = dialogue.agents.map(() => new Map());
  for (const { number, speaker, gained, lost } of dialogue.moves) {
    for (const item of lost) held[speaker].get(item).until = number;
    for (const item of gained) {
      held[speaker].set(item, { item, from: number, until: Infinity });
      dialogue.stores[speaker].push(held[speaker].get(item));
    }
  }
  dialogue.turns = new Map(dialogue.frames
    .filter(([, frame], place, all) => place && frame.verdict !== all[place - 1][1].verdict)
    .map(([at, frame]) => [at, frame.ahead ? `${frame.ahead} is ahead` : frame.verdict]));
  return dialogue;
}

function address(number, dialogue = view.dialogue, search = view.search) {
  const keys = new URLSearchParams(dialogue?.name ? { dialogue: dialogue.name } : {});
  if (search) keys.set("search", search);
  if (view.kind) keys.set("verdict", view.kind);
  if (number !== null) keys.set("move", number);
  if (view.presenting) keys.set("present", 1);
  return `#${keys}`;
}

const anchor = (href, label) => Object.assign(el("a", label), { href });
const link = (number, label = `move ${count(number)}`) => anchor(address(number), label);

function agent(seat) {
  return el(`bdi.agent.seat${seat % 6}`, view.dialogue.agents[seat][0]);
}

// A phrase is the content of a move or a node, with its words and any claim and support.
function wordsFor({ words, support, claim }) {
  if (claim || !support) return words;
  return support.length > 6 ? "" : support.map((item) => item.words).filter(Boolean).join("; ");
}

function formula(phrase) {
  const { text, support } = phrase;
  if (!support) return text && el("code", text);
  const open = (event) => {
    event.stopPropagation();
    showArgument(phrase);
  };
  return Object.assign(button(".argument", open, el("code", clipped(text))), { title: "Show its support" });
}

const gloss = (words) => words && el("span.words", words);
const withWords = (phrase) => [formula(phrase), gloss(wordsFor(phrase))];

// The first of many items, and a button for more. The choice lasts from one move to the next.
function firstOf(key, items, usual = LISTED) {
  const shown = view.printing ? Infinity : view.opened.get(key) ?? usual;
  const more = () => {
    view.opened.set(key, shown * 10);
    draw();
    settle();
  };
  return [items.slice(0, shown), items.length > shown && button(".quiet", more, `${count(items.length - shown)} more…`)];
}

function listOf(key, items, drawItem, usual) {
  const [shown, more] = firstOf(key, items, usual);
  return el("ul", shown.map(drawItem), more && el("li", more));
}

function details(key, summary, ...children) {
  const box = el("details", el("summary", summary), ...children);
  box.open = view.printing || view.opened.has(key);
  box.firstChild.addEventListener("click", () => (box.open ? view.opened.delete(key) : view.opened.set(key, true)));
  return box;
}

function table(columns, rows) {
  const cell = (content, place) => {
    const node = el("td", content);
    node.dataset.column = columns[place] ?? "";
    return node;
  };
  const head = columns.length > 0 && el("thead", el("tr", columns.map((title) => el("th", title))));
  return el("div.wide", el("table", head, el("tbody", rows.map((row) => el("tr", row.map(cell))))));
}

// A table that is too wide, or whose columns would be cramped, shows each row as a block.
function fitTables(within) {
  for (const box of within.querySelectorAll(".wide:has(> table)")) {
    const cramped = !view.printing && box.clientWidth < 400 && box.querySelectorAll("th").length > 3;
    box.classList.toggle("stacked", cramped || overflows(box));
  }
}

function showArgument({ text, claim, support }) {
  const rows = support.map((item) => {
    const { first } = item;
    return [withWords(item), ...(first ? [agent(moveOf(first).speaker), link(first)] : ["–", ""])];
  });
  const close = button("", () => $("argument").close(), "Close");
  fill($("argument"),
    el("div.head", el("h2", claim ? "An argument for" : "The beliefs in"), close),
    el("p.claim", claim ? withWords(claim) : el("code", text)),
    table(["support", "contributed by", "in"], rows));
  $("argument").showModal();
  fitTables($("argument"));
}
