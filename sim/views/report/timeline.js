// The list of moves. Only those near the present one are in the page, so length costs nothing.

const NEAR = 40;

const isFolded = (number) => view.folded.has(number) && !view.printing;

function nestsAround(number) {
  return view.dialogue.moves.filter((move) => move.number <= number && number <= move.last);
}

function toggleFold(move) {
  if (!view.folded.delete(move.number)) view.folded.add(move.number);
  const inside = move.number < view.at && view.at <= move.last;
  goTo(inside && view.folded.has(move.number) ? move.number : view.at, false);
  $(`fold-${move.number}`)?.focus({ preventScroll: true });
}

function toggleAllFolds() {
  const nests = view.dialogue.moves.filter((move) => move.last);
  view.folded = new Set(view.folded.size ? [] : nests.map((move) => move.number));
  drawTimeline(true);
}

function visibleMoves() {
  const { moves } = view.dialogue;
  const visible = [];
  for (let number = 1; number <= moves.length && reached(number); number++) {
    visible.push(moveOf(number));
    if (isFolded(number)) number = moveOf(number).last;
  }
  return visible;
}

function drawTimeline(follow, around = view.at) {
  const visible = visibleMoves();
  const centre = Math.max(0, visible.findLastIndex((move) => move.number <= around));
  const whole = view.printing || visible.length <= 4 * NEAR;
  const start = whole ? 0 : Math.max(0, centre - NEAR);
  const end = whole ? visible.length : centre + NEAR;
  const page = (place, label) => visible[place] &&
    button(".quiet.page", () => drawTimeline(true, visible[place].number), label);
  const box = $("timeline");
  const top = box.scrollTop;
  const rows = visible.slice(start, end).map(timelineRow);
  fill(box,
    page(start - 1, `${count(start)} earlier…`),
    rows.length ? rows : el("p.hint", "Nothing has been said yet."),
    page(end, `${count(visible.length - end)} later…`),
    view.printing && veiled() && el("p.hint", "The later moves are left out while presenting."));
  box.scrollTop = top;
  const row = rows[centre - start];
  const hidden = row && (row.offsetTop < box.scrollTop ||
    row.offsetTop + row.offsetHeight > box.scrollTop + box.clientHeight);
  if (follow && hidden) box.scrollTop = row.offsetTop - box.clientHeight / 2;
  $("fold-all").hidden = !visible.some((move) => move.last);
  $("fold-all").textContent = view.folded.size ? "Unfold all" : "Fold all";
}

function timelineRow(move) {
  const { number, last } = move;
  const folded = isFolded(number);
  const until = folded ? (reached(last) ? last : view.at) : number;
  const present = number <= view.at && view.at <= until;
  const fold = last > 0 && button(".fold", (event) => {
    event.stopPropagation();
    toggleFold(move);
  }, folded ? "▸" : "▾");
  if (fold) {
    Object.assign(fold, { id: `fold-${number}`, ariaExpanded: !folded, ariaLabel: "Nested moves" });
  }
  const turns = veiled() ? [] : [...view.dialogue.turns].filter(([at]) => number <= at && at <= until);
  const row = el(`div.move${number > view.at ? ".later" : ""}`,
    link(number, String(number)),
    Array.from({ length: Math.min(move.depth, 8) }, () => el("span.rail")),
    fold || el("span.fold"),
    el("div.said", utterance(move),
      until > number && el("span.tag", `+${count(until - number)} folded`),
      turns.map(([, verdict]) => el("span.tag.turn", `◆ ${verdict}`))));
  if (present) row.ariaCurrent = "step";
  row.dataset.move = number;
  row.onclick = (event) => event.target.closest("a") || goTo(number);
  return row;
}

function utterance({ number, speaker, act, content, hearers, mishap }) {
  const to = hearers.length > 0 && el("span.hint", ` to ${clipped(hearers.join(", "))}`);
  return [agent(speaker), " ", explained(el("b", act)), " ", formula(content), to,
    mishap && el("span.tag.mishap", clipped(mishap)),
    number <= view.dialogue.kept && el("span.hint", " (kept from an earlier run)")];
}
