// The blocks of the present move's outcome, which the terminal and notebooks draw too.
// A tree also shows what has changed since the move before.

const MARKS = new Map([["U", "undefeated"], ["D", "defeated"]]);
const SIDE_BY_SIDE = 3;
const TOP_DOWN = 6;

// A node is known from one move to the next by the path that leads to it.
const paths = new Map();

function nodesOf(frame) {
  const line = [];
  return (frame?.blocks ?? []).flatMap((block) => block.nodes ?? []).map((node) => {
    const parent = line[node.depth - 1];
    const path = `${parent?.path}/${node.content.text}`;
    if (!paths.has(path)) paths.set(path, paths.size);
    line[node.depth] = { ...node, path: paths.get(path), children: [] };
    parent?.children.push(line[node.depth]);
    return line[node.depth];
  });
}

const plain = (line) => line.map(([text]) => text).join("");
const BLOCKS = {
  Lines: ({ lines }) => lines.filter((line) => line.length).map((line) => el("p.hint", plain(line))),
  Grid: gridOf,
  Outline: (_, room) => el("div.wide", treesOf(room)),
};

// The tables have a panel of their own. Without the `room`, a small tree is an outline too.
function drawGrounds(room = true) {
  const frame = frameAt(view.at);
  const [blocks, nodes] = [frame?.blocks ?? [], nodesOf(frame)];
  const drawn = blocks.map((block) => BLOCKS[block.kind](block, room));
  const firstGrid = blocks.findIndex(({ kind }) => kind === "Grid");
  const tables = firstGrid < 0 ? [] : drawn.splice(firstGrid);
  const dialectical = nodes.some((node) => MARKS.has(node.mark));
  const title = !frame?.hasTrees ? "Argument" : dialectical ? "Dialectical tree" : view.dialogue.graph ? "Game tree" : "Tree";
  panel("trees", title + (nodes.filter((node) => !node.depth).length > 1 ? "s" : ""), drawn,
    dialectical && el("p.hint", "An argument is undefeated if every defeater below it is defeated.",
      nodes.some((node) => node.content.support) && el("span.keys", " Click one to see who contributed its support.")));
  panel("tables", "", tables);
  fitTables($("tables"));
  const tree = $("trees").querySelector(".wide:has(.tree)");
  if (tree && overflows(tree)) drawGrounds(false);
}

function gridOf({ title, columns, rows, chosen }) {
  const drawn = table(columns, rows.map((row) => row.map(plain)));
  const winner = !veiled() && drawn.querySelector("tbody").rows[chosen ?? -1];
  if (winner) {
    winner.className = "chosen";
    winner.lastChild.append(el("span.tag", `✓ ${frameAt(view.at).verdict}`));
  }
  return [el("h2", title || "Details"), drawn];
}

// A small tree is drawn from the top down, and any other as an outline.
function isSmall(nodes) {
  const leaves = nodes.filter((node) => !node.children.length).length;
  return leaves <= SIDE_BY_SIDE && nodes.every((node) => node.depth < TOP_DOWN);
}

function treesOf(room) {
  const frame = frameAt(view.at);
  const nodes = nodesOf(frame);
  const earlier = frameAt(view.at - 1);
  const before = new Map(nodesOf(earlier ?? frame).map((node) => [node.path, node.mark]));
  const card = (node) => nodeCard(node, before.get(node.path));
  const small = room && frame.hasTrees && isSmall(nodes) && isSmall(nodesOf(frameAt(Infinity)));
  const branch = (node) => el("li",
    node.relation && explained(el("span.relation", node.relation)),
    card(node),
    node.children.length > 0 && el("ul", node.children.map(branch)));
  const indented = (node) => {
    const row = el("div.indented", card(node));
    if (node.relation) row.firstChild.append(explained(el("span.relation", node.relation)));
    row.style.paddingLeft = `calc(${Math.min(node.depth, 12)} * min(1.1rem, 3%))`;
    if (node.depth) row.prepend(el("span.relation", "↳"));
    return row;
  };
  const roots = nodes.filter((node) => !node.depth);
  const outlines = [];
  for (const node of small ? [] : nodes) {
    if (!node.depth) outlines.push(el("div.outline"));
    outlines.at(-1).append(indented(node));
  }
  return small ? el("ul.tree", roots.map(branch)) : outlines;
}

function nodeCard({ content, mark, stands, head, steps }, was) {
  const named = (name) => MARKS.get(name) ?? name;
  const change = was === undefined ? "new" : was !== mark && `was ${named(was) || "open"}`;
  const standing = stands === null ? "open" : stands ? "stands" : "falls";
  const sign = { stands: "✓ ", falls: "✗ ", open: "" }[standing];
  const top = el("span.mark", sign + named(mark), change && el(was === undefined ? "span.tag.new" : "span.tag", change));
  const kind = `.node.${standing}`;
  if (!content.support) return el(`div${kind}`, top, el("code", head), gloss(content.words));
  if (!content.claim) return button(kind, () => showArgument(content), top, el("code", head));
  return button(kind, () => showArgument(content), top,
    el("span.claim", el("code", head), gloss(content.claim.words)),
    steps.length > 0 && el("span.support", steps.map((step) => el("code", step))));
}
