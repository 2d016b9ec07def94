// A page of answers: its totals, and the buttons that act on all of them.
{
  const { name, given } = JSON.parse(document.querySelector("[data-page]").dataset.page);
  const page = { name, given, answers: [] };
  const code = () => page.answers.filter((answer) => answer.is_code);
  page.neededBy = (answer) => calls.neededBy(answer, code());

  // Such as "2 of 3 written answers begun". Nothing, if the page has no such answers.
  function howMany(answers, isCounted, words) {
    return answers.length && `${answers.filter(isCounted).length} of ${answers.length} ${words}`;
  }

  page.update = () => {
    for (const answer of page.answers) answer.showResult();
    const checkable = code().filter((answer) => answer.find("button.check"));
    const inNotebook = code().filter((answer) => answer.needsNotebook);
    const written = page.answers.filter((answer) => !answer.is_code);
    const sum = (property) => checkable.reduce((total, answer) => total + answer[property], 0);
    const isDone = (answer) => answer.isDone;
    const summary = [
      checkable.length && `${sum("points")} of ${sum("possible")} points`,
      howMany(inNotebook, isDone, "exercises ticked as passing in the notebook"),
      written.length === 1
        ? `written answer ${written[0].isWritten ? "begun" : "blank"}`
        : howMany(written, isDone, "written answers begun"),
    ]
      .filter(Boolean)
      .join("; ");
    for (const place of document.querySelectorAll(".page-total")) place.textContent = summary;
    saved.write(`${name}:progress`, {
      summary,
      isStarted: page.answers.some((answer) => answer.isWritten || answer.isDone),
      isDone: page.answers.every(isDone),
    });
  };

  downloads.fill = (notebook) => {
    for (const answer of page.answers.filter((answer) => answer.isWritten)) {
      // Only a lesson's answer is part of a larger cell, and has no name of nbgrader's.
      const cell = notebook.cells.find(({ id, metadata }) =>
        answer.after ? id === answer.cell : metadata.nbgrader?.grade_id === answer.name,
      );
      cell.source = answer.text() + answer.after;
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
  for (const tools of document.querySelectorAll(".page-tools")) {
    const chooser = tools.querySelector("input[type=file]");
    tools.querySelector("button.load-notebook").onclick = () => chooser.click();
    chooser.onchange = async () => {
      const report = await upload
        .load(chooser.files[0], page.answers)
        .catch(() => ["Nothing was loaded, because the site did not answer. Please try again."]);
      const lines = report.map((line) => (line instanceof Node ? line : element("p", {}, line)));
      tools.querySelector(".load-report").replaceChildren(...lines);
      chooser.value = ""; // so that the same file can be chosen again
    };
  }
  for (const button of document.querySelectorAll("button.check-all")) {
    button.onclick = () => {
      const waiting = page.answers.filter((answer) => answer.parts.length && !answer.isChecked);
      waiting[0]?.box.scrollIntoView({ block: "center" });
      for (const answer of waiting) answer.check();
    };
  }
}
