// A page of answers: its totals, and the buttons that act on all of them.
{
  const { name, given } = JSON.parse(document.querySelector("[data-page]").dataset.page);
  const page = { name, given, answers: [] };
  const code = () => page.answers.filter((answer) => answer.is_code);
  page.neededBy = (answer) => calls.neededBy(answer, code());

  function howManyBegun(answers, noun) {
    const begun = answers.filter((answer) => answer.isWritten).length;
    if (answers.length === 1) return `${noun} ${begun ? "begun" : "blank"}`;
    return answers.length && `${begun} of ${answers.length} ${noun}s begun`;
  }

  page.update = () => {
    for (const answer of page.answers) answer.showResult();
    const checkable = page.answers.filter((answer) => answer.find("button.check"));
    const others = page.answers.filter((answer) => !checkable.includes(answer));
    const sum = (property) => checkable.reduce((total, answer) => total + answer[property], 0);
    const summary = [
      checkable.length && `${sum("points")} of ${sum("possible")} points`,
      howManyBegun(
        others.filter((answer) => answer.is_code),
        "notebook exercise",
      ),
      howManyBegun(
        others.filter((answer) => !answer.is_code),
        "written answer",
      ),
    ]
      .filter(Boolean)
      .join("; ");
    for (const place of document.querySelectorAll(".page-total")) place.textContent = summary;
    saved.write(`${name}:progress`, {
      summary,
      isStarted: page.answers.some((answer) => answer.isWritten),
      isDone:
        sum("points") === sum("possible") &&
        others.every((answer) => answer.isWritten && !answer.is_code),
    });
  };

  // A notebook runs from the top, so what an answer calls from further down is copied above it.
  downloads.fill = (notebook) => {
    for (const answer of page.answers.filter((answer) => answer.isWritten)) {
      // Only a lesson's answer is part of a larger cell, and has no name of nbgrader's.
      const position = notebook.cells.findIndex(({ id, metadata }) =>
        answer.after ? id === answer.cell : metadata.nbgrader?.grade_id === answer.name,
      );
      notebook.cells[position].source = answer.text() + answer.after;
      if (!answer.is_code) continue;
      Object.assign(notebook.cells[position], { outputs: [], execution_count: null });
      const below = page
        .neededBy(answer)
        .filter((other) => code().indexOf(other) > code().indexOf(answer));
      const copies = below.map((other, number) => ({
        id: `${answer.cell.slice(0, 50)}-calls-${number}`,
        cell_type: "code",
        metadata: {},
        outputs: [],
        execution_count: null,
        source: `# A copy from further down, since the next cell calls it.\n${other.text()}`,
      }));
      notebook.cells.splice(position, 0, ...copies);
    }
  };

  for (const box of document.querySelectorAll(".answer")) page.answers.push(new Answer(box, page));
  page.update();
  if (location.protocol === "file:") {
    document.querySelector(".from-disk")?.removeAttribute("hidden");
  } else {
    // A lesson's own run of the check stands in only where the reader cannot make their own.
    for (const output of document.querySelectorAll(".answer:has(.check) .saved-output"))
      output.remove();
  }
  for (const button of document.querySelectorAll("button.check-all")) {
    button.onclick = () => {
      const waiting = page.answers.filter((answer) => answer.parts.length && !answer.isChecked);
      waiting[0]?.box.scrollIntoView({ block: "center" });
      for (const answer of waiting) answer.check();
    };
  }
}
