// The review page: questions from the lessons that were read, with the wrong ones brought back.
{
  const REST = 2; // other questions before a family can return
  const place = document.querySelector(".review-question");
  const status = document.querySelector(".review-status");
  const boxes = [...document.querySelectorAll("input[data-read]")];
  const shown = []; // families, the newest last
  let families = [];
  let wasReturn = false;

  const recordOf = (family) => lessons.practice(family.lesson)[family.name] ?? {};
  const isWrong = (family) => recordOf(family).isRight === false;

  // Those that pass the test. If none does, all of them.
  function prefer(candidates, test) {
    return candidates.some(test) ? candidates.filter(test) : candidates;
  }

  function choose() {
    let candidates = prefer(families, (family) => family !== shown.at(-1));
    candidates = prefer(candidates, (family) => !shown.slice(-REST).includes(family));
    // Wrong ones take turns with the others, so that one hard kind cannot fill the review.
    candidates = prefer(candidates, (family) => isWrong(family) !== wasReturn);
    candidates = prefer(candidates, (family) => family.lesson !== shown.at(-1)?.lesson);
    const oldest = Math.min(...candidates.map((family) => recordOf(family).at ?? 0));
    candidates = candidates.filter((family) => (recordOf(family).at ?? 0) === oldest);
    return candidates[Math.floor(Math.random() * candidates.length)];
  }

  function showStatus() {
    const right = families.filter((family) => recordOf(family).isRight).length;
    status.textContent = families.length
      ? `Kinds of question: ${families.length}. Right last time: ${right}. ` +
        `To try again: ${families.filter(isWrong).length}.`
      : "There are no questions yet. Read a lesson, or tick one in the list below.";
  }

  function ask() {
    const family = choose();
    wasReturn = isWrong(family);
    shown.push(family);
    const question = new Question(family, {
      onward: "Next question",
      onLeave: () => ask().focus(),
      onAnswer: showStatus,
    });
    const title = boxes.find((box) => box.dataset.read === family.lesson).labels[0].textContent;
    const again = wasReturn ? " You got this kind of question wrong last time." : "";
    question.find("h3").after(element("p", { className: "source" }, `From ${title.trim()}.${again}`));
    place.replaceChildren(question.form);
    return question;
  }

  async function refresh() {
    const ticked = () => boxes.filter((box) => box.checked).map((box) => box.dataset.read);
    try {
      await Promise.all(ticked().map((lesson) => questions.familiesOf(lesson)));
    } catch {
      status.textContent = "The questions could not be loaded. Reload the page to try again.";
      return;
    }
    // A box may have changed while they were loading.
    families = ticked().flatMap((lesson) => questions.loaded.get(lesson) ?? []);
    showStatus();
    if (!families.length) place.replaceChildren();
    else if (!place.children.length || !families.includes(shown.at(-1))) ask();
  }

  for (const box of boxes) {
    box.addEventListener("change", refresh);
    saved.onChange(`lessons/${box.dataset.read}:read`, refresh);
  }
  refresh();
}
