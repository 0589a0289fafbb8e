// The verdict, the present move, the stores, and private beliefs.

function drawVerdict() {
  const { verdict, why, restsOn: [standing, fallen] } = view.dialogue;
  const { ahead } = frameAt(Infinity);
  if (veiled()) return panel("verdict", "", el("p.hint", "The verdict comes with the last move."));
  const source = (item) =>
    el("li", formula(item), " from ", agent(moveOf(item.first).speaker), " in ", link(item.first), gloss(item.words));
  const group = (key, items, title) => items.length > 0 &&
    details(key, title(counted(items.length, "disclosed belief")), listOf(`all ${key}`, items, source));
  panel("verdict", "",
    el("p.result", linked(why[0] ?? ""), el("strong.tag", ahead && view.dialogue.finished ? `${ahead} wins` : verdict)),
    why.slice(1).map((text) => el("p.why", linked(text))),
    group("standing", standing, (beliefs) => `It rests on ${beliefs}`),
    group("fallen", fallen, (beliefs) => `The side that fell also used ${beliefs}`));
}

// An explanation puts formulas between backticks.
const prose = (text) => text.split(/`([^`]+)`/).map((piece, place) => (place % 2 ? el("code", piece) : piece));
const linked = (text) => prose(text).flatMap((piece) => (piece.split?.(/\b(move \d+)\b/i) ?? [piece])
  .map((words, place) => (place % 2 && moveOf(words.slice(5)) ? link(Number(words.slice(5)), words) : words)));

function drawNow() {
  const { checked, finished, sampled, turns } = view.dialogue;
  const move = moveOf(view.at);
  const frame = frameAt(view.at);
  const words = move && wordsFor(move.content);
  const known = sampled.findLast((at) => at <= view.at) ?? view.at;
  panel("now", move ? `Move ${count(view.at)}` : "Before the first move",
    move && el("p.said", utterance(move),
      move.target > 0 && el("span.hint", " in reply to ", link(move.target))),
    words && el("p.words", move.content.support ? words : `Its subject: ${words}`),
    frame && checked && !veiled() && !(atEnd() && finished) && el("p.so-far",
      el("span.hint", "Were it to end here: "),
      el("b", frame.ahead ? `${frame.ahead} would win.` : frame.verdict), turns.has(view.at) && el("span.tag.turn", "◆ changed"), " ", frame.reason),
    known < view.at && el("p.hint", "In a dialogue this long, the verdict and trees are worked out at ",
      `intervals. These are as they stood at move ${count(known)}.`),
    !move && el("p.hint", atEnd() ? "No move was made." : "Nothing has been said yet."));
}

function explained(node) {
  const meaning = view.dialogue.legend.find(([term]) => term === node.textContent);
  return Object.assign(node, meaning && { title: meaning[1] });
}

function drawLegend() {
  // A term that has not come up yet would hint at the ending.
  const seen = veiled() && document.querySelector("main").textContent;
  const isDue = (term) => !seen || (seen.includes(term) && term !== view.dialogue.kind);
  const terms = view.dialogue.legend.filter(([term]) => !MARKS.has(term) && isDue(term));
  if (view.dialogue.turns.size && !seen) terms.push(["◆", "This move changed the verdict, were the dialogue to end there."]);
  panel("legend", "What the terms mean", terms.length > 0 &&
    el("dl", terms.map(([term, meaning]) => el("div", el("dt", el("code", term)), el("dd", prose(meaning))))));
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
    return el("li.card", el("h3", agent(seat)), held.length ? listOf(`store ${seat}`, held, item) : el("p.hint", "empty"));
  };
  const seats = [...stores.keys()];
  if (seats.length > 6) seats.sort((one, other) => (other === speaker) - (one === speaker));
  panel("stores", "Commitment stores",
    stores.some((store) => store.length) && el("div.cards", listOf("stores", seats, card, 12)));
}

// How a private belief came to be public, in the order of the moves that its data lists.
const FATES = ["spoken in ", "spoken without its level in ", "said by another in ", "said by another in "];

function drawPrivate() {
  const { private: secrets, checked, finished, agents } = view.dialogue;
  if (!secrets) return panel("private", "Private opinions", !veiled() && changesIn(view.dialogue));
  // The panel is above the controls, so it keeps its size from move to move unless it is veiled.
  const fateOf = ([, , moves]) => moves.findIndex((number) => number > 0 && reached(number));
  const isSpoken = (item) => fateOf(item) >= 0;
  const belief = (item) => {
    const [text, words, moves] = item;
    return el("li.belief", el("span", el("code", text), gloss(words)),
      isSpoken(item) && el("span.hint", FATES[fateOf(item)], link(moves[fateOf(item)])));
  };
  const judged = (label, outcome) => outcome && !veiled() &&
    el("p.judged", el("span.hint", label), el("b", outcome[0]), ": ", outcome[1]);
  const card = (seat) => {
    const { beliefs, more, alone } = secrets.agents[seat];
    const [spoken, silent] = [beliefs.filter(isSpoken), beliefs.filter((item) => !isSpoken(item))];
    const share = (title, items) => `${title}: ${count(items.length)} of ${count(beliefs.length)}`;
    const group = (kind, title, items) => items.length > 0 &&
      el(`div.${kind}`, el("h4", share(title, items)), listOf(`${kind} ${seat}`, items, belief));
    const over = !veiled() && finished;
    return el("li.card", el("h3", agent(seat)),
      !veiled() && changesIn(view.dialogue, agents[seat][0]),
      checked ? [
        group("withheld", over ? "Withheld" : "Not spoken so far", silent) ||
          (spoken.length > 0 && el("h4", "Nothing was withheld.")),
        spoken.length > 0 && el("div.spoken",
          details(`spoken by ${seat}`, share("Spoken", spoken), listOf(`spoken ${seat}`, spoken, belief))),
      ] : group("held", "Held", beliefs),
      Object.entries(more).map(([title, lines]) =>
        [el("h4", title), listOf(`${seat} ${title}`, lines, (line) => el("li", el("code", line)))]),
      judged("Alone: ", alone));
  };
  panel("private", "Private beliefs",
    el("div.cards", listOf("private", [...secrets.agents.keys()], card, 12)),
    judged("All beliefs pooled: ", secrets.pooled));
}
