// How far the reader has come, as the other pages last saved it.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const progressOf = (place) => saved.read(`${place.dataset.progressOf}:progress`);
  const isRead = (place) => lessons.isRead(place.dataset.readOf);

  function mark(place, text, isDone) {
    place.textContent = text;
    place.classList.toggle("done", Boolean(isDone));
  }

  function showWholeCourse(place) {
    const count = (selector, words) =>
      all(selector).length && `${all(`${selector}.done`).length} of ${all(selector).length} ${words}`;
    const counts = [
      count("[data-read-of]", "lessons read"),
      count("[data-practice-of]", "sets of questions right"),
      count("[data-progress-of]:not([data-progress-of^='lessons/'])", "assignments done"),
    ];
    const steps = all("[data-read-of], [data-progress-of]");
    const furthest = steps.findLastIndex((step) => step.textContent);
    place.hidden = furthest < 0;
    place.querySelector("span").textContent = counts.filter(Boolean).join(", ");
    // What the reader skipped comes last.
    const route = [...steps.slice(furthest), ...steps];
    const next = route.find((step) => !step.matches(".done"))?.closest("td").querySelector("a");
    const link = place.querySelector("a");
    link.hidden = !next;
    if (next) link.href = next.href;
  }

  function show() {
    for (const place of all("[data-read-of]")) mark(place, isRead(place) ? "Read" : "", isRead(place));
    for (const place of all("[data-progress-of]")) {
      const { summary, isStarted, isDone } = progressOf(place);
      mark(place, isStarted ? summary : "", isDone);
    }
    for (const place of all("[data-practice-of]")) {
      const [lesson, families] = [place.dataset.practiceOf, place.dataset.families.split(" ")];
      const right = lessons.countAnswers(lesson, families, true);
      const isBegun = right || lessons.countAnswers(lesson, families, false);
      mark(place, isBegun ? `${right} of ${families.length} right` : "", right === families.length);
    }
    all(".course-progress").forEach(showWholeCourse);
  }

  addEventListener("storage", show);
  addEventListener("pageshow", show);
  show();
}
