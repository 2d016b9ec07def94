// For small screens: a figure opens at its full size, and a menu closes once it has been used.
{
  const viewer = document.createElement("dialog");
  viewer.className = "figure-viewer";
  viewer.innerHTML = '<button type="button">Close</button><div tabindex="0"><img alt=""></div>';
  viewer.setAttribute("aria-label", "The figure at full size");
  viewer.querySelector("button").onclick = () => viewer.close();

  for (const picture of document.querySelectorAll(".cell_output :not(.explorer) > img[width]")) {
    const fullWidth = Number(picture.getAttribute("width"));
    const button = document.createElement("button");
    Object.assign(button, { type: "button", className: "enlarge", textContent: "Enlarge" });
    picture.after(button);
    new ResizeObserver(() => (button.hidden = picture.width > 0.8 * fullWidth)).observe(picture);
    picture.onclick = button.onclick = () => {
      if (button.hidden) return;
      Object.assign(viewer.querySelector("img"), {
        src: picture.src,
        alt: picture.alt,
        width: fullWidth,
      });
      document.body.appendChild(viewer).showModal();
    };
  }

  addEventListener(
    "click",
    ({ target }) => target.closest("dialog a")?.closest("dialog").close(),
    true,
  );
}

// A link to the title of a folded part also opens it.
addEventListener("click", ({ target }) => {
  const id = target.closest("a[href^='#']")?.hash.slice(1);
  const title = id && document.getElementById(id);
  if (title?.tagName === "SUMMARY") title.parentElement.open = true;
});
