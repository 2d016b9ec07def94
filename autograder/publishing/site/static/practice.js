// The end of a lesson: one question from each of its families.
{
  const place = document.querySelector("[data-practice]");

  function ask(family) {
    const question = new Question(family, {
      onward: "Another one",
      onLeave() {
        const next = ask(family);
        question.form.replaceWith(next.form);
        next.focus();
      },
    });
    return question;
  }

  questions.familiesOf(place.dataset.practice).then(
    (families) => place.append(...families.map((family) => ask(family).form)),
    () => place.append("The questions could not be loaded. Reload the page to try again."),
  );
}
