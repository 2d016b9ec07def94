// Swap each explorer's still picture for the live figure, once that has been drawn.
for (const explorer of document.querySelectorAll(".explorer")) {
  const spec = JSON.parse(explorer.querySelector("script").textContent);
  const figure = explorer.appendChild(document.createElement("div"));
  vegaEmbed(figure, spec, { mode: "vega" }).then(() => {
    explorer.querySelector("img").remove();
    const controls = figure.querySelector(".vega-bindings");
    // After Back, a browser would put the controls as they were left, and not tell the figure.
    for (const control of controls.querySelectorAll("input, select")) {
      control.setAttribute("autocomplete", "off");
    }

    // On a phone the figure's own numbers are off the screen by the time the controls are on it.
    const numbers = document.createElement("div");
    numbers.className = "explorer-numbers";
    controls.before(numbers);
    const repeat = () => {
      const lines = [...figure.querySelectorAll("[class*=readout_] text")].map((text) => {
        const line = document.createElement(
          text.getAttribute("font-weight") === "bold" ? "b" : "div",
        );
        line.textContent = text.textContent || "\u00a0";
        return line;
      });
      numbers.replaceChildren(...lines);
    };
    const changes = { subtree: true, childList: true, characterData: true };
    new MutationObserver(repeat).observe(figure.querySelector("svg"), changes);
    repeat();
  });
}
