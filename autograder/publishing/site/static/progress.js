// Beside each assignment in a list: how far the reader has come, as its own page last saved it.
for (const place of document.querySelectorAll("[data-progress-of]")) {
  const name = `${place.dataset.progressOf}:progress`;
  const show = () => {
    const { summary, isStarted, isDone } = saved.read(name);
    place.textContent = isStarted ? summary : "";
    place.classList.toggle("done", Boolean(isDone));
  };
  saved.onChange(name, show);
  show();
}
