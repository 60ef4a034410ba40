// Steps through each story on the page. The rows of its tables say what to show; nothing is worked out here.
"use strict";

// Unlike scrollIntoView, it leaves the page itself where it is.
function reveal(element, view) {
  view.scrollTop = element.offsetTop - (view.clientHeight - element.offsetHeight) * 0.7;
}

class Player {
  constructor(story) {
    this.story = story;
    this.tellings = this.all(".telling");
    this.order = 0;
    story.classList.add("live");
    story.addEventListener("click", (event) => {
      const row = event.target.closest(".step");
      if (row) this.show(this.steps().indexOf(row));
      this.act(event.target.closest("button")?.dataset.action);
    });
    this.showFault();
  }

  all(selector, parent = this.story) {
    return [...parent.querySelectorAll(selector)];
  }

  steps() {
    return this.all(".step", this.tellings[this.order]);
  }

  badge(lane) {
    return this.all("thead .badge", this.tellings[this.order])[lane].cloneNode(true);
  }

  act(action) {
    if (action === "back") this.show(this.position - 1);
    if (action === "next") this.show(this.position + 1);
    if (action === "first") this.show(0);
    if (action === "last") this.show(Infinity);
    if (action === "flip") {
      this.order = (this.order + 1) % this.tellings.length;
      this.showFault();
    }
  }

  showFault() {
    this.tellings.forEach((telling, order) => (telling.hidden = order !== this.order));
    for (const result of this.all("[data-order]")) {
      result.classList.toggle("current", Number(result.dataset.order) === this.order);
    }
    this.show(this.steps().findLastIndex((step) => step.classList.contains("fault")));
  }

  show(position) {
    const steps = this.steps();
    this.position = Math.max(0, Math.min(position, steps.length - 1));
    const current = steps[this.position];
    steps.forEach((step, index) => {
      step.classList.toggle("current", step === current);
      step.classList.toggle("future", index > this.position);
    });
    this.all(".count")[0].textContent = `Step ${this.position + 1} of ${steps.length}`;
    this.showSource(steps.slice(0, this.position + 1));
    this.showMemory(current.dataset);
    reveal(current, current.closest(".scroll"));
    for (const line of this.all(".line.current")) reveal(line, line.parentElement);
  }

  showSource(past) {
    const lineOfLane = [];
    for (const step of past) {
      for (const lane of step.dataset.lanes.split(" ").filter(Boolean)) lineOfLane[lane] = step.dataset.line;
    }
    for (const line of this.all(".line[data-line]")) {
      const here = lineOfLane.flatMap((key, lane) => (key === line.dataset.line ? [this.badge(lane)] : []));
      line.querySelector(".who").replaceChildren(...here);
      line.classList.toggle("current", line.dataset.line === past.at(-1).dataset.line);
    }
  }

  showMemory(step) {
    const values = step.values.split("\n");
    this.all(".cell").forEach((cell, index) => {
      const isTouched = step.cell === String(index);
      const note = isTouched && step.lanes ? [`${step.verb} by `, this.badge(step.lanes)] : [];
      cell.classList.toggle("current", isTouched);
      cell.querySelector("output").textContent = values[index] || "…";
      cell.querySelector("small").replaceChildren(...note);
    });
  }
}

const players = [...document.querySelectorAll(".story")].map((story) => new Player(story));
const actions = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last", f: "flip", F: "flip" };

function isInView(element) {
  const box = element.getBoundingClientRect();
  return box.bottom > 0 && box.top < innerHeight;
}

// Keys go to the story that has the focus, or else to the first in view.
document.addEventListener("keydown", (event) => {
  const visible = players.filter((player) => isInView(player.story));
  const player = visible.find((each) => each.story.contains(document.activeElement)) ?? visible[0];
  if (!player || !actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  player.act(actions[event.key]);
});
