// Fonts differ between computers, so each slide is measured here, and shrunk if it must be.
function shrink(element, isTooLarge, least = 8) {
  let size = Math.round(parseFloat(getComputedStyle(element).fontSize));
  while (isTooLarge() && size > least) element.style.fontSize = `${--size}px`;
}

function fit(body) {
  const isTooWide = () => body.scrollWidth > body.clientWidth + 1;
  const wide = body.querySelectorAll("pre, table, math[display=block]");
  for (const element of wide) {
    const isCode = element.matches("pre");
    shrink(element, isTooWide, isCode ? 22 : 8);
    if (isCode && isTooWide()) element.classList.add("wrapped");
    // In em, so that it shrinks with the rest below.
    if (element.style.fontSize) {
      const around = parseFloat(getComputedStyle(element.parentElement).fontSize);
      element.style.fontSize = `${parseFloat(element.style.fontSize) / around}em`;
    }
  }
  shrink(body, () => isTooWide() || body.scrollHeight > body.clientHeight + 1);
}

// The still picture stays if the live figure cannot be drawn.
async function drawExplorer(script) {
  const [holder, drawn] = [script.parentElement, document.createElement("div")];
  // An explorer stacks its panels in a narrow window, but a slide is always wide.
  const spec = JSON.parse(script.textContent.replaceAll("windowSize()", "[1280, 720]"));
  await vegaEmbed(drawn, spec, { mode: "vega", actions: false, renderer: "svg" });
  drawn.className = "explorer";
  drawn.setAttribute("data-prevent-swipe", "");
  // Or the arrow keys, and the clicker, would go on moving the slider.
  drawn.addEventListener("change", (event) => event.target.blur());
  holder.replaceChildren(drawn);
}

// A tall picture needs the whole height, so its caption moves beside it.
async function placeCaption(picture) {
  await picture.decode();
  const isTall = picture.naturalWidth < 1.3 * picture.naturalHeight;
  picture.closest(".body").classList.toggle("tall", isTall);
}

async function start() {
  const pictures = document.querySelectorAll(".picture > img:only-child");
  await Promise.allSettled([...pictures].map(placeCaption));
  // Before reveal.js hides them, since a hidden slide has no size.
  for (const section of document.querySelectorAll(".slides > section")) {
    section.style.display = "block";
    section.querySelectorAll(".body").forEach(fit);
    section.style.display = "";
  }
  await Reveal.initialize({
    width: 1280, height: 720, margin: 0.02, center: false, transition: "none", maxScale: 4,
    hash: true, slideNumber: "c/t", controls: false, scrollActivationWidth: null,
    pdfSeparateFragments: false, pdfMaxPagesPerSlide: 1, plugins: [RevealNotes],
  });
  Reveal.addKeyBinding({ keyCode: 67, key: "C", description: "Show the code behind a result" }, () =>
    document.body.classList.toggle("showing-code"),
  );
  Reveal.on("slidechanged", () => document.body.classList.remove("showing-code"));
  document.querySelectorAll(".picture > script").forEach(drawExplorer);
}

start();
