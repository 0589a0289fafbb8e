// The verdict, the present move, the stores, the protocol's own tables, and private beliefs.

function drawVerdict() {
  const { verdict, reason, restsOn } = view.dialogue;
  if (view.presenting && !atEnd()) {
    return panel("verdict", "", el("p.hint", "The verdict comes with the last move."));
  }
  const source = (item) => {
    const { first } = textOf(item);
    return el("li", formula(item), " from ", agent(moveOf(first).speaker), " in ", link(first));
  };
  const beliefs = `${count(restsOn.length)} disclosed belief${restsOn.length > 1 ? "s" : ""}`;
  const open = Boolean($("verdict").querySelector("details")?.open);
  const grounds = el("details", el("summary", `It rests on ${beliefs}`), listOf(restsOn, source));
  panel("verdict", "",
    el("p", el("strong", verdict), " ", reason),
    restsOn.length > 0 && Object.assign(grounds, { open }));
}

function drawNow() {
  const move = moveOf(view.at);
  const frame = frameAt(view.at);
  const words = move && wordsFor(move.content);
  const changed = view.dialogue.turns.has(view.at);
  panel("now", move ? `Move ${count(view.at)}` : "Before the first move",
    move && el("p.said", utterance(move),
      move.target > 0 && el("span.hint", " in reply to ", link(move.target))),
    words && el("p.words", textOf(move.content).support ? words : `Its subject: ${words}`),
    frame && view.dialogue.checked && !(atEnd() && view.dialogue.finished) && el("p.so-far",
      el("span.hint", "Were it to end here: "),
      el("b", frame.verdict), changed && el("span.tag.turn", "◆ changed"), " ", frame.reason,
      view.dialogue.sampled && el("span.hint", " In a dialogue this long, this is worked out at intervals, so a change that is soon undone may have no ◆.")),
    !move && atEnd() && el("p.hint", "No move was made."));
}

function drawStores() {
  const { stores } = view.dialogue;
  const speaker = moveOf(view.at)?.speaker;
  const item = ({ item, from, until }) => {
    const change = until === view.at ? "lost" : from === view.at ? "gained" : "kept";
    const sign = { lost: "−", gained: "+", kept: "" }[change];
    const row = el(`li.${change}`, el("span.sign", sign), el("span", sign ? withWords(item) : formula(item)));
    return Object.assign(row, { title: wordsFor(item) });
  };
  const card = (seat) => {
    const held = stores[seat].filter(({ from, until }) => from <= view.at && view.at <= until);
    // What has just changed must not fall in the hidden part of a long list.
    const latest = ({ from, until }) => (until === view.at ? until : from);
    if (held.length > LISTED) held.sort((one, other) => latest(other) - latest(one));
    return el("li.card", el("h3", agent(seat)), held.length ? listOf(held, item) : el("p.hint", "empty"));
  };
  const seats = [...stores.keys()];
  if (seats.length > 6) seats.sort((one, other) => (other === speaker) - (one === speaker));
  panel("stores", "Commitment stores",
    stores.some((store) => store.length) && el("div.cards", listOf(seats, card, 12)));
}

function drawTables() {
  panel("tables", "", (frameAt(view.at)?.tables ?? []).map(([title, columns, rows, size]) => [
    el("h2", title || "Details"),
    table(columns, rows),
    size > rows.length && el("p.hint", `These are the first ${rows.length} of ${count(size)} rows.`),
  ]));
}

function drawPrivate() {
  const secrets = view.dialogue.private;
  if (!secrets) return panel("private", "");
  const belief = ([text, own, anyone]) => {
    const by = (number) => number > 0 && number <= view.at;
    const fate = by(own) ? ["● spoken in ", link(own)]
      : by(anyone) ? ["◐ said by another in ", link(anyone)]
      : atEnd() && view.dialogue.finished ? "○ withheld" : "○ not spoken so far";
    return el("li.belief", el("code", text), view.dialogue.checked && el("span.hint", fate));
  };
  const judged = (label, outcome) => outcome &&
    el("p.judged", el("span.hint", label), el("b", outcome[0]), " ", outcome[1]);
  const card = (seat) => {
    const { beliefs, more, alone } = secrets.agents[seat];
    return el("li.card", el("h3", agent(seat)), listOf(beliefs, belief),
      Object.entries(more).map(([title, lines]) =>
        [el("h4", title), listOf(lines, (line) => el("li", el("code", line)))]),
      judged("Alone: ", alone));
  };
  panel("private", "Private beliefs",
    el("div.cards", listOf([...secrets.agents.keys()], card, 12)),
    (!view.presenting || atEnd()) && judged("All beliefs pooled: ", secrets.pooled));
}
