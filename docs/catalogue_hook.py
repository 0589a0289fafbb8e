"""A hook for MkDocs, which writes the table of critical questions from the code."""

from argusim.protocols.planning.catalogue import CATALOGUE


def on_page_markdown(markdown, **_):
    rows = ["| category | id | layer | wording |", "|---|---|---|---|"]
    for question in CATALOGUE.values():
        wording = question.wording.replace("{}", f"*{question.about}*")
        rows.append(f"| {question.category} | `{question.id}` | {question.layer} | {wording} |")
    return markdown.replace("<!-- critical questions -->", "\n".join(rows))
