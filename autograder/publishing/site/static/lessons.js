// What is stored about a lesson: whether it was read, and how its practice questions went.
const lessons = {
  isRead: (lesson) => saved.read(`lessons/${lesson}:read`).isRead,
  setRead: (lesson, isRead) => saved.write(`lessons/${lesson}:read`, { isRead }),

  // By question family: { seen: how many draws, at: when the last one was, isRight }.
  practice: (lesson) => saved.read(`lessons/${lesson}:practice`),

  // `isRight` is left out if the reader skipped the question. The last answer then still counts.
  notePractice(lesson, family, isRight) {
    const all = this.practice(lesson);
    const before = all[family] ?? { seen: 0 };
    all[family] = { seen: before.seen + 1, at: Date.now(), isRight: isRight ?? before.isRight };
    saved.write(`lessons/${lesson}:practice`, all);
  },

  countAnswers(lesson, families, isRight) {
    const all = this.practice(lesson);
    return families.filter((family) => all[family]?.isRight === isRight).length;
  },
};

for (const box of document.querySelectorAll("input[data-read]")) {
  const lesson = box.dataset.read;
  const show = () => (box.checked = Boolean(lessons.isRead(lesson)));
  box.addEventListener("change", () => lessons.setRead(lesson, box.checked));
  saved.onChange(`lessons/${lesson}:read`, show);
  show();
  // Reaching the end of a lesson ticks its box, unless the reader has taken the tick away.
  const end = box.closest(".lesson-end");
  if (!end) continue;
  new IntersectionObserver((changes) => {
    if (changes.at(-1).isIntersecting && lessons.isRead(lesson) === undefined) {
      lessons.setRead(lesson, true);
      show();
    }
  }).observe(end);
}
